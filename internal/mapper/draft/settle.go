package draft

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// ErrMeta is the error of a group that has the one name that an inventory's JSON reserves.
var ErrMeta = hint.Errorf("a group cannot be called _meta").Hint("rename it")

// RecordedLogin is where a login is from, unless a host's facts say otherwise.
const RecordedLogin = "the SSH user that the state records"

// Settle checks the graph and resolves the layers of variables. Nothing may join a group afterwards.
func (d *Draft) Settle() error {
	if d.groups["_meta"] != nil {
		return ErrMeta
	}
	groups := d.Groups()
	cycle := findCycle(groups)
	if len(cycle) > 0 {
		return hint.Errorf("these groups contain each other in a cycle: %s", strings.Join(cycle, " > ")).Hint("remove one of the links")
	}
	memberList := d.MemberList()
	hasOtherLogin := map[*Host]bool{}
	for _, g := range groups {
		if len(g.vars) == 0 {
			continue
		}
		for _, h := range memberList.Members(g) {
			h.yieldTo(g)
			if g.Sets("ansible_user") {
				hasOtherLogin[h] = true
			}
		}
	}
	for _, g := range groups {
		if g.Login != "" {
			d.setLogin(g, memberList.Own(g), hasOtherLogin)
		}
	}
	return nil
}

// yieldTo drops the derived variables that g sets, since a host's variable would win over the user's word.
func (h *Host) yieldTo(g *Group) {
	h.Derived = slices.DeleteFunc(h.Derived, func(f inventory.Field) bool {
		return g.Sets(f.Key) || (f.Key == "ansible_ssh_private_key_file" && g.Sets("ansible_private_key_file"))
	})
	if g.Sets("ansible_host") {
		h.LacksAddress = false
	}
}

// setLogin lets a login group set ansible_user for the hosts that have no other.
// If all have another, it stays a group like any other.
func (d *Draft) setLogin(g *Group, members []Member, hasOtherLogin map[*Host]bool) {
	var leaving []*Host
	for _, m := range members {
		if hasOtherLogin[m.Host] || m.Host.Facts.Login != g.Login {
			leaving = append(leaving, m.Host)
		}
	}
	if len(leaving) == len(members) {
		return
	}
	for _, h := range leaving {
		d.Leave(h, g)
	}
	g.Set("ansible_user", g.Login, RecordedLogin)
	g.Set("ansible_group_priority", int64(0), "") // so that it yields to its siblings
}

// findCycle returns the names round the first cycle of children, if there is one.
func findCycle(groups []*Group) []string {
	parents := lists.Filter(groups, (*Group).HasChildren)
	for _, g := range parents {
		if slices.ContainsFunc(g.children, func(child *Group) bool { return child.Name == inventory.All }) {
			return []string{inventory.All, g.Name, inventory.All} // it is above every group already
		}
	}
	cycle := lists.Cycle(parents, (*Group).Children)
	return lists.Map(cycle, func(g *Group) string { return g.Name })
}
