package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/hostvars"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A proof compares the new inventory with the old one, as Ansible would see each. It quotes no value but an address.
type proof struct {
	trial         *trial
	old           *oldInventory
	jump          *jump
	omitted       omissions
	before, after side

	lines                []string
	changed, lost, added mentions
}

// A side is one of the inventories, with group_vars/ and host_vars/.
type side struct {
	*inventory.View
	resolver *hostvars.Resolver
}

func newSide(inv *inventory.Inventory, files inventory.Surroundings) side {
	view := inventory.NewView(inv, files)
	return side{view, hostvars.NewResolver(inv, view)}
}

func (s side) vars(h *inventory.Host) inventory.Map { return s.resolver.Vars(h, s.Vars(h)) }

// prove returns every difference in the hosts, their groups and their effective variables.
func prove(t *trial, old *oldInventory, inState *machineSet, j *jump, omitted omissions) []string {
	files := setup.AnsibleSettingsOf(old.files)
	p := &proof{trial: t, old: old, jump: j, omitted: omitted, before: newSide(old.Inventory, files), after: newSide(t.built.Inventory, files)}
	for _, h := range old.hosts {
		p.compareHost(h)
	}
	for _, m := range inState.machines {
		if h := t.host(m); m.old == nil && h != nil {
			p.say("%s is new", h.Name)
		}
	}
	for _, g := range old.groups {
		p.compareGroup(g.Name)
	}
	if _, hasFile := files.Groups[ungrouped]; hasFile || old.isUsed[ungrouped] {
		p.compareUngrouped()
	}
	p.sayEach("the variable %s has another value or type", p.changed.lines())
	p.sayEach("the variable %s is no longer set", p.lost.lines())
	p.sayEach("the variable %s is new", p.added.lines())
	p.sayEach("the variable %s has a date or a key that is not text, which is text now. Move it to group_vars/ or host_vars/", old.retyped)
	return p.lines
}

func (p *proof) say(format string, args ...any) {
	p.lines = append(p.lines, fmt.Sprintf(format, args...))
}

func (p *proof) sayEach(format string, items []string) {
	for _, item := range items {
		p.say(format, item)
	}
}

func (p *proof) compareHost(h *oldHost) {
	now := p.trial.successor(h)
	if now == nil {
		p.say("%s is missing", h.Name)
		return
	}
	if now.Name != h.Name {
		p.say("%s is now called %s", h.Name, now.Name)
	}
	before, after := p.before.vars(h.Host), p.after.vars(now)
	if h.userInAddress {
		before.Set("ansible_user", h.was.User)
	}
	was := strings.TrimPrefix(connection.Of(h.Name, before).Address, h.was.User+"@")
	if is := connection.Of(now.Name, after).Address; is != was {
		p.say("%s was at %s, and the state has it at %s", h.Name, was, is)
	}
	if now.Via == "" && h.machine != nil && p.jump.carries(h.machine) {
		p.say("%s is no longer reached through a jump", h.Name)
	}
	p.compareVariables(h, before, after, now.Via != "")
}

func (p *proof) compareVariables(h *oldHost, before, after inventory.Map, isRouted bool) {
	// The bastion and the host that it is have the jump in another form.
	hasJump := p.jump != nil && (isRouted || h.machine == p.jump.via)
	isComparedElsewhere := func(name string) bool {
		isOfJump := hasJump && (slices.Contains(argsVariables, name) || strings.HasSuffix(name, "_extra_args"))
		return name == "ansible_host" || isOfJump || p.omitted.has(name)
	}
	unmatched := make(map[string]any, len(after)) // what stays in it is new
	for _, f := range after {
		unmatched[f.Key] = f.Value
	}
	for _, f := range before {
		value, isSet := unmatched[f.Key]
		delete(unmatched, f.Key)
		switch {
		case isComparedElsewhere(f.Key):
			continue
		case !isSet:
			p.lost.add(f.Key, h.Name)
		case f.Key != "ansible_ssh_host" && canonical(value) != canonical(f.Value):
			p.changed.add(f.Key, h.Name)
		}
	}
	for _, f := range after {
		_, isNew := unmatched[f.Key]
		isOurs := f.Key == "tf" || strings.HasPrefix(f.Key, "tf_")
		if isNew && !isOurs && !isComparedElsewhere(f.Key) {
			p.added.add(f.Key, h.Name)
		}
	}
}

func (p *proof) compareGroup(name string) {
	before, after := p.trial.namesNow(p.old.members(name)), p.after.Members(name)
	switch {
	case !lists.SameSet(before, after):
		p.say("the group %s had %s, and has %s", name, listOrNone(before), listOrNone(after))
	case len(before) > 0 && before[0] != after[0]:
		p.say("the group %s started with %s, and starts with %s", name, before[0], after[0])
	}
}

// compareUngrouped matters only where a file or a play names that group.
func (p *proof) compareUngrouped() {
	left := lists.Filter(p.old.hosts, func(h *oldHost) bool { return h.machine != nil && len(p.old.groupsOf(h)) == 0 })
	if len(left) > 0 {
		p.say("the group ungrouped had %s, which now have derived groups. Put them in a group of their own", listOrNone(oldNames(left)))
	}
}
