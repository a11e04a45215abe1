// Package naming gives each host a name of its own, which no group has. No other step sets a host's name:
// the earlier ones and the rules only propose names.
//
// Hosts runs before compose and the group rules, as those see the name. They can
// make a group of that name, so AvoidGroups may add one more suffix afterwards.
package naming

import (
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Proposal is a name that a rule has for a host.
type Proposal struct {
	Host *draft.Host
	Name string
	Key  string // of the rule
}

// Rules propose names.
type Rules interface {
	Hostnames(*draft.Draft) []Proposal
	Renames(*draft.Draft) []Proposal
}

// Hosts starts from the proposed names. It applies hostnames, tells the hosts of one name apart, and applies rename.
func Hosts(d *draft.Draft, rules Rules) {
	for _, h := range d.Candidates {
		h.Name = h.ProposedName
		d.Note(h, mapping.AboutName, "", h.ProposedBy)
	}
	for _, p := range rules.Hostnames(d) {
		setName(p.Host, draft.SafeNameOrAddress(p.Name))
		p.Host.Naming = draft.NameDerived
		d.Note(p.Host, mapping.AboutName, "", p.Key)
	}
	TellApart(d)
	for _, p := range rules.Renames(d) {
		setName(p.Host, p.Name)
		p.Host.BareName = p.Name
		p.Host.Naming = draft.NameChosen
		d.Note(p.Host, mapping.AboutName, "", p.Key)
	}
}

// setName keeps a host reachable that Ansible would have found by its old name.
func setName(h *draft.Host, name string) {
	if h.Naming != draft.NameDerived && name != h.Name && !h.HasAddress() {
		h.Derived.Set("ansible_host", h.Name)
	}
	h.Name = name
}

// A registry hands out names that nothing has yet.
type registry struct {
	draft       *draft.Draft
	avoidGroups bool
	taken       map[string]bool // made on first use: most builds rename nothing
	numbers     map[string]int  // the last that was added to each name
}

func (r *registry) names() map[string]bool {
	if r.taken == nil {
		r.taken = make(map[string]bool, len(r.draft.Candidates))
		r.numbers = map[string]int{}
		for _, h := range r.draft.Candidates {
			r.taken[h.Name] = true
		}
	}
	return r.taken
}

func (r *registry) isFree(name string) bool {
	if r.avoidGroups && r.draft.Group(name) != nil {
		return false
	}
	return !r.names()[name]
}

// rename numbers the name if even that is taken.
func (r *registry) rename(h *draft.Host, wanted, why string) {
	taken := r.names()
	name := wanted
	for !r.isFree(name) {
		r.numbers[wanted]++
		name = wanted + "-" + strconv.Itoa(r.numbers[wanted]+1)
	}
	taken[name] = true
	setName(h, name)
	r.draft.Note(h, mapping.AboutName, "", why)
}
