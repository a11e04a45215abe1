// Package draft is the inventory while it is being made.
//
// A Host points to its Origin, the resource or the output in a Source that it comes from. A Group
// keeps what it is named after. Every change that explain should be able to tell takes its reason as an argument.
//
// A host's variables are in two layers. Derived ones come from the state, and yield to any group's
// variable of the same name, although Ansible would let a host's variable win. Written ones are the
// user's, and stay. Settle applies that, and Inventory returns the result.
//
// A listing may have 100,000 hosts, so a host records its groups and a group does not record its
// hosts. A MemberList is the other direction, made when it is needed.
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
	AnsibleSettings inventory.Surroundings // what group_vars/ and host_vars/ have

	Sources []*Source
	// Candidates holds every machine, and every entry or declaration that is a host of its own.
	// Those that are left out stay, to say why and to keep the others' names stable.
	Candidates []*Host
	Verdicts   []Verdict // on what is not a candidate
	Warnings   []string
	Unused     []Unused

	refusals []refusal
	borrowed map[*Source]Outputs
	tracing  bool
	groups   map[string]*Group
	lastRank int

	derived map[string]*Group // by kind and name before cleaning
	scratch []byte

	hosts      []*Host     // once Sort has listed them
	memberList *MemberList // of hosts, until a membership changes
}

// A Verdict may be about a host that comes from something else.
type Verdict struct {
	mapping.Decision
	MergedInto *Host
}

// Unused is a name in the config that matches nothing.
type Unused struct {
	Key  string // where it stands, such as members.db
	Name string
}

// Unmatched records that a name in the config matches nothing. That is not an error, as one config must serve before and after an apply.
func (d *Draft) Unmatched(key, name string) {
	d.Unused = append(d.Unused, Unused{key, name})
	d.AddUnmatchedVerdict(key, name)
}

// AddUnmatchedVerdict is Unmatched without the warning.
func (d *Draft) AddUnmatchedVerdict(key, name string) {
	setting, _, _ := strings.Cut(key, ".")
	d.AddVerdicts(mapping.Decision{Source: "the config", Subject: setting + ": " + name, Key: key, Verdict: mapping.Unmatched, Reason: "it matches nothing"})
}

// New returns an empty draft. Only with tracing does it keep notes.
func New(ansibleSettings inventory.Surroundings, tracing bool) *Draft {
	return &Draft{AnsibleSettings: ansibleSettings, tracing: tracing, groups: map[string]*Group{}, derived: map[string]*Group{}}
}

// Tracing reports whether notes are kept, for a caller whose note is costly to word.
func (d *Draft) Tracing() bool { return d.tracing }

// Note records where a part of h came from. It touches nothing but h.
func (d *Draft) Note(h *Host, about mapping.Aspect, key, reason string) {
	if d.tracing {
		h.Notes = append(h.Notes, Note{about, key, reason})
	}
}

// AddVerdicts records verdicts. One serves for all the entries of an output.
func (d *Draft) AddVerdicts(verdicts ...mapping.Decision) {
	for _, r := range verdicts {
		last := len(d.Verdicts) - 1
		if last < 0 || d.Verdicts[last].Decision != r {
			d.Verdicts = append(d.Verdicts, Verdict{Decision: r})
		}
	}
}

// AddMergedVerdict records that a subject describes h too.
func (d *Draft) AddMergedVerdict(h *Host, source *Source, subject string) {
	if d.tracing {
		d.Verdicts = append(d.Verdicts, Verdict{source.Decide(subject, mapping.Merged, ""), h})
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
