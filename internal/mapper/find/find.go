// Package find reads one state and says which hosts it claims. Each kind of host
// has a finder, in a file of its own. It knows nothing of other states.
package find

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A finder adds one state's claims to its set.
type finder struct {
	*options.Options
	set *Candidates
}

// In returns what a state claims.
func In(source *draft.Source, o *options.Options) (*Candidates, error) {
	format := source.State.Format
	set := &Candidates{
		Source:         source,
		Uses:           kinds(o, source.State),
		OutputsAlone:   format == tfstate.FormatOutputs || format == tfstate.FormatValue,
		ManagesNothing: !slices.ContainsFunc(source.State.Resources, isInfrastructure),
	}
	f := &finder{o, set}
	for _, find := range []func() error{f.findMachines, f.findMembers, f.findEntries, f.findRendered, f.findDeclarations, f.findMentions} {
		if err := find(); err != nil {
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

// kinds decides which kinds of host a state gives.
func kinds(o *options.Options, state *tfstate.State) Kinds {
	if len(o.HostsFrom) > 0 {
		return Kinds{
			Machines:     slices.Contains(o.HostsFrom, "resources"),
			Outputs:      slices.Contains(o.HostsFrom, "outputs"),
			Declarations: slices.Contains(o.HostsFrom, "declared"),
			Files:        slices.Contains(o.HostsFrom, "files"),
		}
	}
	if len(o.Outputs) == 0 && declaresHosts(state) {
		return Kinds{Declarations: true}
	}
	return Kinds{Machines: true, Outputs: true}
}
