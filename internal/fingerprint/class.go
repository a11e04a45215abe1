package fingerprint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/scan"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A class is the hosts that have the same plays, and the same templates among their variables.
type class struct {
	plays []*play
	vars  []*scan.Uses

	links   *links
	closure []*class
}

// links are how a class depends on other hosts.
type links struct {
	reads    []read
	facts    []*hostSet // of which it reads facts
	needs    []need
	volatile string
}

type read struct {
	hosts *hostSet
	where string
}

// A need is hosts that must be in a run whenever the class is.
type need struct {
	hosts  *hostSet
	reason string
	// A provider gives the class a value, so all that it is configured from counts for the class too.
	isProvider bool
	isGathered bool // it is a fact, so the provider need not be selected
}

func (g *Graph) classOf(plays []*play, vars []*scan.Uses) *class {
	vars = lists.Filter(vars, (*scan.Uses).HasCode)
	var key []byte
	for _, p := range plays {
		key = fmt.Appendf(key, "%p", p)
	}
	for _, v := range vars {
		key = fmt.Appendf(key, "%p", v)
	}
	c := g.classes[string(key)]
	if c == nil {
		c = &class{plays: g.withPlaysOfAddedHosts(plays), vars: vars}
		g.classes[string(key)] = c
	}
	return c
}

// withPlaysOfAddedHosts counts the hosts from add_host as part of the hosts whose play adds them.
func (g *Graph) withPlaysOfAddedHosts(plays []*play) []*play {
	if !slices.ContainsFunc(plays, func(p *play) bool { return p.AddsHosts }) {
		return plays
	}
	mayMatchNewHost := func(term string) bool { return term == inventory.All || strings.ContainsAny(term, "*?~!") }
	return lists.Filter(g.plays, func(p *play) bool {
		return slices.Contains(plays, p) || g.isOpen(p.Pattern) || slices.ContainsFunc(p.Terms, mayMatchNewHost)
	})
}

// linksOf works out a class's links when they are first asked for.
func (g *Graph) linksOf(c *class) *links {
	if c.links != nil {
		return c.links
	}
	c.links = &links{}
	for _, p := range c.plays {
		l := linker{Graph: g, links: c.links, play: p, uses: slices.Concat([]*scan.Uses{p.Uses, g.project.Common}, c.vars)}
		l.linkReads()
		l.linkOwnPlay()
		l.linkOtherPlays()
	}
	return c.links
}

// A linker adds what one play means for a class.
type linker struct {
	*Graph
	*links
	play *play
	uses []*scan.Uses

	words []string // of the uses, once they are needed
}

func (l *linker) allWords() []string {
	if l.words == nil {
		for _, u := range l.uses {
			l.words = append(l.words, u.Words()...)
		}
	}
	return l.words
}

func (l *linker) need(n need) {
	isKnown := slices.ContainsFunc(l.needs, func(other need) bool {
		return other.hosts == n.hosts && other.isProvider == n.isProvider && other.isGathered == n.isGathered
	})
	if !isKnown && len(n.hosts.members) > 0 {
		l.needs = append(l.needs, n)
	}
}

// linkReads follows the play's reads. The variables of a host that is read may read further hosts.
func (l *linker) linkReads() {
	var queue []scan.Read
	for _, u := range l.uses {
		queue = append(queue, u.Reads...)
		l.volatile = cmp.Or(l.volatile, u.Volatile)
	}
	isFollowed := map[scan.Read]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		key := scan.Read{Target: r.Target, Variable: r.Variable}
		if isFollowed[key] {
			continue
		}
		isFollowed[key] = true
		hosts := l.target(r.Target, l.play)
		if !slices.ContainsFunc(l.reads, func(other read) bool { return other.hosts == hosts }) {
			l.reads = append(l.reads, read{hosts, r.Where})
		}
		if l.dynamic.File != "" && (r.Kind != scan.Host || len(hosts.members) == 0) {
			l.volatile = cmp.Or(l.volatile, fmt.Sprintf("reads %s, which %s can change", hosts.label, l.dynamic.File))
		}
		l.linkMakers(r)
		if r.Variable != "" {
			l.linkVariable(hosts, r.Variable)
			queue = append(queue, hosts.uses().reads...)
			l.volatile = cmp.Or(l.volatile, hosts.uses().volatile)
		}
	}
}

// linkMakers needs the hosts whose plays fill a group that is read.
func (l *linker) linkMakers(r scan.Read) {
	var makers []*play
	switch {
	case r.Kind == scan.Host:
		makers = lists.Filter(l.makers, func(p *play) bool { return p.AddsHosts && l.byName[r.Name] == nil })
	case r.Kind == scan.Group && r.Name != inventory.All:
		makers = l.makersOf(r.Name)
	case r.Kind == scan.Group || r.Variable != "":
		makers = lists.Filter(l.makers, func(p *play) bool { return p.AddsHosts })
	case r.Kind != scan.PlayHosts:
		makers = l.makers
	}
	for _, maker := range makers {
		l.need(need{hosts: maker.hosts, reason: "makes a group or a host that " + cmp.Or(r.Where, l.play.Place) + " reads", isProvider: true})
	}
}

// notFact matches the names that start as facts do, and that come from an inventory.
var notFact = words.LazyRegexp(`^ansible_((ssh_)?(host|port|user|pass(word)?|private_key_file)|connection|become.*|python_interpreter` +
	`|(ssh|scp|sftp)_(\w+_)?args|shell_\w+|winrm_\w+|network_os)$`)

func mayBeFact(glob string) bool {
	return !notFact().MatchString(glob) && (scan.NamesOverlap(glob, "ansible_*") || scan.NamesOverlap(glob, "facter_*") || scan.NamesOverlap(glob, "ohai_*"))
}

// linkVariable finds where a variable of other hosts comes from, if not from their inventory: their facts, or their plays.
func (l *linker) linkVariable(hosts *hostSet, variable string) {
	names := []string{variable}
	if variable == "*" { // any word in the text may be the name
		names = lists.Filter(l.allWords(), func(word string) bool { return !strings.Contains(word, "*") })
	}
	names = l.project.Through(names)
	readsFacts := variable == "*" || slices.ContainsFunc(names, mayBeFact)
	if readsFacts && !slices.Contains(l.facts, hosts) {
		l.facts = append(l.facts, hosts)
	}
	if slices.Contains(names, "ansible_local") { // their plays write these facts
		l.need(need{hosts: hosts, isProvider: true, isGathered: true})
	}
	isFromInventory := notFact().MatchString(variable) || variable == "tf" || variable == "group_names" || strings.HasPrefix(variable, "inventory_")
	for _, p := range l.plays {
		name := firstOverlap(p.Sets, names)
		if name == "" && p.SetsFacts && !isFromInventory {
			name = "facts"
		}
		if name != "" {
			l.need(need{hosts: l.among(hosts, p), reason: fmt.Sprintf("sets %s for %s", name, l.play.Place), isProvider: true})
		}
	}
}

func firstOverlap(globs, names []string) string {
	if len(globs) == 0 {
		return ""
	}
	patterns := lists.Filter(globs, func(glob string) bool { return strings.Contains(glob, "*") })
	for _, name := range names {
		candidates := patterns
		if _, isSet := slices.BinarySearch(globs, name); isSet {
			return name
		}
		if strings.Contains(name, "*") {
			candidates = globs
		}
		if slices.ContainsFunc(candidates, func(glob string) bool { return scan.NamesOverlap(glob, name) }) {
			return name
		}
	}
	return ""
}

// linkOwnPlay needs the hosts without which the play would do something else.
func (l *linker) linkOwnPlay() {
	p := l.play
	needsAll := slices.ContainsFunc(l.uses, func(u *scan.Uses) bool { return u.NeedsAll })
	switch {
	case needsAll || (p.RunsOnce && p.first == nil):
		l.need(need{hosts: p.hosts, reason: p.Place + " needs all its hosts"})
		if p.SharesOnce {
			l.need(need{hosts: p.hosts, isProvider: true, isGathered: true})
		}
	case p.RunsOnce:
		first := l.set("the first host of "+p.Place, "", func() []string { return []string{p.first.name} })
		l.need(need{hosts: first, reason: "runs the run_once tasks of " + p.Place, isProvider: p.SharesOnce})
	}
}

// linkOtherPlays needs the hosts whose plays give this one a variable, a file or its hosts.
func (l *linker) linkOtherPlays() {
	for _, other := range l.plays {
		if len(other.Shares) > 0 {
			if name := firstOverlap(other.Shares, l.allWords()); name != "" {
				l.need(need{hosts: other.hosts, reason: fmt.Sprintf("sets %s for %s", name, l.play.Place), isProvider: true})
			}
		}
		written := other.Writes
		if other == l.play {
			written = other.Fetches
		}
		if slices.ContainsFunc(written, l.opens) {
			l.need(need{hosts: other.hosts, reason: "writes a file that " + l.play.Place + " reads", isProvider: true})
		}
		if other.AddsHosts && l.isOpen(l.play.Pattern) {
			l.need(need{hosts: other.hosts, reason: "adds hosts for " + l.play.Place})
		}
	}
}

func (l *linker) opens(written string) bool {
	return slices.ContainsFunc(l.uses, func(u *scan.Uses) bool { return u.MayRead(written) })
}

// hostSetUses is what the hosts of a set have among them.
type hostSetUses struct {
	classes  []*class
	reads    []scan.Read // by their variables
	volatile string
}

func (s *hostSet) uses() *hostSetUses {
	if s.through != nil {
		return s.through
	}
	s.through = &hostSetUses{}
	isKnownClass, isKnownRead := map[*class]bool{}, map[scan.Read]bool{}
	for _, h := range s.members {
		if isKnownClass[h.class] {
			continue
		}
		isKnownClass[h.class] = true
		s.through.classes = append(s.through.classes, h.class)
		for _, v := range h.class.vars {
			s.through.volatile = cmp.Or(s.through.volatile, v.Volatile)
			for _, r := range v.Reads {
				if key := (scan.Read{Target: r.Target, Variable: r.Variable}); !isKnownRead[key] {
					isKnownRead[key] = true
					s.through.reads = append(s.through.reads, r)
				}
			}
		}
	}
	return s.through
}

// closureOf returns a class with the classes of its providers, and of theirs.
func (g *Graph) closureOf(c *class) []*class {
	if c.closure != nil {
		return c.closure
	}
	c.closure = []*class{c}
	isKnown, isFollowed := map[*class]bool{c: true}, map[*hostSet]bool{}
	for i := 0; i < len(c.closure); i++ { // the list grows
		for _, n := range g.linksOf(c.closure[i]).needs {
			if !n.isProvider || isFollowed[n.hosts] {
				continue
			}
			isFollowed[n.hosts] = true
			for _, other := range n.hosts.uses().classes {
				if !isKnown[other] {
					isKnown[other] = true
					c.closure = append(c.closure, other)
				}
			}
		}
	}
	return c.closure
}
