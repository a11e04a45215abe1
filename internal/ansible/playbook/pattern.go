package playbook

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var (
	termPattern      = words.LazyRegexp(`(?:[^\s:\[\]]|\[[^\]]*\])+`)
	subscriptPattern = words.LazyRegexp(`^([^~].*)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$`)
)

// Terms divides a host pattern as Ansible does: at its commas, or else at its colons, unless it is one address.
func Terms(pattern string) []string {
	if !strings.Contains(pattern, ",") && !static.IsEndpoint(pattern) {
		return termPattern().FindAllString(pattern, -1)
	}
	var terms []string
	for term := range strings.SplitSeq(pattern, ",") {
		if term = strings.TrimSpace(term); term != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

// A Matcher finds the hosts of patterns. It remembers its answers, as many plays ask the same.
type Matcher struct {
	view   *inventory.View
	names  []string // of the hosts; the last is Ansible's implicit localhost
	places map[string]int
	hosts  *fnmatch.Index[string]
	groups *fnmatch.Index[string]

	lists map[string][]string
	sets  map[string]*big.Int // a bit for each of names
}

// NewMatcher returns a matcher for the hosts of inv.
func NewMatcher(inv *inventory.Inventory) *Matcher {
	m := &Matcher{
		view:   inventory.NewView(inv, inventory.Surroundings{}),
		places: map[string]int{},
		lists:  map[string][]string{},
		sets:   map[string]*big.Int{},
	}
	for place, h := range inv.Hosts {
		m.names = append(m.names, h.Name)
		m.places[h.Name] = place
	}
	groups := []string{inventory.All, ungrouped}
	for _, g := range inv.Groups {
		if g.Name != inventory.All && g.Name != ungrouped {
			groups = append(groups, g.Name)
		}
	}
	itself := func(name string) []string { return []string{name} }
	m.hosts = fnmatch.NewIndex(m.names, itself)
	m.groups = fnmatch.NewIndex(groups, itself)
	m.names = append(slices.Clone(m.names), localhost)
	return m
}

const (
	ungrouped = "ungrouped"
	localhost = "localhost"
)

// Hosts returns the hosts that any of the patterns selects, in the inventory's order.
func (m *Matcher) Hosts(patterns ...[]string) []string {
	selected := new(big.Int)
	for _, terms := range patterns {
		selected.Or(selected, m.selection(terms))
	}
	var hosts []string
	for place, name := range m.names {
		if selected.Bit(place) == 1 {
			hosts = append(hosts, name)
		}
	}
	return hosts
}

// First returns the host on which a play with this pattern starts, or "".
func (m *Matcher) First(terms []string) string {
	selected := m.selection(terms)
	for _, term := range unionsIn(terms) {
		hosts := []string{term}
		if _, isHost := m.places[term]; !isHost {
			hosts = m.subscripted(term)
		}
		for _, host := range hosts {
			if selected.Bit(m.place(host)) == 1 {
				return m.names[m.place(host)]
			}
		}
	}
	return ""
}

// Any reports whether a pattern selects a host.
func (m *Matcher) Any(terms ...string) bool { return m.selection(terms).Sign() != 0 }

func unionsIn(terms []string) []string {
	unions := lists.Filter(terms, func(term string) bool { return term[0] != '&' && term[0] != '!' })
	if len(unions) == 0 {
		return []string{inventory.All}
	}
	return unions
}

// place takes a host that is not listed for the implicit localhost.
func (m *Matcher) place(host string) int {
	if place, isListed := m.places[host]; isListed {
		return place
	}
	return len(m.names) - 1
}

// selection applies unions first, then intersections and exclusions.
func (m *Matcher) selection(terms []string) *big.Int {
	selected := new(big.Int)
	for _, term := range unionsIn(terms) {
		if place, isHost := m.places[term]; isHost { // a host comes before a group of its name
			selected.SetBit(selected, place, 1)
			continue
		}
		selected.Or(selected, m.set(term))
	}
	for _, term := range terms {
		switch term[0] {
		case '&':
			selected.And(selected, m.set(term[1:]))
		case '!':
			selected.AndNot(selected, m.set(term[1:]))
		}
	}
	return selected
}

func (m *Matcher) set(term string) *big.Int {
	set := m.sets[term]
	if set != nil {
		return set
	}
	set = new(big.Int)
	for _, host := range m.subscripted(term) {
		set.SetBit(set, m.place(host), 1)
	}
	m.sets[term] = set
	return set
}

// subscripted returns the hosts of a term, which may end in [N] or [FIRST:LAST].
func (m *Matcher) subscripted(term string) []string {
	subscript := subscriptPattern().FindStringSubmatch(term)
	if subscript == nil {
		return m.list(term)
	}
	hosts := m.list(subscript[1])
	first, _ := strconv.Atoi(subscript[2] + subscript[3])
	if first < 0 {
		first += len(hosts)
	}
	last, err := strconv.Atoi(subscript[4])
	switch {
	case subscript[2] != "" || (err == nil && last == 0):
		last = first
	case err != nil:
		last = len(hosts)
	}
	if first < 0 || first >= len(hosts) || last < first {
		return nil
	}
	return hosts[first : min(last, len(hosts)-1)+1]
}

func (m *Matcher) list(name string) []string {
	hosts, isKnown := m.lists[name]
	if isKnown {
		return hosts
	}
	groups := matching(m.groups, name)
	for _, group := range groups {
		hosts = append(hosts, m.Members(group)...)
	}
	if len(groups) == 0 || strings.ContainsAny(name, "~.?*[") {
		hosts = append(hosts, matching(m.hosts, name)...)
	}
	if len(hosts) == 0 && (name == localhost || name == "127.0.0.1" || name == "::1") {
		hosts = []string{name}
	}
	m.lists[name] = hosts
	return hosts
}

// Members returns the hosts of a group, in the order of groups[NAME].
func (m *Matcher) Members(group string) []string {
	all := m.names[:len(m.names)-1]
	switch group {
	case inventory.All:
		return all
	case ungrouped:
		isGrouped := func(host string) bool {
			return slices.ContainsFunc(m.view.Groups(host), func(g *inventory.Group) bool { return g.Name != inventory.All && g.Name != ungrouped })
		}
		return slices.DeleteFunc(slices.Clone(all), isGrouped)
	}
	return m.view.Members(group)
}

// In Python's globs, ^ and \ are plain characters.
var fromPython = strings.NewReplacer("[^", `[\^`, `\`, `\\`)

// matching returns the names that fit a glob, or a regular expression after a ~.
func matching(names *fnmatch.Index[string], pattern string) []string {
	source, isRegexp := strings.CutPrefix(pattern, "~")
	if !isRegexp {
		return names.Match(fromPython.Replace(pattern))
	}
	re, err := regexp.Compile("^(?:" + source + ")")
	if err != nil { // Python has forms that Go lacks
		return names.Match("*")
	}
	return lists.Filter(names.Match("*"), re.MatchString)
}
