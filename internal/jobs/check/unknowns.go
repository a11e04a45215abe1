package check

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// unknowns are what a plan does not know yet. Nothing that may depend on them is a finding.
type unknowns struct {
	starts     []string        // the known start of each name of a host or a group that is not wholly known
	hasHosts   bool            // some of those are hosts' names
	attributes map[string]bool // of machines, and the variables of hosts, that are not wholly known
	subjects   map[string]bool // the machines that have such an attribute
}

func unknownsOf(built *build.Outcome) unknowns {
	u := unknowns{attributes: map[string]bool{}, subjects: map[string]bool{}}
	note := func(name string) bool {
		start, _, isUnknown := strings.Cut(plan.ShowUnknown(name), plan.UnknownText)
		if isUnknown && !slices.Contains(u.starts, start) {
			u.starts = append(u.starts, start)
		}
		return isUnknown
	}
	for _, g := range built.Inventory.Groups {
		note(g.Name)
	}
	isMachine := map[string]bool{}
	for _, h := range built.Inventory.Hosts {
		u.hasHosts = note(h.Name) || u.hasHosts
		isMachine[built.Profiles[h.Name].Subject] = true
		for _, f := range h.Vars {
			u.noteValue(f.Key, f.Value)
		}
	}
	for _, s := range built.Stacks {
		for address, r := range plan.Managed(s.State) {
			if !isMachine[address] {
				continue
			}
			for _, a := range r.Attributes {
				if plan.HasUnknown(a.Value.JSON()) {
					u.subjects[address] = true
					u.noteValue(a.Name, jsonvar.Parse(a.Value.JSON()))
				}
			}
		}
	}
	return u
}

// noteValue records a map's unknown entries as NAME.KEY.
func (u unknowns) noteValue(name string, value any) {
	fields, isMap := value.(inventory.Map)
	for _, f := range fields {
		if slices.ContainsFunc(jsonvar.AppendTexts(nil, f.Value), plan.HasUnknown) {
			u.attributes[name+"."+f.Key] = true
			u.attributes[name+"."] = true
		}
	}
	if !isMap && slices.ContainsFunc(jsonvar.AppendTexts(nil, value), plan.HasUnknown) {
		u.attributes[name] = true
	}
}

// mayChange reports whether any of these groups, hosts or globs may have other hosts once the plan is applied.
func (in *inspection) mayChange(names []string) bool {
	u := in.unknowns
	return u.attributes != nil && slices.ContainsFunc(names, func(name string) bool {
		names, expressions := sources(&in.Config.Rules, name)
		return slices.ContainsFunc(names, u.mayName) || slices.ContainsFunc(expressions, u.areReadBy)
	})
}

func (u unknowns) mayName(glob string) bool {
	fixed := glob[:strings.IndexAny(glob+"*", "*?[~")]
	return slices.ContainsFunc(u.starts, func(start string) bool {
		return strings.HasPrefix(fixed, start) || (fixed != glob && u.hasHosts && strings.HasPrefix(start, fixed))
	})
}

func (u unknowns) areReadBy(expression string) bool {
	compiled, err := expr.Compile(expression)
	return err == nil && slices.ContainsFunc(compiled.Paths, func(path []string) bool {
		key := strings.Join(path[1:min(2, len(path))], "")
		return u.attributes[path[0]] || u.attributes[path[0]+"."+key] || (u.hasHosts && path[0] == "inventory_hostname")
	})
}
