package draft

import (
	"cmp"
	"math"
	"slices"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// A MemberList lists the hosts of each group, in order, as they were when it was taken.
type MemberList struct {
	hosts []*Host
	own   [][]Member // by group id
}

// A Member is a host in one group.
type Member struct {
	Host *Host
	Rank Rank
}

// MemberList returns the member list of the hosts that Sort listed.
func (d *Draft) MemberList() *MemberList {
	if d.memberList == nil {
		d.memberList = d.MemberListOf(d.hosts)
	}
	return d.memberList
}

// MemberListOf returns a member list of these hosts.
func (d *Draft) MemberListOf(hosts []*Host) *MemberList {
	r := &MemberList{hosts: hosts, own: make([][]Member, len(d.groups))}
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

// Hosts returns all of the member list's hosts.
func (r *MemberList) Hosts() []*Host { return r.hosts }

// Own returns the hosts that are directly in g.
func (r *MemberList) Own(g *Group) []Member { return r.own[g.id] }

// With returns a member list in which some groups have other hosts.
func (r *MemberList) With(changed map[*Group][]Member) *MemberList {
	own := slices.Clone(r.own)
	for g, members := range changed {
		own[g.id] = members
	}
	return &MemberList{hosts: r.hosts, own: own}
}

// Members returns the hosts of g and then those of its descendants. One may come twice.
func (r *MemberList) Members(g *Group) []*Host {
	return r.appendMembers(nil, g, map[*Group]bool{})
}

func (r *MemberList) appendMembers(hosts []*Host, g *Group, seen map[*Group]bool) []*Host {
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
