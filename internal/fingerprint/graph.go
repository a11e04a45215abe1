// Package fingerprint works out what each host is configured from, as a build system does for each target.
//
// Package scan says what each play and each file of variables uses. A Graph applies that to an inventory:
// which plays match a host, which other hosts it reads, and which it needs beside it in a run.
// Hosts with the same plays and templates form one class, so the work grows with the project and not with the fleet.
package fingerprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/scan"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Localhost is the host of the plays on the controller, even if no inventory has it.
const Localhost = "localhost"

// Dynamic describes the inventories that only Ansible can read.
type Dynamic struct {
	File     string // one of them; empty if there is none
	Regroups bool   // one can put our hosts into groups, as the plugin "constructed" does
}

// A Graph is a project's plays on the hosts of an inventory.
type Graph struct {
	project *scan.Project
	dynamic Dynamic
	matcher *playbook.Matcher

	hosts    []*host
	byName   map[string]*host
	implicit *host // localhost, if a play is on it and no inventory has it
	plays    []*play
	makers   []*play // those that make groups or hosts
	classes  map[string]*class
	sets     map[string]*hostSet // by label
}

type host struct {
	name   string
	groups []*inventory.Group
	vars   []*scan.Uses
	plays  []*play
	class  *class
}

type play struct {
	*scan.Play
	hosts *hostSet
	first *host // on which its run_once tasks run; nil if it has none, or if that is not known
}

// New applies a project to the hosts and the groups of all the inventories.
func New(project *scan.Project, inv *inventory.Inventory, dynamic Dynamic) *Graph {
	g := &Graph{
		project: project,
		dynamic: dynamic,
		matcher: playbook.NewMatcher(inv),
		byName:  make(map[string]*host, len(inv.Hosts)),
		classes: map[string]*class{},
		sets:    map[string]*hostSet{},
	}
	view := inventory.NewView(inv, inventory.Surroundings{})
	for _, h := range inv.Hosts {
		g.addHost(h.Name, view.Groups(h.Name))
	}
	for _, p := range project.Plays {
		g.plays = append(g.plays, &play{Play: p})
		if g.byName[Localhost] == nil && !p.IsTemplated() && slices.Contains(g.matcher.Hosts(p.Terms), Localhost) {
			g.implicit = g.addHost(Localhost, view.Lineage())
		}
	}
	g.makers = lists.Filter(g.plays, func(p *play) bool { return len(p.Makes) > 0 || p.AddsHosts })
	for _, p := range g.plays {
		g.match(p)
	}
	for _, p := range g.makers {
		vars := g.varsMadeBy(p)
		for _, h := range p.hosts.members {
			h.vars = append(h.vars, vars...)
		}
	}
	if dynamic.Regroups {
		vars := varsOf(project.GroupVars, func(string) bool { return true })
		for _, h := range g.hosts {
			h.vars = append(h.vars, vars...)
		}
	}
	for _, h := range g.hosts {
		h.class = g.classOf(h.plays, h.vars)
	}
	return g
}

func (g *Graph) addHost(name string, groups []*inventory.Group) *host {
	h := &host{name: name, groups: groups}
	for _, group := range groups {
		h.vars = append(h.vars, g.project.GroupVars[group.Name]...)
	}
	if len(groups) == 1 {
		h.vars = append(h.vars, g.project.GroupVars["ungrouped"]...)
	}
	h.vars = append(h.vars, g.project.HostVars[name]...)
	g.hosts = append(g.hosts, h)
	g.byName[name] = h
	return h
}

func (g *Graph) match(p *play) {
	p.hosts = g.set("the hosts of "+p.Place, p.Pattern, func() []string { return g.Match(p.Pattern) })
	for _, h := range p.hosts.members {
		h.plays = append(h.plays, p)
	}
	if p.RunsOnce && !g.isOpen(p.Pattern) {
		p.first = g.byName[g.matcher.First(p.Terms)]
	}
}

// Match returns the hosts that a play's pattern can match.
func (g *Graph) Match(pattern string) []string {
	if g.isOpen(pattern) {
		return g.Hosts()
	}
	return g.matcher.Hosts(playbook.Terms(pattern))
}

// Hosts returns the names of the hosts in order, and then that of the implicit localhost.
func (g *Graph) Hosts() []string { return lists.Map(g.hosts, func(h *host) string { return h.name }) }

// isOpen reports whether only Ansible can tell which hosts a pattern matches.
func (g *Graph) isOpen(pattern string) bool {
	if jsonvar.LooksLikeTemplate(pattern) {
		return true
	}
	return slices.ContainsFunc(playbook.Terms(pattern), func(term string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(term, "&!"), "[")
		if name == inventory.All || scan.IsLocalhost(name) {
			return false
		}
		isOfDynamic := g.dynamic.File != "" && name != "" && !g.matcher.Any(name) // its group may have our hosts too
		return isOfDynamic || g.dynamic.Regroups || len(g.makersOf(name)) > 0
	})
}

// makersOf returns the plays that may make a group or a host of that name, or add hosts to it.
func (g *Graph) makersOf(name string) []*play {
	return lists.Filter(g.makers, func(p *play) bool {
		isNoHost := name == "" || strings.HasPrefix(name, "~") || !g.matcher.Any(name)
		return (p.AddsHosts && isNoHost) || p.makes(name)
	})
}

// Ansible may turn these characters of a group's name into underscores.
var asGroupName = strings.NewReplacer("-", "_", " ", "_", ".", "_")

func (p *play) makes(name string) bool {
	return slices.ContainsFunc(p.Makes, func(glob string) bool {
		return strings.ContainsAny(name, "~?") || scan.NamesOverlap(asGroupName.Replace(glob), asGroupName.Replace(name))
	})
}

// varsMadeBy returns the variables of the groups and hosts that a play makes. They count as those of its own hosts.
func (g *Graph) varsMadeBy(p *play) []*scan.Uses {
	isAdded := func(name string) bool { return p.AddsHosts && g.byName[name] == nil }
	return append(varsOf(g.project.GroupVars, p.makes), varsOf(g.project.HostVars, isAdded)...)
}

func varsOf(byOwner map[string][]*scan.Uses, isWanted func(owner string) bool) []*scan.Uses {
	var vars []*scan.Uses
	for _, owner := range lists.Filter(slices.Sorted(maps.Keys(byOwner)), isWanted) {
		vars = append(vars, byOwner[owner]...)
	}
	return vars
}

// A hostSet is hosts that a play matches or reads.
type hostSet struct {
	label   string // unique, and the same in every run
	pattern string // for Ansible, which may know more members
	members []*host

	through *hostSetUses
}

func (g *Graph) set(label, pattern string, names func() []string) *hostSet {
	if g.sets[label] == nil {
		s := &hostSet{label: label, pattern: pattern}
		for _, name := range names() {
			if h := g.byName[name]; h != nil {
				s.members = append(s.members, h)
			}
		}
		g.sets[label] = s
	}
	return g.sets[label]
}

// target returns the hosts that a play reads.
func (g *Graph) target(t scan.Target, reader *play) *hostSet {
	isOpen := (t.Kind == scan.Group || t.Kind == scan.Pattern) && g.isOpen(t.Name)
	switch {
	case t.Kind == scan.PlayHosts:
		return reader.hosts
	case t.Kind == scan.Everything || isOpen:
		return g.set("all hosts", inventory.All, g.Hosts)
	case t.Kind == scan.Group:
		return g.set(t.Name, t.Name, func() []string { return g.matcher.Members(t.Name) })
	case t.Kind == scan.Pattern:
		return g.set("the pattern "+t.Name, t.Name, func() []string { return g.Match(t.Name) })
	case scan.IsLocalhost(t.Name) && g.byName[t.Name] == nil:
		t.Name = Localhost
	}
	return g.set("the host "+t.Name, t.Name, func() []string { return []string{t.Name} })
}

// among returns the hosts of a set that a play matches.
func (g *Graph) among(s *hostSet, p *play) *hostSet {
	return g.set(fmt.Sprintf("%s in %s", s.label, p.Place), "", func() []string {
		played := lists.Filter(s.members, func(h *host) bool { return slices.Contains(h.plays, p) })
		return lists.Map(played, func(h *host) string { return h.name })
	})
}

// HasImplicitLocalhost reports whether a play is on a localhost that no inventory has.
func (g *Graph) HasImplicitLocalhost() bool { return g.implicit != nil }
