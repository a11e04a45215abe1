// Package naming sees to it that every host has a name of its own, which no group has.
package naming

import (
	"strconv"

	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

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
	h.Rename(name)
	r.draft.Note(h, trace.Name, "", why)
}
