// Package draft is the inventory while it is being made: one graph of hosts and
// groups, their variables in layers, and a record of where each came from.
package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Draft is hosts and groups. Its methods keep the graph whole.
type Draft struct {
	Surroundings inventory.Surroundings // what group_vars/ and host_vars/ have

	Sources []*Source
	// Candidates holds every machine, and every entry or declaration that is a host of its own.
	// Those that are left out stay, to say why and to keep the others' names stable.
	Candidates []*Host
	Remarks    []Remark // on what is no candidate
	Warnings   []string
	Unused     []Unused

	refusals []refusal
	borrowed map[*Source]Outputs
	tracing  bool
	groups   map[string]*Group
	lastRank int

	derived map[string]*Group // by kind and name before cleaning
	scratch []byte

	hosts  []*Host // once Sort has listed them
	roster *Roster // of hosts, until a membership changes
}

// A Remark may be about a host that comes from something else.
type Remark struct {
	mapping.Decision
	MergedInto *Host
}

// Unused is a name in the config that matches nothing.
type Unused struct {
	Key  string // where it stands, such as members.db
	Name string
}

// Unmatched records that a name in the config matches nothing. That is no error, as one config must serve before and after an apply.
func (d *Draft) Unmatched(key, name string) {
	d.Unused = append(d.Unused, Unused{key, name})
	d.RemarkUnmatched(key, name)
}

// RemarkUnmatched is Unmatched without the warning.
func (d *Draft) RemarkUnmatched(key, name string) {
	setting, _, _ := strings.Cut(key, ".")
	d.Remark(mapping.Decision{Source: "the config", Subject: setting + ": " + name, Key: key, Verdict: mapping.Unmatched, Reason: "it matches nothing"})
}

// New returns an empty draft. Only with tracing does it keep notes.
func New(around inventory.Surroundings, tracing bool) *Draft {
	return &Draft{Surroundings: around, tracing: tracing, groups: map[string]*Group{}, derived: map[string]*Group{}}
}

// Tracing reports whether notes are kept, for a caller whose note is costly to word.
func (d *Draft) Tracing() bool { return d.tracing }

// Note records where a part of h came from. It touches nothing but h.
func (d *Draft) Note(h *Host, about mapping.Aspect, key, reason string) {
	if d.tracing {
		h.Notes = append(h.Notes, Note{about, key, reason})
	}
}

// Remark records verdicts. One serves for all the entries of an output.
func (d *Draft) Remark(remarks ...mapping.Decision) {
	for _, r := range remarks {
		last := len(d.Remarks) - 1
		if last < 0 || d.Remarks[last].Decision != r {
			d.Remarks = append(d.Remarks, Remark{Decision: r})
		}
	}
}

// RemarkMerged records that a subject describes h too.
func (d *Draft) RemarkMerged(h *Host, source *Source, subject string) {
	if d.tracing {
		d.Remarks = append(d.Remarks, Remark{source.Decide(subject, mapping.Merged, ""), h})
	}
}

// Warn adds a warning.
func (d *Draft) Warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

// IsNarrowed reports whether states were left out that a rule may be meant for.
func (d *Draft) IsNarrowed() bool {
	return slices.ContainsFunc(d.Sources, func(s *Source) bool { return s.Narrowed })
}

// Lend lets a state's hosts see the outputs of other states too.
func (d *Draft) Lend(to *Source, outputs Outputs) {
	if d.borrowed == nil {
		d.borrowed = map[*Source]Outputs{}
	}
	d.borrowed[to] = outputs
}

// Outputs returns the outputs that a state's hosts see.
func (d *Draft) Outputs(of *Source) Outputs {
	return slices.Concat(of.Outputs, d.borrowed[of])
}

// Included returns the candidates that nothing has left out so far.
func (d *Draft) Included() []*Host {
	return lists.Filter(d.Candidates, (*Host).Included)
}
