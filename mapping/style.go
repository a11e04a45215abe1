package mapping

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Style presents machines as another inventory tool does. Everything else,
// from reading sources to keeping names apart, stays as it is.
type Style struct {
	// Adopts reports whether to offer Describe a type that is no known machine. It may be nil.
	Adopts func(resourceType string) bool
	// Describe returns the look of a machine, or false if it is no host.
	Describe func(Machine) (Look, bool)
	// Shared turns a state's outputs, less the secrets, into variables of all its hosts. It may be nil.
	Shared func(outputs inventory.Map) inventory.Map
	// KeepOrder orders a group's hosts as their resources are, not by name.
	KeepOrder bool

	// Reads, if set, names the attributes that Describe needs besides those of the built-in rules.
	// Describe then gets no Attributes, which are costly, and is called for several machines at once.
	Reads func(resourceType, attribute string) bool
	// Groups exist even if they have no hosts.
	Groups []string
	// Records are the variables whose keys are the tool's own. Optional has globs over the variables, and
	// RECORD.KEY, that a machine may really lack. With Reads, a rule that needs any other that no host has is an error.
	Records, Optional []string
}

// Machine is what a Style is shown.
type Machine struct {
	Resource   *tfstate.Resource
	State      *tfstate.State
	Attributes inventory.Map // less the secrets
	Name       string        // its own, or ""
	Address    string        // its best, or ""
	Options    inventory.Map // host variables that the user wrote on the machine itself

	Addresses        []Address // all that it has now, best first within each kind
	Tags             []Tag
	Stopped, Windows bool
	// IsSecret reports whether a path in Resource is marked as secret. It is nil if none is.
	IsSecret func(path []string) bool
}

// A Tag is an entry of a machine's map of tags, or a bare word from its list of them.
type Tag struct {
	Key, Value string
	Bare       bool
	Secret     bool // it may select a machine, and must not be shown
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map

	RuleVars inventory.Map // that expressions see, and plays do not
	Filtered string        // why a machine is no host, if the tool's own filter is the cause
	Err      error         // fails the build
}

// forStage returns the Style in the describe stage's terms.
func (s Style) forStage() *describe.Style {
	present := func(m describe.Machine) (describe.Look, bool) {
		look, isListed := s.Describe(s.show(m))
		return describe.Look(look), isListed
	}
	return &describe.Style{Describe: present, Shared: s.Shared, KeepOrder: s.KeepOrder, Groups: slices.Clone(s.Groups), Reads: s.Reads}
}

func (s *Style) show(m describe.Machine) Machine {
	shown := Machine{
		Resource:  m.Origin.Resource,
		State:     m.Origin.Source.State,
		Name:      m.Facts.Name,
		Address:   m.Address,
		Options:   m.Options,
		Addresses: make([]Address, 0, len(m.Facts.Addresses)),
		Tags:      make([]Tag, len(m.Facts.Tags)),
		Stopped:   m.Facts.Stopped,
		Windows:   m.Facts.Windows,
	}
	if s.Reads == nil {
		shown.Attributes = m.Origin.PickAttributes(claim.Selection{All: true}).Values
	}
	if m.Origin.Type.HasSecrets(m.Origin.Resource) {
		shown.IsSecret = m.Origin.IsSecret
	}
	for _, a := range m.Facts.Addresses {
		if a.Standing != address.Lost {
			shown.Addresses = append(shown.Addresses, Address{Text: a.Text, Kind: a.Kind.String(), From: a.From})
		}
	}
	for i, t := range m.Facts.Tags {
		shown.Tags[i] = Tag(t)
	}
	return shown
}
