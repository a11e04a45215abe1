package merge

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
)

// An ownHost is a host that outputs gave, with the entries that describe it.
type ownHost struct {
	*draft.Host
	entries []*entry
}

// isDescribedBy takes an entry that has the host's name. That alone proves nothing, as web_ips and db_ips may have the same keys.
func (h *ownHost) isDescribedBy(e *entry) bool {
	if h.runsService(e) || !e.givesAddress() || !slices.ContainsFunc(h.entries, (*entry).givesAddress) {
		return true
	}
	return slices.ContainsFunc(h.entries, e.isSameMachineAs)
}

// runsService reports whether an entry with the host's name is a service on it, whose address and port are not for SSH.
func (h *ownHost) runsService(e *entry) bool {
	return h.HasExplicitRecord && !e.Explicit && e.Port != 0
}

// givesAddress is false for a host that an inventory lists only by its name.
func (e *entry) givesAddress() bool {
	return e.Address() != "" && (e.Shape != outputs.Listed || e.Host != nil)
}

func (e *entry) isSameMachineAs(other *entry) bool {
	sharesAddress := e.Address() == other.Address() || slices.ContainsFunc(e.Addresses, func(a address.Address) bool {
		return slices.ContainsFunc(other.Addresses, func(b address.Address) bool { return a.Text == b.Text })
	})
	switch {
	case sharesAddress || (e.ID != "" && e.ID == other.ID):
		return true
	case e.Name != other.Name: // they differ in characters that a host's name cannot have
		return false
	case e.Shape == outputs.Listed && other.Shape == outputs.Listed:
		return e.subject() == other.subject() // as Ansible reads one inventory
	}
	own, ownKinds := e.place()
	theirs, theirKinds := other.place()
	return own == theirs && ownKinds != theirKinds
}

// addressKinds are the words by which two outputs may differ and still list the same machines.
var addressKinds = []string{"public", "private", "external", "internal", "ipv4", "ipv6"}

// place returns the words of the output and the keys above an entry: those for a kind of address, and the rest.
func (e *entry) place() (rest, kinds string) {
	names := e.Output
	for _, m := range e.Groups {
		if m.Derived && m.Group != e.Output {
			names += " " + m.Group
		}
	}
	for word := range strings.FieldsSeq(wordsOf(names)) {
		switch {
		case slices.Contains(addressKinds, word):
			kinds += word + " "
		case word != "ip" && word != "ips": // ipv6 takes their place
			rest += word + " "
		}
	}
	return rest, kinds
}
