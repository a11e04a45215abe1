package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/mapping"
)

type auditor struct {
	*options.Options
	draft *draft.Draft
	sets  []*find.Candidates
	known *knownHosts // made on first use
}

// audit looks for what the states have and the hosts do not reflect: machines of unknown types,
// hosts in sensitive outputs, and outputs that a failed apply left stale. It records them on the draft.
func audit(d *draft.Draft, sets []*find.Candidates, o *options.Options) {
	a := &auditor{Options: o, draft: d, sets: sets}
	a.checkUnknownTypes()
	a.checkSensitiveOutputs()
	a.checkPlainAddresses()
	for _, set := range sets {
		if len(set.Entries) > 0 {
			a.checkStaleOutputs(set.Source)
		}
	}
	warnOfUnused(d)
}

// knownHosts holds the texts by which something else in a state can speak of a candidate.
type knownHosts struct {
	addresses map[string]bool
	names     map[inSource]bool
	// ofOutputs has the names and addresses of the hosts that outputs gave.
	ofOutputs map[inSource]bool
}

type inSource struct {
	source *draft.Source
	text   string
}

func (a *auditor) hosts() *knownHosts {
	if a.known != nil {
		return a.known
	}
	a.known = &knownHosts{map[string]bool{}, map[inSource]bool{}, map[inSource]bool{}}
	for _, h := range a.draft.Candidates {
		source := h.Origin.Source
		texts := addressesOf(h)
		for _, text := range texts {
			a.known.addresses[text] = true
		}
		for _, name := range []string{h.Name, h.BareName, h.Facts.Name, h.Origin.Entry} {
			a.known.names[inSource{source, name}] = name != ""
		}
		if h.Origin.IsEntry() {
			for _, text := range append(texts, h.Origin.Entry) {
				a.known.ofOutputs[inSource{source, text}] = text != ""
			}
		}
	}
	return a.known
}

func addressesOf(h *draft.Host) []string {
	var texts []string
	if written := h.Written.Text("ansible_host"); written != "" {
		texts = append(texts, written)
	}
	for _, a := range h.Facts.Addresses {
		texts = append(texts, a.Text)
	}
	return texts
}

// namingOutputs returns the config lines that take hosts from more outputs, and keep every present host.
func (a *auditor) namingOutputs(more []string, withMachines bool) []string {
	names := lists.Distinct(slices.Concat(a.Outputs, a.outputsInUse(), more))
	lines := []string{"outputs: " + yamlfile.Flow(jsonvar.List(names...))}
	kinds := []string{"outputs"}
	for _, set := range a.sets {
		if set.Uses.Declarations && len(set.Declarations) > 0 {
			kinds = append(kinds, "declared")
		}
		if withMachines || (set.Uses.Machines && len(set.Machines) > 0) {
			kinds = append(kinds, "resources")
		}
	}
	if len(kinds) == 1 || len(a.HostsFrom) > 0 {
		return lines
	}
	return append(lines, "hosts_from: "+yamlfile.Flow(jsonvar.List(lists.Distinct(kinds)...)))
}

// outputsInUse returns those that give a host, or that only put machines in groups.
func (a *auditor) outputsInUse() []string {
	var names []string
	for _, h := range a.draft.Candidates {
		if h.Origin.IsEntry() && h.Origin.Output != "" {
			names = append(names, h.Origin.Output)
		}
	}
	hasServices := map[string]bool{} // naming it would make hosts of those
	for _, r := range a.draft.Verdicts {
		hasServices[r.Subject] = hasServices[r.Subject] || r.Verdict == mapping.NoMachine
	}
	for _, set := range a.sets {
		for _, e := range set.Entries {
			onlyGroups := e.Shape == outputs.Plain && !hasServices[draft.OutputSubject(e.Output)]
			if e.Output != "" && (e.Explicit || onlyGroups) {
				names = append(names, e.Output)
			}
		}
	}
	return names
}
