package mapping

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// describe gives every candidate its first name, its derived variables and its derived groups.
func (b *build) describe() error {
	isStyled := func(h *host) bool { return h.machine != nil && b.rules.Style != nil }
	err := inParts(len(b.candidates), func(from, to int) error {
		for _, h := range b.candidates[from:to] {
			b.nameMachine(h)
			if !isStyled(h) {
				h.derived = make(inventory.Map, 0, 2)
				b.takeOptions(h)
				b.chooseAddress(h)
				b.addTF(h)
				h.groups = slices.Grow(h.groups, len(h.facts.Tags)+4)
			}
		}
		return nil
	})
	for _, h := range b.candidates { // groups are shared
		if isStyled(h) {
			b.applyStyle(h)
		} else {
			b.addAutoGroups(h)
		}
	}
	return cmp.Or(err, b.shareOutputs())
}

// takeOptions adds what the user wrote on the machine, where no record has.
func (b *build) takeOptions(h *host) {
	if h.facts.Extras == nil {
		return
	}
	options := h.facts.Vars
	if h.facts.Chosen.Text != "" {
		options = append(inventory.Map{{Key: "ansible_host", Value: h.facts.Chosen.Text}}, options...)
	}
	for _, f := range options {
		if _, set := h.vars.Get(f.Key); !set {
			h.vars.Set(f.Key, f.Value)
			b.note(h, AboutVariable, f.Key, "the machine's description")
		}
	}
}

func (b *build) derive(h *host, key string, value any, from string) {
	h.derived.Set(key, value)
	b.note(h, AboutVariable, key, from)
}

func (b *build) chooseAddress(h *host) {
	f := &h.facts
	if _, written := h.vars.Get("ansible_host"); written || h.machine == nil && len(f.Addresses) == 0 {
		return
	}
	byDefault := len(b.rules.Address) == 0
	var ok bool
	switch {
	case byDefault && f.Extras != nil && f.Access.Address.Text != "" && !h.hasRecord:
		h.address, ok = f.Access.Address, true
		if f.Access.Port != 0 {
			h.ownAddress = true
			b.derive(h, "ansible_port", f.Access.Port, h.address.From)
		} else {
			b.derive(h, "ansible_connection", f.Access.Connection, h.address.From)
		}
	case byDefault && f.Static:
		h.address, ok = f.Addresses[0], true
	default:
		if h.address, ok = b.preference.Choose(f.Addresses); !ok || !byDefault {
			// The name is tried last by default, but a user's list may put it anywhere.
			name, _ := address.Parse(cleanName(cmp.Or(f.Name, h.name)), address.Name)
			name.Kind, name.From = address.Name, "its name"
			h.address, ok = b.preference.Choose(append(slices.Clip(f.Addresses), name))
		}
	}
	if h.unreachable = !ok; h.address.Text == "" {
		return
	}
	from := h.address.From
	if b.tracing && h.address.Kind != address.Name {
		from = fmt.Sprintf("%s (%s)", from, h.address.Kind)
	}
	b.derive(h, "ansible_host", h.address.Text, from)
}

// addTF sets the variable tf. Ansible loads lean variables much faster.
func (b *build) addTF(h *host) {
	if h.machine == nil && h.resource != nil {
		return // a declared host stays as declared
	}
	f := &h.facts
	tf := make(inventory.Map, 0, 7)
	set := func(key, text string) {
		if text != "" {
			tf = append(tf, inventory.Field{Key: key, Value: text})
		}
	}
	if h.machine != nil {
		set("address", h.resource.Address())
		set("type", h.resource.Type)
		set("id", f.ID)
		set("zone", f.Zone)
		set("public_ip", address.First(f.Addresses, address.Public))
		set("private_ip", address.First(f.Addresses, address.Private))
	}
	if tags := tagsValue(f.Tags); tags != nil {
		tf = append(tf, inventory.Field{Key: "tags", Value: tags})
	}
	if h.machine != nil || h.state.Workspace != "default" {
		set("workspace", h.state.Workspace)
	}
	if h.machine != nil && len(b.rules.Attributes) > 0 {
		if attributes := h.attributes(b.rules.Attributes); len(attributes) > 0 {
			tf = append(tf, inventory.Field{Key: "attributes", Value: attributes})
		}
	}
	if len(tf) > 0 {
		b.derive(h, "tf", tf, "the state")
	}
}

// tagsValue returns a list of bare tags, a map of any others, or nil for none.
func tagsValue(tags []catalog.Tag) any {
	if slices.ContainsFunc(tags, func(t catalog.Tag) bool { return !t.Bare && !t.Secret }) {
		m := make(inventory.Map, 0, len(tags))
		for _, t := range tags {
			if !t.Secret {
				m.Set(t.Key, t.Value)
			}
		}
		return m
	}
	var list []any
	for _, t := range tags {
		if !t.Secret {
			list = append(list, t.Key)
		}
	}
	if list == nil {
		return nil
	}
	return list
}

// yieldToGroups drops derived variables that a group of the host sets, since
// a host's variable would win over the user's word.
func (b *build) yieldToGroups() error {
	loginSet := map[*host]bool{}
	for _, g := range b.groups {
		if len(g.vars) == 0 {
			continue
		}
		_, setsLogin := g.vars.Get("ansible_user")
		_, setsAddress := g.vars.Get("ansible_host")
		b.eachMember(g, map[*group]bool{}, func(h *host) {
			h.derived = slices.DeleteFunc(h.derived, func(f inventory.Field) bool { _, set := g.vars.Get(f.Key); return set })
			h.unreachable = h.unreachable && !setsAddress
			if setsLogin && h.facts.Login != "" {
				loginSet[h] = true
			}
		})
	}
	for _, g := range b.groups {
		if g.login != "" {
			g.setLogin(loginSet)
		}
	}
	for _, h := range b.hosts {
		if h.unreachable && !h.hasAddress() {
			return &RuleError{"address", fmt.Errorf("%s (%s) has no address that is %s; add another kind, such as name, or leave it out with filter",
				h.name, h.subject(), strings.Join(b.rules.Address, " or "))}
		}
	}
	return nil
}

// setLogin lets a login group set ansible_user for the hosts that have no other.
func (g *group) setLogin(overridden map[*host]bool) {
	rest := slices.DeleteFunc(slices.Clone(g.hosts), func(m member) bool { return overridden[m.host] || m.host.facts.Login != g.login })
	if len(rest) > 0 {
		g.hosts = rest
		g.vars.Set("ansible_user", g.login)
		g.vars.Set("ansible_group_priority", int64(0)) // so that it yields to its siblings
		g.credit("ansible_user", "the login that the state records")
	}
}
