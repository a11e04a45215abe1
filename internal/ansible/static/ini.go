package static

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var (
	sectionLine = words.LazyRegexp(`^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$`)
	childLine   = words.LazyRegexp(`^([^:\]\s]+)\s*(?:#.*)?$`)
)

type iniReader struct {
	*Reader
	line    int
	current *group
	kind    string // of the section: "", "vars" or "children"
	// undeclared are the groups that only a :vars or a :children section has named so far.
	undeclared map[*group]bool
}

func (r *Reader) addINI(text string) error {
	ini := &iniReader{Reader: r, current: r.group(ungrouped, 1), undeclared: map[*group]bool{}}
	r.group(inventory.All, 1)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		ini.line++
		if err := ini.read(strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	for _, g := range r.groups {
		if ini.undeclared[g] {
			return errorAt(g.line, "it names a group that has no section of hosts or children"+hint.Next+"add one, even if it stays empty")
		}
	}
	return nil
}

func (r *iniReader) read(line string) error {
	switch {
	case line == "" || line[0] == '#' || line[0] == ';':
		return nil
	case sectionLine().MatchString(line):
		found := sectionLine().FindStringSubmatch(line)
		return r.startSection(found[1], found[2])
	case line[0] == '[' && line[len(line)-1] == ']':
		return errorAt(r.line, "a section's name cannot be empty or contain a space")
	case r.kind == "vars":
		return r.readVariable(line)
	case r.kind == "children":
		return r.readChild(line)
	}
	return r.readHost(line)
}

func (r *iniReader) startSection(name, kind string) error {
	r.kind = kind
	switch kind {
	case "vars":
		r.current = r.mention(name)
	case "", "hosts", "children":
		r.current = r.group(name, r.line)
		delete(r.undeclared, r.current)
	default:
		return errorAt(r.line, "a section's name may end only in :vars or :children")
	}
	return nil
}

func (r *iniReader) mention(name string) *group {
	isNew := r.groupByName[name] == nil
	g := r.group(name, r.line)
	if isNew {
		r.undeclared[g] = true
	}
	return g
}

func (r *iniReader) readVariable(line string) error {
	name, value, isPair := strings.Cut(line, "=")
	if !isPair {
		return errorAt(r.line, "expected NAME=VALUE in a :vars section")
	}
	name = strings.TrimSpace(name)
	r.current.set(name, r.parseValue(name, strings.TrimSpace(value)))
	return nil
}

func (r *iniReader) readChild(line string) error {
	found := childLine().FindStringSubmatch(line)
	if found == nil {
		return errorAt(r.line, "expected one group's name in a :children section")
	}
	r.current.add(member{r.mention(found[1]).Name, true})
	return nil
}

func (r *iniReader) readHost(line string) error {
	words, isClosed := shell.SplitLine(line)
	if !isClosed {
		return errorAt(r.line, "a quote is not closed")
	}
	pattern, port := cutPort(words[0])
	isYAMLKey := port == 0 && strings.HasSuffix(pattern, ":")
	if pattern == "---" || isYAMLKey {
		return errorAt(r.line, "this is neither a host of an INI inventory nor part of a YAML one, whose groups have hosts, children and vars")
	}
	var vars inventory.Map
	for _, word := range words[1:] {
		name, value, isPair := strings.Cut(word, "=")
		if !isPair {
			return errorAt(r.line, "expected NAME=VALUE after the host's name"+hint.Next+"put a value with spaces in quotes")
		}
		vars.Set(name, r.parseValue(name, value))
	}
	return r.addHosts(r.current, words[0], vars, r.line)
}
