// Package find reads one state, and returns its Candidates: the machines, the members of pools, the
// entries of outputs and of rendered files, and what the Ansible providers declare. Each has a file here.
//
// It knows nothing of other states, and does not decide which candidates are the same host.
// A machine that is stopped or lacks a tag stays among them with an Exclusion, so that explain can
// say why it is missing, and so that stopping it does not change the names of the others.
package find

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A finder collects one state's candidates.
type finder struct {
	*options.Options
	found *Candidates
}

// In returns the candidates of a state.
func In(source *draft.Source, o *options.Options) (*Candidates, error) {
	format := source.State.Format
	found := &Candidates{
		Source:         source,
		Uses:           kinds(o, source.State),
		OutputsAlone:   format == tfstate.FormatOutputs || format == tfstate.FormatValue,
		ManagesNothing: !slices.ContainsFunc(source.State.Resources, isInfrastructure),
	}
	f := &finder{o, found}
	for _, find := range []func() error{f.findMachines, f.findMembers, f.findEntries, f.findRendered, f.findDeclarations, f.findMentions} {
		if err := find(); err != nil {
			return nil, fmt.Errorf("%s: %w", source.Location, err)
		}
	}
	return found, nil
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
