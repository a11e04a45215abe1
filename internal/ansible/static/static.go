// Package static reads Ansible's INI and YAML inventories as Ansible does. It runs
// nothing, and no error of its own quotes the text, which may hold passwords.
//
// A Reader takes any number of files, as the files of one directory share their hosts and groups.
// Each layout has a parser of its own, and both fill in the same groups.
package static

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const ungrouped = "ungrouped"

func errorAt(line int, text string) error { return &yamlfile.Error{Line: line, Err: errors.New(text)} }

// A Reader gathers one inventory from any number of texts. Its zero value is ready to use.
type Reader struct {
	hosts  []*inventory.Host // in the order of their first mention
	groups []*group

	retyped []string // the names of variables
	values  int      // the variables and memberships of all hosts together

	hostByName  map[string]*inventory.Host
	groupByName map[string]*group
}

type group struct {
	inventory.Group
	line  int             // of its first mention
	holds map[member]bool // what Hosts and Children list
	index map[string]int  // of Vars
}

type member struct {
	name    string
	isGroup bool
}

// Parse reads one text.
func Parse(text []byte) (*inventory.Inventory, error) {
	var r Reader
	if err := r.Add(text); err != nil {
		return nil, err
	}
	return r.Inventory(), nil
}

var yamlSection = words.LazyRegexp(`(?m)^\s*"?(hosts|children|vars)"?:(\s|$)`)

// Add reads a text, which is YAML or INI by its content.
func (r *Reader) Add(text []byte) error {
	root, err := yamlfile.Parse(text)
	switch {
	case err == nil && isYAMLInventory(root):
		err = r.addYAML(root)
	case err != nil && yamlSection().Match(text):
		return err
	default:
		err = r.addINI(string(text))
	}
	if err != nil {
		return err
	}
	return r.checkCycles()
}

func (r *Reader) group(name string, line int) *group {
	g := r.groupByName[name]
	if g != nil {
		return g
	}
	if r.groupByName == nil {
		r.groupByName = map[string]*group{}
	}
	g = &group{Group: inventory.Group{Name: name}, line: line, holds: map[member]bool{}, index: map[string]int{}}
	r.groupByName[name] = g
	r.groups = append(r.groups, g)
	return g
}

func (g *group) add(m member) {
	if g.holds[m] {
		return
	}
	g.holds[m] = true
	if m.isGroup {
		g.Children = append(g.Children, m.name)
	} else {
		g.Hosts = append(g.Hosts, m.name)
	}
}

func (g *group) set(name string, value any) {
	i, isSet := g.index[name]
	if !isSet {
		i = len(g.Vars)
		g.index[name] = i
		g.Vars = append(g.Vars, inventory.Field{Key: name})
	}
	g.Vars[i].Value = value
}

// addHosts adds the hosts of a pattern such as web[1:3]:2222 to g.
func (r *Reader) addHosts(g *group, pattern string, vars inventory.Map, line int) error {
	pattern, port := cutPort(pattern)
	names, err := expandRanges(pattern, maxHosts-len(r.hosts))
	if err != nil {
		return errorAt(line, err.Error())
	}
	r.values += len(names) * (1 + len(vars))
	if r.values > maxValues {
		return errorAt(line, errTooManyValues.Error())
	}
	for _, name := range names {
		if name == "" {
			return errorAt(line, "a host has no name")
		}
		h := r.host(name, port)
		for _, f := range vars {
			h.Vars.Set(f.Key, f.Value)
		}
		g.add(member{name: name})
	}
	return nil
}

// host takes the port only at a host's first mention.
func (r *Reader) host(name string, port int64) *inventory.Host {
	h := r.hostByName[name]
	if h != nil {
		return h
	}
	if r.hostByName == nil {
		r.hostByName = map[string]*inventory.Host{}
	}
	h = &inventory.Host{Name: name}
	if port != 0 {
		h.Vars.Set("ansible_port", port)
	}
	r.hostByName[name] = h
	r.hosts = append(r.hosts, h)
	return h
}

func (r *Reader) checkCycles() error {
	cycle := lists.Cycle(r.groups, func(g *group) []*group {
		if g.holds[member{inventory.All, true}] { // which is above every group already
			return []*group{g}
		}
		return lists.Map(g.Children, func(name string) *group { return r.groupByName[name] })
	})
	if cycle != nil {
		return errorAt(cycle[0].line, "this group contains itself through its children"+hint.Next+"remove one of the links")
	}
	return nil
}

// Retyped names the variables that have a date, or a key that is not text. Both become text in JSON.
func (r *Reader) Retyped() []string { return lists.Distinct(r.retyped) }

// Inventory returns what was read. Its hosts are in the order of their first
// mention, and its text is a template wherever Ansible would take it for one.
func (r *Reader) Inventory() *inventory.Inventory {
	inv := &inventory.Inventory{Hosts: r.hosts}
	for _, g := range r.groups {
		listed := g.Group
		switch g.Name {
		case inventory.All: // it holds every host and group anyway
			listed.Hosts, listed.Children = nil, nil
		case ungrouped:
			listed.Hosts = r.ungroupedHosts()
		}
		isImplied := g.Name == inventory.All || g.Name == ungrouped
		if !isImplied || len(g.Vars) > 0 {
			inv.Groups = append(inv.Groups, &listed)
		}
	}
	slices.SortFunc(inv.Groups, func(a, b *inventory.Group) int { return cmp.Compare(a.Name, b.Name) })
	return inv
}

func (r *Reader) ungroupedHosts() []string {
	isGrouped := map[string]bool{}
	for _, g := range r.groups {
		for _, name := range g.Hosts {
			if g.Name != inventory.All && g.Name != ungrouped {
				isGrouped[name] = true
			}
		}
	}
	var names []string
	for _, h := range r.hosts {
		if !isGrouped[h.Name] {
			names = append(names, h.Name)
		}
	}
	return names
}

var telltale = words.LazyRegexp(`(?m)^\s*\[[^\]\s"',{]+\]\s*(#.*)?$|ansible_(ssh_)?host|^\s+"?(hosts|children)"?:`)

// LooksLike reports whether a text has a group or an ansible_host. Almost any text is valid INI, so parsing shows little.
func LooksLike(text []byte) bool { return telltale().Match(text) }

// IsNamedLike reports whether a path speaks of an inventory.
func IsNamedLike(path string) bool {
	path = strings.ToLower(path)
	return strings.Contains(path, "inventor") || strings.Contains(path, "hosts")
}

// IsVaulted reports whether a value is encrypted with ansible-vault.
func IsVaulted(value any) bool {
	return strings.HasPrefix(strings.TrimSpace(jsonvar.Text(value)), "$ANSIBLE_VAULT;")
}
