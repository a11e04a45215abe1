package describe

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Machine is what a replaced tool gets to see of one.
type Machine struct {
	Resource   *tfstate.Resource
	State      *tfstate.State
	Attributes inventory.Map // less the secrets
	Name       string        // its own, or ""
	Address    string        // its best, or ""
	Options    inventory.Map // host variables that the user wrote on the machine itself

	Addresses        []mapping.Address // all that it has now, best first within each kind
	Tags             []catalog.Tag
	Stopped, Windows bool
	// IsSecret reports whether a path in Resource is marked as secret. It is nil if none is.
	IsSecret func(path []string) bool
}

// A Listing is a machine as a replaced tool lists it.
type Listing struct {
	Name     string // empty for the machine's own
	Groups   []string
	Vars     inventory.Map
	RuleVars inventory.Map // that expressions see, and plays do not
}

var notListed = draft.Exclusion{Verdict: mapping.NotChosen, Reason: `the tool that "compat" replaces does not list it`}

func machineOf(h *draft.Host, o *options.Options) Machine {
	best, _ := address.Best(h.Facts.Addresses)
	if o.Preference != nil {
		best, _ = PreferredAddress(h, o.Preference, address.Address{})
		h.LacksAddress = best.Text == ""
	}
	origin := h.Origin
	m := Machine{
		Resource:  origin.Resource,
		State:     origin.Source.State,
		Name:      h.Facts.Name,
		Address:   best.Text,
		Options:   h.Written,
		Addresses: make([]mapping.Address, 0, len(h.Facts.Addresses)),
		Tags:      h.Facts.Tags,
		Stopped:   h.Facts.Stopped,
		Windows:   h.Facts.Windows,
	}
	if origin.Type.HasSecrets(origin.Resource) {
		m.IsSecret = origin.IsSecret
	}
	for _, a := range h.Facts.Addresses {
		if a.Standing != address.Lost {
			m.Addresses = append(m.Addresses, mapping.Address{Text: a.Text, Kind: a.Kind.String(), From: a.From})
		}
	}
	return m
}

// applyTo replaces the host's variables with the tool's.
func (l Listing) applyTo(d *draft.Draft, h *draft.Host, rank draft.Rank) {
	const from = "compat"
	if l.Name != "" {
		h.ProposedName = safeName(l.Name)
	}
	h.ProposedBy = from
	h.RuleVars = l.RuleVars
	h.Written = slices.Clone(l.Vars) // the tool may give the same ones to every host
	h.Notes = nil
	for _, f := range l.Vars {
		d.Note(h, mapping.AboutVariable, f.Key, from)
	}
	for _, name := range l.Groups {
		g := d.DerivedGroup(mapping.GroupOrigin{Kind: mapping.ByCompat, Value: name}, draft.Verbatim, name)
		d.Join(h, g, rank, from)
	}
}

// safeName keeps the tool's name, unless it could pass for an option or steer a terminal.
func safeName(name string) string {
	name = draft.WithoutTemplates(name)
	if strings.HasPrefix(name, "-") || strings.ContainsFunc(name, unicode.IsControl) {
		return draft.SafeHostName(name)
	}
	return name
}
