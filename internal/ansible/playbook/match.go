package playbook

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var (
	termPattern      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[^\s:\[\]]|\[[^\]]*\])+`) })
	subscriptPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^~].*)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$`) })
)

// Miss is a play with no hosts.
type Miss struct {
	Play
	Unknown []string // the plain names in its pattern that are neither a host nor a group with hosts
}

// Misses returns the plays that match no host of inv, other than those on groups that are meant to be
// empty. It gives the benefit of the doubt to a pattern that depends on variables, or on what a play creates.
func (b *Book) Misses(inv *inventory.Inventory, meantEmpty ...string) []Miss {
	m := newMatcher(b.withUnions(inv))
	isMeantEmpty := map[string]bool{}
	for _, name := range meantEmpty {
		isMeantEmpty[name] = len(m.hosts(name)) == 0
	}
	var misses []Miss
	for _, play := range b.Plays {
		terms := split(play.Pattern)
		if inventory.LooksLikeTemplate(play.Pattern) || slices.ContainsFunc(terms, b.mayBeMade) || m.any(terms) {
			continue
		}
		miss := Miss{Play: play}
		isExcused := false
		for _, term := range terms {
			name := bareName(term)
			isPlain := name != "" && !strings.ContainsAny(name, "!~*?") && name != inventory.All && !address.IsIP(name)
			switch {
			case isMeantEmpty[name]:
				isExcused = true
			case isPlain && len(m.hosts(name)) == 0:
				miss.Unknown = append(miss.Unknown, name)
			}
		}
		if !isExcused || len(miss.Unknown) > 0 {
			misses = append(misses, miss)
		}
	}
	return misses
}

// Unknown returns the names that the misses lack, each once.
func Unknown(misses []Miss) []string {
	var names []string
	for _, miss := range misses {
		names = append(names, miss.Unknown...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func bareName(term string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
	return name
}

func (b *Book) mayBeMade(term string) bool {
	name := bareName(term)
	for end := range len(name) + 1 {
		if b.madeAtRunTime[name[:end]+"*"] {
			return true
		}
	}
	return name != "" && b.madeAtRunTime[name]
}

// split divides a pattern at its commas, and at colons that are in no address or subscript.
func split(pattern string) []string {
	var terms []string
	for part := range strings.SplitSeq(pattern, ",") {
		if part = strings.TrimSpace(part); address.IsIP(part) {
			terms = append(terms, part)
		} else {
			terms = append(terms, termPattern().FindAllString(part, -1)...)
		}
	}
	return terms
}

// A matcher remembers its answers, as many plays ask the same.
type matcher struct {
	inv     *inventory.Inventory
	view    *inventory.View
	isHost  map[string]bool
	matched map[string][]string
}

func newMatcher(inv *inventory.Inventory) matcher {
	m := matcher{inv, inventory.NewView(inv, inventory.Surroundings{}), map[string]bool{}, map[string][]string{}}
	for _, h := range inv.Hosts {
		m.isHost[h.Name] = true
	}
	return m
}

// any applies unions first, then intersections and exclusions, as Ansible does.
func (m matcher) any(terms []string) bool {
	plain := slices.DeleteFunc(slices.Clone(terms), func(t string) bool { return t[0] == '&' || t[0] == '!' })
	if len(plain) == len(terms) {
		return slices.ContainsFunc(plain, func(term string) bool { return len(m.hosts(term)) > 0 })
	}
	if len(plain) == 0 {
		plain = []string{inventory.All}
	}
	chosen := map[string]bool{}
	for _, term := range plain {
		for _, host := range m.hosts(term) {
			chosen[host] = true
		}
	}
	for _, term := range terms {
		if term[0] == '&' || term[0] == '!' {
			named := map[string]bool{}
			for _, host := range m.hosts(term[1:]) {
				named[host] = true
			}
			maps.DeleteFunc(chosen, func(host string, _ bool) bool { return named[host] == (term[0] == '!') })
		}
	}
	return len(chosen) > 0
}

func (m matcher) hosts(term string) []string {
	subscript := subscriptPattern().FindStringSubmatch(term)
	if subscript == nil {
		return m.named(term)
	}
	hosts := m.named(subscript[1])
	from, _ := strconv.Atoi(subscript[2] + subscript[3])
	last, err := strconv.Atoi(subscript[4])
	switch {
	case from < 0:
		from += len(hosts)
		last = from
	case subscript[2] != "":
		last = from
	case err != nil:
		last = len(hosts)
	}
	if from < 0 || from >= len(hosts) || last < from {
		return nil
	}
	return hosts[from : min(last, len(hosts)-1)+1]
}

func (m matcher) named(term string) []string {
	hosts, isKnown := m.matched[term]
	if !isKnown {
		hosts = m.lookUp(term)
		m.matched[term] = hosts
	}
	return hosts
}

func (m matcher) lookUp(term string) []string {
	isImplicit := term == "localhost" || term == "127.0.0.1" || term == "::1"
	switch {
	case m.isHost[term] || isImplicit:
		return []string{term}
	case term == inventory.All:
		return m.hostsWhere(func(string) bool { return true })
	case term == "ungrouped":
		return m.hostsWhere(func(name string) bool { return len(m.view.Groups(name)) == 1 })
	case !strings.ContainsAny(term, "~*?["):
		return m.view.Members(term)
	}
	matches := compile(term)
	hosts := m.hostsWhere(matches)
	for _, g := range m.inv.Groups {
		if g.Name != inventory.All && matches(g.Name) {
			hosts = append(hosts, m.view.Members(g.Name)...)
		}
	}
	return hosts
}

func (m matcher) hostsWhere(matches func(string) bool) []string {
	var hosts []string
	for _, h := range m.inv.Hosts {
		if matches(h.Name) {
			hosts = append(hosts, h.Name)
		}
	}
	return hosts
}

// In Python's globs, [!a] is the negation, and ^ and \ are plain characters.
var fromPython = strings.NewReplacer("[!", "[^", "[^", `[\^`, `\`, `\\`)

func compile(term string) func(name string) bool {
	if source, isRegex := strings.CutPrefix(term, "~"); isRegex {
		re, err := regexp.Compile("^(?:" + source + ")")
		return func(name string) bool { return err != nil || re.MatchString(name) }
	}
	glob := fromPython.Replace(term)
	return func(name string) bool {
		matches, _ := path.Match(glob, name) // a broken glob matches nothing
		return matches
	}
}
