package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// selectMachines decides which kinds of host each state gives, and finds its machines.
func (b *build) selectMachines() error {
	for _, s := range b.inputs {
		from := b.rules.HostsFrom
		switch {
		case len(from) > 0:
		case len(b.rules.Outputs) == 0 && declaresHosts(s.State):
			from = []string{"declared"}
		default:
			from = []string{"resources", "outputs"}
		}
		s.uses.declared = slices.Contains(from, "declared")
		s.uses.resources = slices.Contains(from, "resources")
		s.uses.outputs = slices.Contains(from, "outputs")
		if err := b.findMachines(s); err != nil {
			return fmt.Errorf("%s: %w", s.Source, err)
		}
	}
	return nil
}

var undescribed = &catalog.Machine{}

func (b *build) machineType(r *tfstate.Resource) *catalog.Machine {
	if r.Data {
		return nil
	}
	m := b.catalog.Machine(r.Type)
	if style := b.rules.Style; m == nil && style != nil && style.Adopts != nil && style.Adopts(r.Type) {
		return undescribed
	}
	return m
}

func (b *build) findMachines(s *state) error {
	var resources []*tfstate.Resource
	hasOthers := false // than containers
	for i := range s.State.Resources {
		if m := b.machineType(&s.State.Resources[i]); m != nil {
			resources = append(resources, &s.State.Resources[i])
			hasOthers = hasOthers || !m.Container
		}
	}
	index := catalog.NewIndex(s.State)
	hosts := make([]host, len(resources))
	err := inParts(len(hosts), func(from, to int) error {
		index := index.Fork()
		for i := from; i < to; i++ {
			h, r := &hosts[i], resources[i]
			h.state, h.resource, h.machine = s, r, b.machineType(r)
			if err := index.Describe(h.machine, r, &h.facts); err != nil {
				return fmt.Errorf("%s: %w", r.Address(), err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.machines, b.candidates = make([]*host, 0, len(hosts)), slices.Grow(b.candidates, len(hosts))
	for i, r := range resources {
		h := &hosts[i]
		h.name = h.facts.Name
		if h.machine.Container && hasOthers && b.rules.Style == nil {
			b.remark(s, r.Address(), Container, "containers count only in a state with no other machines")
			continue
		}
		s.machines = append(s.machines, h)
		switch {
		case s.uses.resources:
			h.verdict, h.reason = b.judge(h)
			b.candidates = append(b.candidates, h)
		case len(b.rules.HostsFrom) > 0:
			b.remark(s, r.Address(), NotChosen, "hosts_from leaves resources out")
		default:
			b.remark(s, r.Address(), NotChosen, "the state declares its hosts; hosts_from: [declared, resources] adds machines")
		}
	}
	return nil
}

// judge returns why a machine is no host, or nothing.
func (b *build) judge(h *host) (Verdict, string) {
	required := b.rules.RequireTags
	if required == nil && h.machine.OptIn != nil {
		required = h.machine.OptIn()
	}
	switch missing := missingTag(h.facts.Tags, required); {
	case h.facts.Template:
		return Template, "a template is never a host"
	case h.facts.Terminated:
		return Terminated, "the state records it as terminated"
	case missing != "":
		return Untagged, "it lacks the tag " + missing + "; add it, or change require_tags"
	case h.facts.Stopped && !b.rules.IncludeStopped:
		return Stopped, "the state records it as stopped; include_stopped keeps it"
	}
	return "", ""
}

// missingTag returns the first of the required tags, each KEY or KEY=VALUE, that is not among tags.
func missingTag(tags []catalog.Tag, required []string) string {
	for _, want := range required {
		key, value, hasValue := strings.Cut(want, "=")
		if !slices.ContainsFunc(tags, func(t catalog.Tag) bool { return t.Key == want || hasValue && t.Key == key && t.Value == value }) {
			return want
		}
	}
	return ""
}
