package mapping

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// cleanName makes a host name that Ansible's patterns and ssh take as it is.
func cleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if strings.HasPrefix(name, "-") {
		return "_" + name[1:]
	}
	return name
}

func cleanEntryName(name string) string {
	if strings.Contains(name, ":") && address.IsIP(name) {
		return name
	}
	return cleanName(name)
}

var templateMarks = strings.NewReplacer("{{", "__", "}}", "__", "{%", "__", "%}", "__", "{#", "__", "#}", "__", "#jinja2:", "_jinja2_")

// withoutTemplates disarms a name: older Ansible evaluates those too.
func withoutTemplates(name string) string {
	for inventory.LooksLikeTemplate(name) {
		name = templateMarks.Replace(name)
	}
	return name
}

// nameMachine gives a machine its own name, unless the user wrote another.
func (b *build) nameMachine(h *host) {
	if h.machine == nil || h.written {
		return
	}
	from := h.facts.NameFrom
	if h.name == "" {
		h.name, from = dottedAddress(h), "its Terraform address, as it has no name"
	}
	h.name = cleanName(h.name)
	b.note(h, AboutName, "", from)
}

// dottedAddress is a resource's address with its keys as parts: aws_instance.web.0.
func dottedAddress(h *host) string {
	var parts []string
	for _, step := range h.resource.Path() {
		parts = append(parts, "module", step.Name, step.Key)
	}
	return joinParts(append(parts, h.resource.Type, h.resource.Name, h.resource.Key.Text()), ".")
}

func joinParts(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// rename keeps a host reachable that Ansible would have found by its old name.
func (h *host) rename(name string) {
	_, derived := h.derived.Get("ansible_host")
	if _, written := h.vars.Get("ansible_host"); !derived && !written && h.written && name != h.name {
		h.derived.Set("ansible_host", h.name)
	}
	h.name = name
}

// chooseNames gives every candidate a name of its own. Machines that were left
// out take part, so that stopping one does not rename another.
func (b *build) chooseNames() error {
	first := make(map[string]*host, len(b.candidates))
	sharing := map[string][]*host{}
	for _, h := range b.candidates {
		if err := b.applyHostnames(h); err != nil {
			return err
		}
		h.plain = h.name
		if other := first[h.name]; other == nil {
			first[h.name] = h
		} else if sharing[h.name] == nil {
			sharing[h.name] = []*host{other, h}
		} else {
			sharing[h.name] = append(sharing[h.name], h)
		}
	}
	b.taken = first
	for _, name := range sortedKeys(sharing) {
		b.tellApart(sharing[name])
	}
	return nil
}

// suffixes are what can tell hosts apart, in order.
var suffixes = []struct {
	what string
	of   func(*host) string
}{
	{"instance key", func(h *host) string {
		if h.resource == nil {
			return ""
		}
		return h.resource.Key.Text()
	}},
	{"resource", func(h *host) string {
		if h.resource == nil {
			return h.output
		}
		return h.resource.Name
	}},
	{"module", func(h *host) string {
		var parts []string
		if h.resource != nil {
			for _, step := range h.resource.Path() {
				parts = append(parts, step.Name, step.Key)
			}
		}
		return joinParts(parts, "-")
	}},
	{"workspace", func(h *host) string { return h.state.Workspace }},
	{"source", func(h *host) string { return h.state.Label }},
	{"port", func(h *host) string { return h.vars.Text("ansible_port") }},
}

func (b *build) tellApart(hosts []*host) {
	var differing [][]string // for each part that differs, every host's value
	chosen, why := [][]string(nil), "every part that differs"
	for _, part := range suffixes {
		values := make([]string, len(hosts))
		distinct := make(map[string]bool, len(hosts))
		usable := true
		for i, h := range hosts {
			values[i] = strings.TrimPrefix(cleanName("x"+part.of(h)), "x")
			usable = usable && values[i] != "" && !distinct[values[i]] && b.isFree(h.name+"-"+values[i])
			distinct[values[i]] = true
		}
		if part.what == "port" && len(differing) > 0 {
			break // the last resort, for records that have only an address
		}
		if usable {
			chosen, why = [][]string{values}, "its "+part.what
			break
		}
		if len(distinct) > 1 {
			differing = append(differing, values)
		}
	}
	if chosen == nil {
		chosen = differing
	}
	if !slices.ContainsFunc(hosts, func(h *host) bool { return h.pinned }) {
		delete(b.taken, hosts[0].name)
	}
	for i, h := range hosts {
		if h.pinned {
			continue
		}
		parts := []string{h.name}
		for _, values := range chosen {
			parts = append(parts, values[i])
		}
		b.claim(h, joinParts(parts, "-"), "others share its name, so it has "+why+" as a suffix")
	}
}

func (b *build) isFree(name string) bool { return b.taken[name] == nil }

// claim renames h, and numbers the name if even that is taken.
func (b *build) claim(h *host, name, why string) {
	for base := name; !b.isFree(name) || b.namesSettled && b.groups[name] != nil; {
		if b.numbers == nil {
			b.numbers = map[string]int{}
		}
		b.numbers[base]++
		name = base + "-" + strconv.Itoa(b.numbers[base]+1)
	}
	b.taken[name] = h
	h.rename(name)
	b.note(h, AboutName, "", why)
}
