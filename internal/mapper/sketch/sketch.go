// Package sketch makes the stages' inputs from a few words, and spells their results on one line. Only tests use it.
package sketch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// State returns a state with these outputs, and a fleet.Block for each resource. An output whose name ends in ! is sensitive.
func State(outputs string, resources ...string) *tfstate.State {
	var described []string
	for _, f := range Vars(outputs) {
		name, isSensitive := strings.CutSuffix(f.Key, "!")
		value := Value(outputs).Get(f.Key).JSON()
		described = append(described, fmt.Sprintf(`%q: {"value": %s, "sensitive": %t}`, name, value, isSensitive))
	}
	blocks := lists.Map(resources, fleet.Block)
	text := fmt.Sprintf(`{"version": 4, "outputs": {%s}, "resources": [%s]}`, strings.Join(described, ","), strings.Join(blocks, ","))
	return must(tfstate.Read(strings.NewReader(text), nil))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Options returns checked rules, with a tool's style if one is given.
func Options(rules mapping.Rules, tool ...*style.Style) *options.Options {
	return must(options.Check(options.Options{Rules: rules, Style: cmp.Or(tool...)}))
}

// Value returns JSON as a state holds it.
func Value(text string) tfstate.Value {
	return must(tfstate.Read(strings.NewReader("["+text+"]"), nil)).Outputs[0].Value.Get("0")
}

// Vars reads a JSON object, or nothing.
func Vars(text string) inventory.Map {
	vars, _ := jsonvar.Parse(text).(inventory.Map)
	return vars
}

// Source returns the source of a state, which may be nil for an empty one.
func Source(name string, state *tfstate.State) *claim.Source {
	if state == nil {
		state = State("")
	}
	return &claim.Source{Stack: stack.Stack{Location: name, Label: name, State: state}, Outputs: state.Outputs}
}

// Machine returns the claim of a resource, given as to State, with a name and addresses.
func Machine(source *claim.Source, resource, name string, addresses ...string) claim.Machine {
	r := &State("", resource).Resources[0]
	m := claim.Machine{Origin: claim.Origin{Source: source, Resource: r, Type: &catalog.Machine{}}}
	m.Facts.Name = name
	m.Facts.ID = r.Get("id").Text()
	m.Facts.InstanceUID = m.Facts.ID
	for _, text := range addresses {
		a, _ := address.Parse(text, address.ByRange)
		a.From = "ip"
		m.Facts.Addresses = append(m.Facts.Addresses, a)
	}
	return m
}

// Add makes a candidate of a machine, in the named derived groups.
func Add(d *draft.Draft, m claim.Machine, groups ...string) *draft.Host {
	h := &draft.Host{Name: m.Facts.Name, BareName: m.Facts.Name, Origin: &m.Origin, Facts: &m.Facts}
	d.Candidates = append(d.Candidates, h)
	if !slices.Contains(d.Sources, m.Origin.Source) {
		d.Sources = append(d.Sources, m.Origin.Source)
	}
	for _, name := range groups {
		d.Join(h, d.DerivedGroup(draft.Verbatim, name), draft.Unranked, "a test")
	}
	return h
}

// Map spells variables in parentheses, without quotes or ansible_.
func Map(vars inventory.Map) string {
	var pairs []string
	for _, f := range vars {
		value := strings.ReplaceAll(string(jsonvar.Append(nil, f.Value)), `"`, "")
		pairs = append(pairs, strings.TrimPrefix(f.Key, "ansible_")+"="+value)
	}
	return strings.TrimSuffix("("+strings.Join(pairs, " ")+")", "()")
}

// Inventory spells hosts, and then groups with an @.
func Inventory(inv *inventory.Inventory) string {
	var parts []string
	for _, h := range inv.Hosts {
		parts = append(parts, h.Name+Map(h.Vars))
	}
	for _, g := range inv.Groups {
		parts = append(parts, fmt.Sprint("@", g.Name, slices.Concat(g.Hosts, g.Children), Map(g.Vars)))
	}
	return strings.Join(parts, " ")
}

// Draft spells a draft as Inventory does, and then the candidates that are left out.
func Draft(d *draft.Draft) string {
	d.Sort()
	text := Inventory(d.Inventory())
	for _, h := range d.Candidates {
		if !h.Included() {
			text += fmt.Sprintf(" -%s:%s", h.Name, h.Exclusion.Verdict)
		}
	}
	return strings.TrimSpace(text)
}

// Notes spells where the parts of a host came from.
func Notes(h *draft.Host) string {
	var parts []string
	for _, n := range h.Notes {
		parts = append(parts, strings.TrimSpace(string(n.About)+" "+n.Key)+": "+n.Reason)
	}
	return strings.Join(parts, "; ")
}
