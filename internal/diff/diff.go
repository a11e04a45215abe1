// Package diff compares two inventories as Ansible would see them.
//
// An Input is one side: a state, a plan, a saved or a static inventory, or a workspace. States are the
// present ones, of which a plan or an older copy replaces just one, so that the hosts of the other states
// do not seem to come and go. Compare pairs hosts by their machines first and by their names second, and gives a Report.
//
// Job is the command. check and run use the rest, so that all three mean the same by a change.
package diff

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// The kinds of change to a host.
const (
	Added    = "added"
	Removed  = "removed"
	Renamed  = "renamed"
	Replaced = "replaced"
	Changed  = "changed"
)

// Kinds lists them.
var Kinds = []string{Added, Removed, Renamed, Replaced, Changed}

// Report is every difference. Its JSON is a public layout.
type Report struct {
	Hosts      []Host      `json:"hosts"`
	FirstHosts []FirstHost `json:"first_hosts"`
	// Unknown names the outputs of a plan that may hold hosts once it is applied.
	Unknown []string `json:"unknown_outputs,omitempty"`
}

// Host is what happened to one host.
type Host struct {
	Name      string     `json:"name"`
	Change    string     `json:"change"`
	OldName   string     `json:"old_name,omitempty"`
	Address   string     `json:"address,omitempty"`
	Joined    []string   `json:"joined,omitempty"`
	Left      []string   `json:"left,omitempty"`
	Variables []Variable `json:"variables,omitempty"`

	isReplaced bool // even if it is renamed too
}

// Variable is a changed variable, or a changed entry of one. A side that lacks it is absent.
type Variable struct {
	Name string          `json:"name"`
	Old  json.RawMessage `json:"old,omitempty"`
	New  json.RawMessage `json:"new,omitempty"`
}

// FirstHost is a group whose first host is another machine now. Plays that use run_once or groups.NAME[0] care.
type FirstHost struct {
	Group string `json:"group"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// Empty reports whether nothing differs.
func (r *Report) Empty() bool { return len(r.Hosts)+len(r.FirstHosts) == 0 }

// A subject is a host on one side.
type subject struct {
	name, id         string
	uid, disk, image string // they show what the id does not; any may be empty
	role             [2]string
	address          string
	groups           []string
	partner          *subject

	host     *inventory.Host
	view     *inventory.View
	heritage string     // names its groups that have variables, in order
	marks    [][]string // its own sensitive paths and its groups'
}

func subjects(inv *inventory.Inventory, view *inventory.View, roles Roles) []*subject {
	list := make([]*subject, len(inv.Hosts))
	for i, h := range inv.Hosts {
		vars := view.Pick(h, "ansible_host", "tf")
		s := &subject{name: h.Name, address: vars.Text("ansible_host"), host: h, view: view, marks: slices.Clip(h.Sensitive)}
		s.role = roles[h.Name]
		tf := jsonvar.Member[inventory.Map](vars, "tf")
		if tf.Text("id") != "" {
			s.id = tf.Text("type") + " " + tf.Text("id")
		} else if id := h.Vars.Text("id"); id != "" && tf.Text("type") == "" {
			s.id = "record " + id
		}
		s.image = tf.Text(catalog.ImageKey)
		if disk := tf.Text(catalog.BootDiskKey); disk != "" {
			s.disk = tf.Text("type") + " " + disk
		}
		if uid := tf.Text(catalog.InstanceUIDKey); !plan.HasUnknown(uid) { // a plan that only updates a machine may not know it
			s.uid = uid
		}
		for _, g := range view.Groups(h.Name) {
			s.inherit(g)
		}
		slices.Sort(s.groups)
		list[i] = s
	}
	return list
}

func (s *subject) inherit(g *inventory.Group) {
	if g.Name != inventory.All {
		s.groups = append(s.groups, g.Name)
	}
	if len(g.Vars) > 0 {
		s.heritage += strconv.Quote(g.Name)
		s.marks = append(s.marks, g.Sensitive...)
	}
}

// shownAddress hides an address that either side marks.
func (s *subject) shownAddress(hidden secrets) string {
	marks := slices.Concat(s.marks, hidden.paths)
	if s.partner != nil {
		marks = append(marks, s.partner.marks...)
	}
	if s.address != "" && secret.Touches(marks, []string{"ansible_host"}) {
		return hiddenText
	}
	return s.address
}

// pair joins the hosts that have the same key, where only one on each side has it.
func pair(before, after []*subject, key func(*subject) string) {
	index := func(side []*subject) map[string][]*subject {
		byKey := map[string][]*subject{}
		for _, s := range side {
			if s.partner == nil && key(s) != "" {
				byKey[key(s)] = append(byKey[key(s)], s)
			}
		}
		return byKey
	}
	news := index(after)
	for k, olds := range index(before) {
		if len(olds) == 1 && len(news[k]) == 1 {
			olds[0].partner, news[k][0].partner = news[k][0], olds[0]
		}
	}
}

// Roles gives each host of an environment the keys by which to find its counterpart in another, best first.
type Roles map[string][2]string

// Compare pairs hosts by their machines' boot disks and ids, and then by name.
func Compare(before, after *inventory.Inventory) *Report {
	return compare(before, after, [2]Roles{}, secretsOf(nil))
}

// compare is Compare, and then pairs the hosts that are left by their roles on each side.
func compare(before, after *inventory.Inventory, roles [2]Roles, hidden secrets) *Report {
	oldView, newView := inventory.NewView(before, inventory.Surroundings{}), inventory.NewView(after, inventory.Surroundings{})
	olds, news := subjects(before, oldView, roles[0]), subjects(after, newView, roles[1])
	pair(olds, news, func(s *subject) string { return s.disk })
	pair(olds, news, func(s *subject) string { return s.id })
	pair(olds, news, func(s *subject) string { return s.name })
	pair(olds, news, func(s *subject) string { return s.role[0] })
	pair(olds, news, func(s *subject) string { return s.role[1] })

	r := &Report{Hosts: []Host{}, FirstHosts: []FirstHost{}}
	nowCalled := map[string]string{}
	for _, old := range olds {
		if old.partner == nil {
			r.Hosts = append(r.Hosts, Host{Name: old.name, Change: Removed, Address: old.shownAddress(hidden)})
		} else {
			nowCalled[old.name] = old.partner.name
		}
	}
	values := newComparer(hidden)
	for _, s := range news {
		h := s.change(values)
		if h.Change != "" {
			r.Hosts = append(r.Hosts, h)
		}
	}
	slices.SortStableFunc(r.Hosts, func(a, b Host) int { return lists.CompareNaturally(a.Name, b.Name) })
	for _, g := range after.Groups {
		was, is := oldView.Members(g.Name), newView.Members(g.Name)
		if g.Name != inventory.All && len(was) > 0 && len(is) > 0 && nowCalled[was[0]] != is[0] {
			r.FirstHosts = append(r.FirstHosts, FirstHost{g.Name, was[0], is[0]})
		}
	}
	return r
}

func (s *subject) change(values *comparer) Host {
	h, old := Host{Name: s.name, Address: s.shownAddress(values.secrets)}, s.partner
	if old == nil {
		h.Change, h.Joined = Added, s.groups
		return h
	}
	h.Joined = lists.Without(s.groups, old.groups)
	h.Left = lists.Without(old.groups, s.groups)
	h.isReplaced = s.replaces(old)
	var hidden []json.RawMessage
	h.Variables, hidden = values.variables(old, s)
	hideGroups(h.Joined, hidden)
	hideGroups(h.Left, hidden)
	switch {
	case old.name != s.name:
		h.Change, h.OldName = Renamed, old.name
	case h.isReplaced:
		h.Change = Replaced
	case h.differs():
		h.Change = Changed
	}
	return h
}

// replaces reports whether a host is another system than it was. A side may lack any of the marks.
func (s *subject) replaces(old *subject) bool {
	differ := func(a, b string) bool { return a != b && a != "" && b != "" }
	if s.disk != "" && old.disk != "" {
		return s.disk != old.disk
	}
	return differ(s.id, old.id) || differ(s.uid, old.uid) || differ(s.image, old.image)
}

func (h *Host) differs() bool { return len(h.Joined)+len(h.Left)+len(h.Variables) > 0 }

// Mark records that hosts are removed or replaced, whatever their ids say. fates has them by their old names.
func (r *Report) Mark(fates map[string]string) {
	unlisted := maps.Clone(fates)
	for i, h := range r.Hosts {
		name := cmp.Or(h.OldName, h.Name)
		switch fate := fates[name]; {
		case fate == "" || h.Change == Added || h.Change == Removed:
		case fate == Removed:
			r.Hosts[i] = Host{Name: name, Change: Removed, Address: h.Address}
		default:
			r.Hosts[i].Change = fate
		}
		delete(unlisted, name)
	}
	for name, fate := range unlisted {
		r.Hosts = append(r.Hosts, Host{Name: name, Change: fate})
	}
	slices.SortStableFunc(r.Hosts, func(a, b Host) int { return lists.CompareNaturally(a.Name, b.Name) })
}

// Only keeps the hosts with these kinds of change, or all if none is given.
func (r *Report) Only(kinds []string) {
	if len(kinds) == 0 {
		return
	}
	r.Hosts = slices.DeleteFunc(r.Hosts, func(h Host) bool { return !slices.Contains(kinds, h.Change) })
	if !slices.Contains(kinds, Changed) {
		r.FirstHosts = r.FirstHosts[:0]
	}
}

// markUnknownAddresses is for a plan's report: a machine that does not exist
// yet has no address to show, and its name must not pass for one.
func (r *Report) markUnknownAddresses() {
	for i := range r.Hosts {
		h := &r.Hosts[i]
		if (h.Change == Added || h.Change == Replaced) && h.Address == h.Name {
			h.Address = plan.UnknownText
			for j := range h.Variables {
				if h.Variables[j].Name == "ansible_host" {
					h.Variables[j].New = json.RawMessage(`"` + plan.UnknownText + `"`)
				}
			}
		}
	}
}
