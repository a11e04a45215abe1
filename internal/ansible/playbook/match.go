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
	subscriptPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([^~].*)\[(-?\d+)(?:[:-]\d*)?\]$`) })
)

// Miss is a play with no hosts.
type Miss struct {
	Play
	Unknown []string // the plain names in its pattern that are neither a host nor a group with hosts
}

// Misses returns the plays that match no host of inv. It gives the benefit of
// the doubt to a pattern that depends on variables, or on what a play creates.
func (b *Book) Misses(inv *inventory.Inventory) []Miss {
	m := matcher{inv, inventory.NewView(inv, inventory.Surroundings{})}
	var misses []Miss
	for _, play := range b.Plays {
		terms := split(play.Pattern)
		if inventory.LooksLikeTemplate(play.Pattern) || slices.ContainsFunc(terms, b.mayBeMade) || m.any(terms) {
			continue
		}
		miss := Miss{Play: play}
		for _, term := range terms {
			name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
			if name != "" && !strings.ContainsAny(name, "!~*?") && len(m.hosts(name)) == 0 && name != inventory.All && !address.IsIP(name) {
				miss.Unknown = append(miss.Unknown, name)
			}
		}
		misses = append(misses, miss)
	}
	return misses
}

func (b *Book) mayBeMade(term string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
	return slices.ContainsFunc(b.madeAtRunTime, func(glob string) bool { ok, _ := path.Match(glob, name); return ok })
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

type matcher struct {
	inv  *inventory.Inventory
	view *inventory.View
}

// any applies unions first, then intersections and exclusions, as Ansible does.
func (m matcher) any(terms []string) bool {
	plain := slices.DeleteFunc(slices.Clone(terms), func(t string) bool { return t[0] == '&' || t[0] == '!' })
	if len(plain) == 0 && len(terms) > 0 {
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
	if term == "localhost" || term == "127.0.0.1" || term == "::1" {
		return []string{term} // always there
	}
	from := 0
	if subscript := subscriptPattern().FindStringSubmatch(term); subscript != nil {
		term = subscript[1]
		from, _ = strconv.Atoi(subscript[2])
	}
	matches := func(name string) bool { ok, _ := path.Match(term, name); return ok || name == term }
	if source, isRegex := strings.CutPrefix(term, "~"); isRegex {
		re, err := regexp.Compile("^(?:" + source + ")")
		matches = func(name string) bool { return err != nil || re.MatchString(name) }
	}
	var hosts []string
	for _, h := range m.inv.Hosts {
		if term == inventory.All || matches(h.Name) || term == "ungrouped" && len(m.view.Groups(h.Name)) == 1 {
			hosts = append(hosts, h.Name)
		}
	}
	for _, g := range m.inv.Groups {
		if g.Name != inventory.All && matches(g.Name) {
			hosts = append(hosts, m.view.Members(g.Name)...)
		}
	}
	return hosts[min(max(from, 0), len(hosts)):]
}
