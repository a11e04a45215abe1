package draft

import (
	"cmp"
	"math"
	"slices"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Roster lists the hosts of each group, in order, as they were when it was taken.
type Roster struct {
	hosts []*Host
	own   [][]Member // by group id
}

// A Member is a host in one group.
type Member struct {
	Host *Host
	Rank Rank
}

// Roster returns the roster of the hosts that Sort listed.
func (d *Draft) Roster() *Roster {
	if d.roster == nil {
		d.roster = d.RosterOf(d.hosts)
	}
	return d.roster
}

// RosterOf returns a roster of these hosts.
func (d *Draft) RosterOf(hosts []*Host) *Roster {
	r := &Roster{hosts: hosts, own: make([][]Member, len(d.groups))}
	for _, g := range d.groups {
		r.own[g.id] = make([]Member, 0, g.size)
	}
	for _, h := range hosts {
		for _, m := range h.memberships {
			if !m.group.Dropped {
				r.own[m.group.id] = append(r.own[m.group.id], Member{h, m.rank})
			}
		}
	}
	for _, members := range r.own {
		sortByRank(members)
	}
	return r
}

func sortByRank(members []Member) {
	if !slices.ContainsFunc(members, func(m Member) bool { return m.Rank != Unranked }) {
		return
	}
	place := func(m Member) Rank { return cmp.Or(m.Rank, math.MaxInt32) }
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(place(a), place(b)) })
}

// Hosts returns all of the roster's hosts.
func (r *Roster) Hosts() []*Host { return r.hosts }

// Own returns the hosts that are directly in g.
func (r *Roster) Own(g *Group) []Member { return r.own[g.id] }

// With returns a roster in which some groups have other hosts.
func (r *Roster) With(changed map[*Group][]Member) *Roster {
	own := slices.Clone(r.own)
	for g, members := range changed {
		own[g.id] = members
	}
	return &Roster{hosts: r.hosts, own: own}
}

// Members returns the hosts of g and then those of its descendants. One may come twice.
func (r *Roster) Members(g *Group) []*Host {
	return r.appendMembers(nil, g, map[*Group]bool{})
}

func (r *Roster) appendMembers(hosts []*Host, g *Group, seen map[*Group]bool) []*Host {
	if g.Name == inventory.All {
		return append(hosts, r.hosts...)
	}
	seen[g] = true
	for _, m := range r.own[g.id] {
		hosts = append(hosts, m.Host)
	}
	for _, child := range g.children {
		if !seen[child] {
			hosts = r.appendMembers(hosts, child, seen)
		}
	}
	return hosts
}
