package describe

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A CloudPlugin is an inventory plugin that queries a cloud, such as aws_ec2.
type CloudPlugin struct {
	BuiltIn

	// Types are those of the machines that it lists.
	Types map[string]bool
	// SkippedPools are the types of pool whose members it does not list.
	SkippedPools []string
	// Attributes has, by type, the attributes that Present needs besides the catalogue's, with spaces between.
	Attributes map[string]string
	// Present returns how the plugin lists a machine, or a FilteredError. It is called
	// for several machines at once, and gets no Machine.Attributes, which are costly.
	Present func(Machine) (Listing, error)

	// Groups exist even if they have no hosts.
	Groups []string
	// CleanGroup, which may be nil, spells the names of the groups that rules make.
	CleanGroup func(name string) string

	// Records are the variables whose keys are the plugin's own, as against the user's tags.
	Records []string
	// Optional has globs over the variables, and RECORD.KEY, that a machine may really lack.
	Optional []string
}

// A FilteredError is the key of the plugin's filter that a machine does not satisfy.
type FilteredError string

func (key FilteredError) Error() string { return "it does not satisfy " + string(key) }

// Reads follows Attributes.
func (p *CloudPlugin) Reads(resourceType, attribute string) bool {
	return slices.Contains(strings.Fields(p.Attributes[resourceType]), attribute)
}

// ListsPool follows SkippedPools.
func (p *CloudPlugin) ListsPool(resourceType string) bool {
	return !slices.Contains(p.SkippedPools, resourceType)
}

// ListsContainers is true, as only Types count.
func (p *CloudPlugin) ListsContainers() bool { return true }

// Describe lists each machine as Present says.
func (p *CloudPlugin) Describe(d *draft.Draft, machines []*draft.Host, o *options.Options) error {
	for _, name := range p.Groups {
		d.WrittenGroup(name)
	}
	listings := make([]Listing, len(machines))
	failures := make([]error, len(machines))
	lists.EachInParallel(len(machines), func(i int) {
		if h := machines[i]; p.Types[h.Origin.Resource.Type] {
			listings[i], failures[i] = p.Present(machineOf(h, o))
		}
	})
	for i, h := range machines {
		filtered, isFiltered := errors.AsType[FilteredError](failures[i])
		switch {
		case isFiltered || !h.Included():
			h.Exclusion = cmp.Or(h.Exclusion, draft.Exclusion{Verdict: mapping.Filtered, Reason: filtered.Error()})
			// The plugin never sees it, so no host needs a suffix for its sake.
			h.ProposedName = h.Origin.DottedAddress()
		case failures[i] != nil:
			return failures[i]
		case !p.Types[h.Origin.Resource.Type]:
			h.Exclusion = notListed
		default:
			listings[i].applyTo(d, h, draft.Unranked)
			h.MayShareGroupName = true
		}
	}
	return nil
}

// GroupName follows CleanGroup.
func (p *CloudPlugin) GroupName(name string) string {
	if p.CleanGroup == nil {
		return p.BuiltIn.GroupName(name)
	}
	return p.CleanGroup(name)
}

// MayLack follows Optional.
func (p *CloudPlugin) MayLack(variable string) bool {
	return fnmatch.MatchAnyText(p.Optional, variable)
}

// CheckPath fails even if the rule has a default, as the plugin would have had a value.
func (p *CloudPlugin) CheckPath(path options.Path) error {
	wanted := path.Steps[0]
	key := ""
	if slices.Contains(p.Records, wanted) {
		key = firstKey(path.Steps[1:])
	}
	if key != "" {
		wanted += "." + key
	}
	if p.MayLack(wanted) || path.IsSet(key) {
		return nil
	}
	return hint.Errorf("the state does not contain %s for any host, so the result would differ from the plugin's", wanted).
		Hint("remove the rule, or base it on what the state has, such as a tag")
}

// firstKey skips the indexes of lists.
func firstKey(steps []string) string {
	for _, step := range steps {
		if strings.Trim(step, "-0123456789") != "" {
			return step
		}
	}
	return ""
}
