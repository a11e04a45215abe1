package find

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Overlooked speaks of resources that gave no host and might have been expected to.
// reached holds the names and addresses of the hosts that the state's outputs gave.
// Unless thorough, it looks only at types that are named like machines.
func Overlooked(set *claim.Set, o *Options, reached map[string]bool, thorough bool) (remarks []trace.Remark, warnings []string) {
	if !set.Uses.Machines {
		return nil, nil
	}
	warned := map[string]bool{}
	resources := set.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		if r.Data || o.machineType(r) != nil {
			continue
		}
		remark := func(verdict trace.Verdict, reason string) {
			remarks = append(remarks, trace.Remark{Source: set.Source.Name, Subject: r.Address(), Verdict: verdict, Reason: reason})
		}
		if o.Catalog.IsNodePool(r.Type) {
			remark(trace.Pool, "it runs the nodes of a managed Kubernetes cluster, which are no hosts")
		}
		isSuspect := o.Catalog.Suspects(r.Type) && o.Catalog.LooksLikeMachine(r)
		isStranger := thorough && !o.Catalog.Knows(r.Type) && !strings.HasPrefix(r.Type, "ansible_")
		if !isSuspect && !isStranger {
			continue
		}
		line, hasAddress := catalog.Suggest(r)
		couldBeMachine := isSuspect || hasAddress
		if !couldBeMachine || isReached(r, reached) {
			continue
		}
		remark(trace.UnknownType, "if it is a machine, add to the config: resource_types: {"+line+"}")
		if isSuspect && !o.OnlyDescribed() && !warned[r.Type] {
			warned[r.Type] = true
			warnings = append(warnings, fmt.Sprintf("%s: %s looks like a machine, but its type is unknown, so it is no host; "+
				"add resource_types: {%s} to the config, or {%s: null} if it is none", set.Source.Name, r.Address(), line, r.Type))
		}
	}
	return remarks, warnings
}

func isReached(r *tfstate.Resource, reached map[string]bool) bool {
	return slices.ContainsFunc(r.Attributes, func(a tfstate.Attribute) bool { return holdsAny(a.Value, reached) })
}

func holdsAny(v tfstate.Value, texts map[string]bool) bool {
	for _, member := range v.All() {
		if holdsAny(member, texts) {
			return true
		}
	}
	return v.Kind() == tfstate.String && v.Text() != "" && texts[v.Text()]
}
