package config

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const lineWidth = 100

// A Document is a config while it is written.
type Document struct {
	// Paragraphs, if set, orders the keys that are not pinned. Otherwise they stand in the order in which they were set.
	Paragraphs [][]string
	// Trailer ends the text. It is comments only.
	Trailer string

	isScript bool
	keys     []string
	sections map[string]*section
}

// A section is one key: a value, or else a map with an entry on each line.
type section struct {
	comments []string
	value    any
	entries  []Entry
	isPinned bool
}

// An Entry is one line of a map.
type Entry struct {
	Key     string
	Value   any
	Comment string
}

// NewDocument starts a config that Ansible runs as a script, or else loads through the plugin.
func NewDocument(isScript bool) *Document {
	d := &Document{isScript: isScript, sections: map[string]*section{}}
	if isScript {
		d.Set("plugin", ExecutableName, "")
	} else {
		d.Set("plugin", PluginName, "")
	}
	d.Pin()
	return d
}

// Pin makes the keys so far the user's own: they come first, and nothing changes them.
func (d *Document) Pin() {
	for _, s := range d.sections {
		s.isPinned = true
	}
}

// IsPinned reports whether the user has set a key.
func (d *Document) IsPinned(key string) bool { return d.Has(key) && d.sections[key].isPinned }

// Has reports whether a key has a value or an entry.
func (d *Document) Has(key string) bool {
	s := d.sections[key]
	return s != nil && (s.value != nil || len(s.entries) > 0)
}

// section returns the section to change. A pinned one gets a mock server that is never written.
func (d *Document) section(key string) *section {
	if d.IsPinned(key) {
		return &section{}
	}
	if d.sections[key] == nil {
		d.sections[key] = &section{}
		d.keys = append(d.keys, key)
	}
	return d.sections[key]
}

// Set gives a key a value of an inventory.Map, with a comment that may be empty.
func (d *Document) Set(key string, value any, comment string) {
	*d.section(key) = section{value: value}
	if comment != "" {
		d.Explain(key, comment)
	}
}

// Add adds an entry to a key that holds a map.
func (d *Document) Add(key string, e Entry) {
	s := d.section(key)
	s.entries = append(s.entries, e)
}

// Explain adds lines of comment above a key.
func (d *Document) Explain(key string, comments ...string) {
	s := d.section(key)
	s.comments = append(s.comments, comments...)
}

// Remove leaves a key out.
func (d *Document) Remove(key string) { *d.section(key) = section{} }

// SetFlag sets the key of a flag. rebase is given each path of a file, which the config counts from its own directory.
func (d *Document) SetFlag(o Override, rebase func(path string) string) {
	k := FindKey(o.Key)
	if k == nil { // another tool's flag
		return
	}
	values := slices.Clone(o.Values)
	for i, item := range values {
		isPath := k.Name == "sources" ||
			(k.Name == "backend_config" && !strings.Contains(item, "=")) ||
			(k.Name == "binary" && strings.Contains(item, "/"))
		if isPath {
			values[i] = rebase(item)
		}
	}
	d.Set(k.Name, k.valueOf(values), "")
}

// valueOf returns what a file would have for a flag's values, which Parse has checked.
func (k *Key) valueOf(values []string) any {
	switch field := k.field(&Config{}).(type) {
	case *[]string, *[]source.Spec:
		list := make([]any, len(values))
		for i, item := range values {
			list[i] = inventory.Template(item) // written as it is
		}
		return list
	case *inventory.Map:
		_ = set(field, values)
		return *field
	case *bool, **bool, negated:
		isOn, _ := parseBool(values[len(values)-1])
		return isOn
	}
	return inventory.Template(values[len(values)-1])
}

func (d *Document) String() string {
	var b strings.Builder
	if d.isScript {
		b.WriteString("#!/usr/bin/env " + ExecutableName + "\n")
	}
	for _, key := range d.keys {
		if d.IsPinned(key) || (d.Has(key) && d.Paragraphs == nil) {
			if len(d.sections[key].comments) > 0 {
				b.WriteString("\n")
			}
			d.sections[key].write(&b, key)
		}
	}
	for _, keys := range d.Paragraphs {
		gap := "\n"
		for _, key := range keys {
			if d.Has(key) && !d.IsPinned(key) {
				b.WriteString(gap)
				gap = ""
				d.sections[key].write(&b, key)
			}
		}
	}
	return b.String() + d.Trailer
}

func (s *section) write(b *strings.Builder, key string) {
	for _, comment := range s.comments {
		b.WriteString("# " + oneLine(comment) + "\n")
	}
	if s.value != nil {
		writeEntry(b, "", Entry{Key: key, Value: s.value})
		return
	}
	b.WriteString(key + ":\n")
	for _, e := range s.entries {
		writeEntry(b, "  ", e)
	}
}

// writeEntry keeps a value on its line if it fits. Each source has a line, to make room for the next.
func writeEntry(b *strings.Builder, indent string, e Entry) {
	start := indent + yamlfile.FlowText(e.Key) + ":"
	end := "\n"
	if e.Comment != "" {
		end = "  # " + oneLine(e.Comment) + "\n"
	}
	flow := yamlfile.Flow(e.Value)
	fields, _ := e.Value.(inventory.Map)
	items, _ := e.Value.([]any)
	fits := len(start)+len(flow) < lineWidth && start != "sources:"
	if fits || len(fields)+len(items) == 0 {
		b.WriteString(start + " " + flow + end)
		return
	}
	b.WriteString(start + end)
	for _, f := range fields {
		writeEntry(b, indent+"  ", Entry{Key: f.Key, Value: f.Value})
	}
	for _, item := range items {
		b.WriteString(indent + "  - " + yamlfile.Flow(item) + "\n")
	}
}

// oneLine keeps a name from a state or an old inventory from ending a comment.
func oneLine(text string) string { return words.Line(strings.Join(strings.Fields(text), " ")) }
