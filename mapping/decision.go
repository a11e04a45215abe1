package mapping

import (
	"cmp"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Verdict is what became of a machine, an output or a declaration.
type Verdict string

// The verdicts. The first three lead to a host.
const (
	IsHost      Verdict = "host"
	NameOnly    Verdict = "reached by name only"
	Merged      Verdict = "merged"
	Stopped     Verdict = "stopped"
	Terminated  Verdict = "terminated"
	Template    Verdict = "template"
	Untagged    Verdict = "untagged"
	Filtered    Verdict = "filtered"
	Container   Verdict = "container"
	NotChosen   Verdict = "not chosen"
	Sensitive   Verdict = "sensitive"
	NoAddress   Verdict = "no address"
	NoMachine   Verdict = "no machine"
	Pool        Verdict = "pool"
	UnknownType Verdict = "unknown type"
)

// Aspect is the part of a host that a Decision is about.
type Aspect string

// The aspects.
const (
	AboutName     Aspect = "name"
	AboutGroup    Aspect = "group"
	AboutVariable Aspect = "variable"
	AboutRule     Aspect = "rule"
)

// Decision is a verdict on a subject or, if About is set, the origin of one
// part of a host. It holds no secret.
type Decision struct {
	Source  string
	Subject string // a Terraform address, or output.NAME
	Host    string // its name in the inventory, or the name it would have had
	Verdict Verdict
	About   Aspect
	Key     string // the group, variable or rule
	Reason  string

	host *host
}

func (b *build) note(h *host, about Aspect, key, reason string) {
	if b.tracing {
		h.notes = append(h.notes, Decision{About: about, Key: key, Reason: reason})
	}
}

func (b *build) remark(s *state, subject string, verdict Verdict, reason string) {
	if n := len(b.remarks); n > 0 && b.remarks[n-1].Subject == subject && b.remarks[n-1].Verdict == verdict && b.remarks[n-1].Source == s.Source {
		return // one for all the entries of an output
	}
	b.remarks = append(b.remarks, Decision{Source: s.Source, Subject: subject, Verdict: verdict, Reason: reason})
}

// remarkOn records that subject is about a host that comes from something else.
func (b *build) remarkOn(h *host, s *state, subject string) {
	if b.tracing {
		b.remarks = append(b.remarks, Decision{Source: s.Source, Subject: subject, Verdict: Merged, host: h})
	}
}

func (b *build) remarkMerged(e *entry, h *host) {
	if b.tracing {
		b.remarkOn(h, h.state, outputSubject(e.output))
	}
}

// verdicts returns what became of every candidate, and then of everything else.
func (b *build) verdicts() []Decision {
	all := make([]Decision, 0, len(b.candidates)+len(b.remarks))
	for _, h := range b.candidates {
		d := Decision{Source: h.state.Source, Subject: h.subject(), Host: h.name, Verdict: cmp.Or(h.verdict, IsHost), Reason: h.reason}
		if _, written := h.vars.Get("ansible_host"); h.included() && h.address.Kind == address.Name && len(h.facts.Addresses) == 0 && !written {
			d.Verdict, d.Reason = NameOnly, "the state holds no address for it, so its name must resolve"
		}
		all = append(all, d)
	}
	for _, d := range b.remarks {
		if h := d.host; h != nil {
			d.Host, d.Reason, d.host = h.name, "it describes the same host as "+h.subject(), nil
			if !h.included() {
				d.Reason = "its machine is left out: " + string(h.verdict)
			}
		}
		all = append(all, d)
	}
	return all
}

func (b *build) report(inv *inventory.Inventory, trace func(Decision)) {
	for _, d := range b.verdicts() {
		trace(d)
	}
	view := inventory.NewView(inv, inventory.Surroundings{})
	for i, h := range b.hosts {
		base := Decision{Source: h.state.Source, Subject: h.subject(), Host: h.name}
		tell := func(about Aspect, key, reason string) {
			base.About, base.Key, base.Reason = about, key, reason
			trace(base)
		}
		// Later decisions on one variable replace earlier ones, so groups come first.
		groups := view.Groups(h.name)
		for _, listed := range groups {
			g := b.groups[listed.Name]
			if g.name != inventory.All && !slices.ContainsFunc(h.groups, func(m membership) bool { return m.group == g }) {
				tell(AboutGroup, g.name, "a child group")
			}
			for _, f := range g.vars {
				if from := g.origins[f.Key]; from != "" {
					tell(AboutVariable, f.Key, from+", on the group "+g.name)
				}
			}
		}
		for _, n := range h.notes {
			_, isSet := inv.Hosts[i].Vars.Get(n.Key)
			isIn := slices.ContainsFunc(groups, func(g *inventory.Group) bool { return g.Name == n.Key })
			if (n.About != AboutVariable || isSet) && (n.About != AboutGroup || isIn) {
				tell(n.About, n.Key, n.Reason)
			}
		}
	}
}
