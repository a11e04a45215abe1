package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An environment is the inventory as one value of a named wildcard has it.
type environment struct {
	wildcard, value string
	values          []string // all that the wildcard has
	inventory       *inventory.Inventory
}

// splitEnvironments returns one for each value of each named wildcard. A host whose state lacks the wildcard is in all of them.
func (in *inspection) splitEnvironments() []environment {
	values := map[string][]string{}
	wildcardsAt := map[string]map[string]string{}
	for _, s := range in.Stacks {
		wildcardsAt[s.Location] = s.Wildcards
		for name, value := range s.Wildcards {
			values[name] = append(values[name], value)
		}
	}
	var all []environment
	for _, name := range slices.Sorted(maps.Keys(values)) {
		distinct := lists.Distinct(values[name])
		for _, value := range distinct {
			isForeign := func(host string) bool {
				own, hasWildcard := wildcardsAt[in.Profiles[host].Source][name]
				return hasWildcard && own != value
			}
			all = append(all, environment{name, value, distinct, without(in.whole, isForeign)})
		}
	}
	return all
}

func without(inv *inventory.Inventory, isLeftOut func(host string) bool) *inventory.Inventory {
	rest := &inventory.Inventory{Hosts: slices.DeleteFunc(slices.Clone(inv.Hosts), func(h *inventory.Host) bool { return isLeftOut(h.Name) })}
	for _, g := range inv.Groups {
		rest.Groups = append(rest.Groups, &inventory.Group{Name: g.Name, Children: g.Children, Hosts: slices.DeleteFunc(slices.Clone(g.Hosts), isLeftOut)})
	}
	return rest
}

func (e environment) String() string { return e.wildcard + "=" + e.value }

// isNamedBy reports whether a group or a host is meant for some environments only, as env_prod is, or a group made of it.
func (e environment) isNamedBy(rules *mapping.Rules, name string) bool {
	names, expressions := sources(rules, name)
	return slices.ContainsFunc(slices.Concat(names, expressions), func(text string) bool {
		return strings.Contains(text, "tf."+e.wildcard) ||
			slices.ContainsFunc(e.values, func(value string) bool { return strings.Contains(asWords(text), asWords(value)) })
	})
}

func asWords(text string) string { return " " + words.Of(text) + " " }

// inEach judges each environment, so that none masks another. judge returns findings, and the names that each rests on.
// What is meant for one environment, or is not in one, is judged in the whole inventory.
func (in *inspection) inEach(judge func(*inventory.Inventory) []judgement) []finding.Finding {
	var findings []finding.Finding
	isReported := map[finding.Finding]bool{}
	for _, e := range in.environments {
		for _, j := range judge(e.inventory) {
			if slices.ContainsFunc(j.names, func(name string) bool { return e.isNamedBy(&in.Config.Rules, name) }) || in.mayChange(j.names) {
				continue
			}
			isReported[finding.Finding{Subject: j.Subject, File: j.File, Line: j.Line}] = true
			j.Subject += "@" + e.String()
			j.Message += " where " + e.String()
			findings = append(findings, j.Finding)
		}
	}
	for _, j := range judge(in.whole) {
		if !isReported[finding.Finding{Subject: j.Subject, File: j.File, Line: j.Line}] && !in.mayChange(j.names) {
			findings = append(findings, j.Finding)
		}
	}
	return findings
}

type judgement struct {
	finding.Finding
	names []string
}
