// Package find reads one state and says which hosts it claims. Each kind of host
// has a finder, in a file of its own. It knows nothing of other states.
package find

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Options are the rules that say what a host is.
type Options struct {
	Catalog        *catalog.Catalog
	HostsFrom      []string
	Outputs        []string
	RequireTags    []string // nil means each type's default
	IncludeStopped bool
	Pools          string   // one of PoolModes, or empty until the user has chosen
	SkippedPools   []string // types, whatever Pools says
	AllowTemplates bool
	JSONVars       bool

	// AllContainers keeps containers beside other machines.
	AllContainers bool
	// Adopts, if set, makes machines of types that the catalogue lacks.
	Adopts func(resourceType string) bool
}

// finders each add their kind's claims to a set.
var finders = []func(*claim.Set, *Options) error{findMachines, findMembers, findEntries, findRendered, findDeclarations, findMentions}

// Claims returns what a state claims.
func Claims(source *claim.Source, o *Options) (*claim.Set, error) {
	format := source.State.Format
	set := &claim.Set{
		Source:         source,
		Uses:           o.kinds(source.State),
		OutputsAlone:   format == tfstate.FormatOutputs || format == tfstate.FormatValue,
		ManagesNothing: !slices.ContainsFunc(source.State.Resources, isInfrastructure),
	}
	for _, find := range finders {
		if err := find(set, o); err != nil {
			return nil, fmt.Errorf("%s: %w", source.Location, err)
		}
	}
	return set, nil
}

func isInfrastructure(r tfstate.Resource) bool {
	provider, _, _ := strings.Cut(r.Type, "_")
	isHelper := r.Type == "terraform_data" || slices.Contains([]string{"null", "local", "random", "tls"}, provider)
	return !r.Data && !isHelper
}

// OnlyDescribed reports whether a machine is a host only if one of the named outputs speaks of it.
func (o *Options) OnlyDescribed() bool {
	return len(o.Outputs) > 0 && !slices.Contains(o.HostsFrom, "resources")
}

// kinds decides which kinds of host a state gives.
func (o *Options) kinds(state *tfstate.State) claim.Kinds {
	if len(o.HostsFrom) > 0 {
		return claim.Kinds{
			Machines:     slices.Contains(o.HostsFrom, "resources"),
			Outputs:      slices.Contains(o.HostsFrom, "outputs"),
			Declarations: slices.Contains(o.HostsFrom, "declared"),
			Files:        slices.Contains(o.HostsFrom, "files"),
		}
	}
	if len(o.Outputs) == 0 && declaresHosts(state) {
		return claim.Kinds{Declarations: true}
	}
	return claim.Kinds{Machines: true, Outputs: true}
}
