package example

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A result is what the mapper made of an example.
type result struct {
	*mapping.Result // nil after an error
	err             error
	decisions       []mapping.Decision
}

// usualSections are in every example in which they are not empty.
var usualSections = []string{"inventory", "stderr", "not hosts"}

// section returns the text of a section, or false if that is not a result.
func (r *result) section(name string) (text string, isResult bool) {
	kind, host, _ := strings.Cut(name, " ")
	if kind == "explain" {
		return r.explain(host), true
	}
	write, isResult := map[string]func() string{
		"inventory": r.inventory,
		"stderr":    r.stderr,
		"not hosts": r.notHosts,
		"verdicts":  r.verdicts,
		"tf":        r.tf,
		"sensitive": r.sensitive,
		"routes":    r.routes,
		"origins":   r.origins,
	}[name]
	if !isResult || (r.err != nil && name != "stderr") {
		return "", isResult
	}
	return write(), true
}

func (r *result) inventory() string {
	if r.err != nil {
		return ""
	}
	return INI(r.Inventory)
}

// INI writes an inventory without the variable tf. A value is JSON, as in a listing, unless it is a plain word.
func INI(inv *inventory.Inventory) string {
	var b strings.Builder
	for _, h := range inv.Hosts {
		writeLine(&b, append([]string{h.Name}, assignments(h.Vars)...)...)
	}
	writeSection := func(header string, lines []string) {
		writeLine(&b, "["+header+"]")
		for _, line := range lines {
			writeLine(&b, line)
		}
	}
	for _, g := range inv.Groups {
		if len(g.Hosts) > 0 || len(g.Children)+len(g.Vars) == 0 {
			writeSection(g.Name, g.Hosts)
		}
		if len(g.Children) > 0 {
			writeSection(g.Name+":children", g.Children)
		}
		if len(g.Vars) > 0 {
			writeSection(g.Name+":vars", assignments(g.Vars))
		}
	}
	return b.String()
}

var plainWord = regexp.MustCompile(`^[a-zA-Z/][\w./-]*$`)

func assignments(vars inventory.Map) []string {
	var all []string
	for _, f := range vars {
		if _, isMap := f.Value.(inventory.Map); f.Key == "tf" && isMap {
			continue
		}
		text, _ := f.Value.(string)
		if !plainWord.MatchString(text) && !address.IsIP(text) {
			text = string(jsonvar.Append(nil, f.Value))
		}
		all = append(all, f.Key+"="+text)
	}
	return all
}

// writeLine leaves out the words that are empty.
func writeLine(b *strings.Builder, words ...string) {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	b.WriteString(strings.Join(words, " ") + "\n")
}

func (r *result) stderr() string {
	if r.err != nil {
		return "error: " + r.err.Error() + "\n"
	}
	var b strings.Builder
	for _, warning := range r.Warnings {
		writeLine(&b, "warning:", warning)
	}
	return b.String()
}

// notHosts lists what a user may have expected as a host.
func (r *result) notHosts() string {
	return r.verdictsExcept(mapping.IsHost, mapping.NameOnly, mapping.Merged, mapping.Value, mapping.NoAddress)
}

func (r *result) verdicts() string { return r.verdictsExcept() }

func (r *result) verdictsExcept(skipped ...mapping.Verdict) string {
	var b strings.Builder
	for _, d := range r.decisions {
		if d.About == "" && !slices.Contains(skipped, d.Verdict) {
			writeLine(&b, d.Subject+":", d.Host, "("+string(d.Verdict)+")", d.Reason)
		}
	}
	return b.String()
}

func (r *result) explain(host string) string {
	var b strings.Builder
	for _, d := range r.decisions {
		if d.About != "" && d.Host == host {
			writeLine(&b, strings.TrimSpace(string(d.About)+" "+d.Key)+":", d.Reason)
		}
	}
	return b.String()
}

func (r *result) tf() string {
	var b strings.Builder
	for _, h := range r.Inventory.Hosts {
		tf, _ := h.Vars.Get("tf")
		writeLine(&b, h.Name, string(jsonvar.Append(nil, tf)))
	}
	return b.String()
}

func (r *result) sensitive() string {
	var b strings.Builder
	write := func(owner string, paths [][]string) {
		for _, path := range paths {
			writeLine(&b, owner, strings.Join(path, "."))
		}
	}
	for _, h := range r.Inventory.Hosts {
		write(h.Name, h.Sensitive)
	}
	for _, g := range r.Inventory.Groups {
		write("["+g.Name+"]", g.Sensitive)
	}
	return b.String()
}

func (r *result) routes() string {
	var b strings.Builder
	for _, h := range r.Inventory.Hosts {
		if h.Via == "" {
			writeLine(&b, h.Name, "directly")
		} else {
			writeLine(&b, h.Name, "through", h.Via, h.ViaUser, h.ViaPort)
		}
	}
	for _, h := range r.Inventory.Bastions {
		writeLine(&b, append([]string{"outside the inventory:", h.Name}, assignments(h.Vars)...)...)
	}
	return b.String()
}

func (r *result) origins() string {
	kinds := map[mapping.HostKind]string{
		mapping.FromResource: "resource", mapping.FromPool: "pool", mapping.FromOutput: "output",
		mapping.FromFile: "file", mapping.FromDeclaration: "declaration", mapping.FromConfig: "config",
	}
	var b strings.Builder
	for _, h := range r.Inventory.Hosts {
		p := r.Profiles[h.Name]
		fmt.Fprintf(&b, "%s: %s %s, block %q, index %#v\n", h.Name, kinds[p.Kind], p.Subject, p.Block, p.Index)
		for _, a := range p.Addresses {
			writeLine(&b, " ", a.Kind, "address", a.Text, "from", a.From)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.GroupOrigins)) {
		for _, origin := range r.GroupOrigins[name] {
			writeLine(&b, "["+name+"]:", string(origin.Kind), origin.Key, origin.Value)
		}
	}
	return b.String()
}
