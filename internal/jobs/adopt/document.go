package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// layout is the config's paragraphs, each with its keys.
var layout = [][]string{
	{"include_stopped", "require_tags", "filter"},
	{"address", "bastion"},
	{"hostnames", "rename"},
	{"auto_groups", "members", "children"},
	{"vars", "state_vars", "compose"},
	{"group_vars"},
	{"host_vars"},
}

const lineWidth = 100

// A document is the config while it is written.
type document struct {
	head     string
	sections map[string]*section
}

// A section is one key: a value, or else a map with an entry on each line.
type section struct {
	comment string
	value   any
	entries []entry
}

type entry struct {
	key     string
	value   any
	comment string
}

func newDocument(head string) *document {
	return &document{head: head, sections: map[string]*section{}}
}

// isGiven reports whether the user has set a key.
func (d *document) isGiven(key string) bool { return strings.Contains(d.head, "\n"+key+":") }

func (d *document) section(key string) *section {
	if d.sections[key] == nil {
		d.sections[key] = &section{}
	}
	return d.sections[key]
}

func (d *document) set(key string, value any, comment string) {
	d.sections[key] = &section{comment: comment, value: value}
}

func (d *document) add(key string, e entry) {
	s := d.section(key)
	s.entries = append(s.entries, e)
}

func (d *document) remove(key string) { delete(d.sections, key) }

func (d *document) String() string {
	var b strings.Builder
	b.WriteString(d.head)
	for _, keys := range layout {
		gap := "\n"
		for _, key := range keys {
			s := d.sections[key]
			if s == nil || s.value == nil && len(s.entries) == 0 || d.isGiven(key) {
				continue
			}
			b.WriteString(gap)
			gap = ""
			s.write(&b, key)
		}
	}
	return b.String()
}

func (s *section) write(b *strings.Builder, key string) {
	if s.comment != "" {
		b.WriteString("# " + oneLine(s.comment) + "\n")
	}
	if s.value != nil {
		writeEntry(b, "", entry{key: key, value: s.value})
		return
	}
	b.WriteString(key + ":\n")
	for _, e := range s.entries {
		writeEntry(b, "  ", e)
	}
}

// writeEntry keeps a value on its line if it fits.
func writeEntry(b *strings.Builder, indent string, e entry) {
	start := indent + yamlfile.FlowText(e.key) + ":"
	end := "\n"
	if e.comment != "" {
		end = "  # " + oneLine(e.comment) + "\n"
	}
	flow := yamlfile.Flow(e.value)
	fields, _ := e.value.(inventory.Map)
	items, _ := e.value.([]any)
	if len(start)+len(flow) < lineWidth || len(fields)+len(items) == 0 {
		b.WriteString(start + " " + flow + end)
		return
	}
	b.WriteString(start + end)
	for _, f := range fields {
		writeEntry(b, indent+"  ", entry{key: f.Key, value: f.Value})
	}
	for _, item := range items {
		b.WriteString(indent + "  - " + yamlfile.Flow(item) + "\n")
	}
}

// oneLine keeps a name from the old inventory from ending a comment.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func those[T any](items []T, holds func(T) bool) []T {
	var found []T
	for _, item := range items {
		if holds(item) {
			found = append(found, item)
		}
	}
	return found
}
