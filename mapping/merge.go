package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An entry is a host as an output describes it, with the machine that it matches.
type entry struct {
	*outputs.Entry
	output  string
	name    string // cleaned
	machine *host
	byName  bool
	whole   bool // it is the machine's resource object
}

// mergeOutputs makes hosts of the outputs' entries, so that one machine is one host.
func (b *build) mergeOutputs() error {
	if err := b.checkOutputNames("outputs", b.rules.Outputs); err != nil {
		return err
	}
	anyMachines := len(b.candidates) > 0 || slices.ContainsFunc(b.inputs, func(s *state) bool { return !s.uses.outputs && s.uses.declared })
	for _, s := range b.inputs {
		entries, err := b.readOutputs(s)
		if err != nil {
			return err
		}
		s.entries = map[string]*host{}
		if !anyMachines || s.State.Format == tfstate.FormatOutputs || s.State.Format == tfstate.FormatValue {
			b.takeAll(s, entries)
		} else {
			b.takeBesideMachines(s, entries)
		}
	}
	return nil
}

func (b *build) checkOutputNames(key string, wanted []string) error {
	if len(wanted) == 0 {
		return nil
	}
	var have []string
	for _, s := range b.inputs {
		for _, out := range s.State.Outputs {
			have = append(have, b.outputName(out))
		}
	}
	slices.Sort(have)
	for _, name := range wanted {
		if len(have) == 0 {
			return &RuleError{key, fmt.Errorf("no source has an output %q, or any other", name)}
		} else if !slices.Contains(have, name) {
			return &RuleError{key, fmt.Errorf("no source has an output %q; there are: %s", name, words.List(slices.Compact(have), 20))}
		}
	}
	return nil
}

// outputName names a bare value after the output that the user asked for.
func (b *build) outputName(out tfstate.Output) string {
	if out.Name == "" && len(b.rules.Outputs) == 1 {
		return b.rules.Outputs[0]
	}
	return out.Name
}

func (b *build) readOutputs(s *state) ([]entry, error) {
	var entries []entry
	for _, out := range s.State.Outputs {
		out.Name = b.outputName(out)
		subject, named := outputSubject(out.Name), slices.Contains(b.rules.Outputs, out.Name)
		switch {
		case !s.uses.outputs:
			b.remark(s, subject, NotChosen, "hosts do not come from this state's outputs; see hosts_from")
			continue
		case !named && len(b.rules.Outputs) > 0:
			b.remark(s, subject, NotChosen, "outputs does not name it")
			continue
		case !named && out.Sensitive:
			b.remark(s, subject, Sensitive, "a sensitive output is read only when outputs (--output) names it")
			continue
		}
		found, err := outputs.Parse(out, named)
		for _, g := range found.Groups {
			err = errors.Join(err, b.declareGroup(g.Name, g.Children, b.templates(g.Vars), defaultRank, subject))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", s.Source, subject, err)
		}
		if len(found.Entries) == 0 {
			b.remark(s, subject, NoAddress, "it holds no IP address, record or inventory")
		}
		entries = slices.Grow(entries, len(found.Entries))
		for i := range found.Entries {
			e := &found.Entries[i]
			entries = append(entries, entry{Entry: e, output: out.Name, name: cleanEntryName(e.Name)})
		}
	}
	return entries, nil
}

func (b *build) takeBesideMachines(s *state, entries []entry) {
	claims := map[*host]string{} // the name of the explicit record on a machine
	contested := map[*host]bool{}
	for i := range entries {
		e := &entries[i]
		if s.uses.resources {
			e.match(s.find())
		}
		if e.claims() {
			claim := cmp.Or(e.name, endpoint(e.Address(), e.Port))
			if first, claimed := claims[e.machine]; claimed && first != claim {
				contested[e.machine] = true
			}
			claims[e.machine] = claim
		}
	}
	var own []entry
	described := map[*host]bool{}
	first := b.lastRank
	b.lastRank += len(entries)
	for _, claiming := range []bool{true, false} { // an explicit record beats any other
		for i := range entries {
			e, h := &entries[i], entries[i].machine
			if e.claims() != claiming {
				continue
			}
			switch {
			case h == nil || claiming && contested[h] && h.included() && !e.byName:
				own = append(own, *e)
				continue
			case claiming:
				b.adopt(h, e)
			case e.byName && e.Shape == outputs.Record && e.Port == 0 && !e.whole:
				if len(h.facts.Addresses) == 0 {
					h.facts.Addresses = e.Addresses
				}
				b.giveVars(h, e)
			}
			described[h] = true
			b.giveGroups(h, e, first+i+1)
			b.remarkMerged(e, h)
		}
	}
	b.takeOwn(s, own, func(e *entry) bool { return e.Explicit },
		"it matches no one machine, like a load balancer or a database; ansible_host, port 22 or outputs makes it a host")
	for _, h := range s.machines {
		if len(b.rules.Outputs) > 0 && h.included() && !described[h] {
			h.verdict, h.reason = NotChosen, "no entry of the named outputs stands for it"
		}
	}
}

// claims reports whether the entry is an explicit record on a machine.
func (e *entry) claims() bool {
	return e.machine != nil && e.Explicit && e.Shape != outputs.Plain && !e.whole
}

// match looks the entry up by name, and then by address.
func (e *entry) match(f *finder) {
	e.machine = cmp.Or(only(f.byName[e.name]), only(f.byName[cleanName(e.Alias)]))
	e.byName = e.machine != nil
	if e.machine == nil && e.Port != 0 {
		e.machine = only(f.byAddress[endpoint(e.Address(), e.Port)])
	}
	for _, a := range e.Addresses {
		e.machine = cmp.Or(e.machine, only(f.byAddress[a.Text]))
	}
	e.machine = cmp.Or(e.machine, only(f.byID[e.ID]))
	saysHowToConnect := e.HasAnsibleHost || e.Port != 0
	e.whole = e.machine != nil && e.ID != "" && e.ID == e.machine.facts.ID && !saysHowToConnect
}

// adopt lets an explicit record name a machine and say how to reach it.
func (b *build) adopt(h *host, e *entry) {
	if h.hasRecord { // another output has the same record
		b.giveVars(h, e)
		return
	}
	h.hasRecord, h.output = true, e.output
	if e.name != "" {
		h.name, h.written = e.name, true
		b.note(h, AboutName, "", outputSubject(e.output))
	}
	at := e.Host
	if chosen, ok := b.preference.Choose(e.Addresses); at == nil && ok && (e.Shape != outputs.Listed || !e.byName) {
		at = chosen.Text
	}
	text, _ := at.(string)
	switch own, _ := b.preference.Choose(h.facts.Addresses); {
	case at == nil:
	case e.byName && !e.HasAnsibleHost && (e.Port == 0 || e.Port == 22) && address.IsIP(text) && len(h.facts.Addresses) > 0 &&
		!slices.ContainsFunc(h.facts.Addresses, func(a address.Address) bool { return a.Text == text }):
		if h.included() {
			b.warn("%s: %s gives %s the address %s, but %s has %s, which is used; apply again to refresh the output",
				h.state.Source, outputSubject(e.output), h.name, text, h.subject(), cmp.Or(own.Text, h.facts.Addresses[0].Text))
		}
	default:
		b.setAddress(h, e, at)
	}
	b.giveVars(h, e)
}
