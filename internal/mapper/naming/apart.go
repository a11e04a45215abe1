package naming

import (
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
)

// TellApart gives suffixes to the candidates that share a name. Machines that
// were left out take part, so that stopping one does not rename another.
func TellApart(d *draft.Draft) {
	first := make(map[string]*draft.Host, len(d.Candidates))
	sharing := map[string][]*draft.Host{}
	for _, h := range d.Candidates {
		h.BareName = h.Name
		switch {
		case first[h.Name] == nil:
			first[h.Name] = h
			if h.Origin.IsMember() && h.Name == h.Origin.SharedName { // it keeps its suffix when its pool shrinks to one
				sharing[h.Name] = []*draft.Host{h}
			}
		case sharing[h.Name] == nil:
			sharing[h.Name] = []*draft.Host{first[h.Name], h}
		default:
			sharing[h.Name] = append(sharing[h.Name], h)
		}
	}
	r := &registry{draft: d}
	for _, name := range slices.Sorted(maps.Keys(sharing)) {
		r.tellApart(name, sharing[name])
	}
}

// A suffix is one thing that can tell hosts apart.
type suffix struct {
	what         string
	of           func(*draft.Host) string
	expression   string // for hostnames, where one gives the suffixed name
	isLastResort bool   // only for hosts that differ in nothing else
}

var suffixes = []suffix{
	{what: "instance key", of: func(h *draft.Host) string { return h.Origin.Key() }},
	{what: "resource", of: func(h *draft.Host) string { return h.Origin.Block() }},
	{what: "module", of: modulePath},
	{what: "workspace", of: func(h *draft.Host) string { return h.Origin.Source.Workspace }, expression: "inventory_hostname ~ '-' ~ tf.workspace"},
	{what: "source", of: func(h *draft.Host) string { return h.Origin.Source.Label }},
	{what: "group", of: func(h *draft.Host) string { return h.Origin.Group }, isLastResort: true},
	{what: "port", of: func(h *draft.Host) string { return h.Written.Text("ansible_port") }, isLastResort: true},
}

func modulePath(h *draft.Host) string {
	var parts []string
	for _, step := range h.Origin.Modules() {
		parts = append(parts, step.Name, step.Key)
	}
	return draft.JoinParts(parts, "-")
}

func isPinned(h *draft.Host) bool { return h.Naming >= draft.NamePinned }

func (r *registry) tellApart(name string, hosts []*draft.Host) {
	columns, what := r.chooseSuffixes(name, hosts)
	if !slices.ContainsFunc(hosts, isPinned) {
		delete(r.names(), name)
	}
	why := "others share its name, so it has " + what + " as a suffix"
	for i, h := range hosts {
		if isPinned(h) {
			continue
		}
		parts := []string{name}
		for _, column := range columns {
			parts = append(parts, column[i])
		}
		r.rename(h, draft.JoinParts(parts, "-"), why)
	}
}

// chooseSuffixes returns the first suffix that tells all the hosts apart, or else
// every one that differs. Each is a column, with a value for each host.
func (r *registry) chooseSuffixes(name string, hosts []*draft.Host) (columns [][]string, what string) {
	for _, s := range suffixes {
		if s.isLastResort && len(columns) > 0 {
			break
		}
		column := make([]string, len(hosts))
		distinct := make(map[string]bool, len(hosts))
		allUsable := true
		for i, h := range hosts {
			column[i] = draft.SafeSuffix(s.of(h))
			distinct[column[i]] = true
			allUsable = allUsable && column[i] != "" && r.isFree(name+"-"+column[i])
		}
		if allUsable && len(distinct) == len(hosts) {
			return [][]string{column}, "its " + s.what
		}
		if len(distinct) > 1 {
			columns = append(columns, column)
		}
	}
	return columns, "every part that differs"
}
