package mapping

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const defaultRank = declared.DefaultPriority

func declaresHosts(s *tfstate.State) bool {
	for i := range s.Resources {
		r := &s.Resources[i]
		if d, ok := declared.Parse(r); ok && !d.IsGroup {
			return true
		}
		if found, _ := declaredInventory(r); len(found.Entries) > 0 {
			return true
		}
	}
	return false
}

// declaredInventory reads the data source that holds a whole inventory as text.
func declaredInventory(r *tfstate.Resource) (outputs.Found, error) {
	if r.Type != declared.InventoryType || !r.Get("json").Exists() {
		return outputs.Found{}, nil
	}
	parsed, err := tfstate.Read(strings.NewReader(r.Get("json").Text()), nil)
	if err != nil {
		return outputs.Found{}, errors.New("its json is not an inventory")
	}
	var found outputs.Found
	if parsed.Format == tfstate.FormatValue {
		found, _ = outputs.ParseInventory(parsed.Outputs[0].Value)
	}
	return found, nil
}

// mergeDeclared adds what the Ansible providers declare.
func (b *build) mergeDeclared() error {
	for _, s := range b.inputs {
		if !s.uses.declared && len(b.rules.HostsFrom) > 0 {
			continue
		}
		for i := range s.State.Resources {
			if r := &s.State.Resources[i]; declared.Reads(r.Type) {
				if err := b.declare(s, r); err != nil {
					return fmt.Errorf("%s: %s: %w", s.Source, r.Address(), err)
				}
			}
		}
	}
	return b.conflicts()
}

func (b *build) declare(s *state, r *tfstate.Resource) error {
	from := r.Address()
	if d, ok := declared.Parse(r); ok {
		if d.IsGroup {
			return b.declareGroup(d.Name, d.Related, b.declaredVars(d.Vars), d.Priority, from)
		}
		if s.uses.declared {
			h := b.declareHost(s, r, d.Name, d.Vars, d.Priority)
			for _, name := range d.Related {
				b.join(h, b.userGroup(name), 0, from)
			}
		}
		return nil
	}
	found, err := declaredInventory(r)
	for _, g := range found.Groups {
		err = errors.Join(err, b.declareGroup(g.Name, g.Children, b.declaredVars(g.Vars), defaultRank, from))
	}
	for _, e := range found.Entries {
		if s.uses.declared {
			h := b.declareHost(s, r, e.Name, e.Vars, defaultRank)
			for _, m := range e.Groups {
				b.join(h, b.userGroup(m.Group), 0, from)
			}
		}
	}
	return err
}

func (b *build) declareHost(s *state, r *tfstate.Resource, name string, vars inventory.Map, rank int) *host {
	name = withoutTemplates(name)
	h := b.declared[name]
	if h == nil {
		h = b.newDeclaredHost(s, r, name, vars.Text("ansible_host"))
		b.declared[name] = h
	}
	if h.resource != r {
		b.remarkOn(h, s, r.Address())
	}
	for _, f := range b.declaredVars(vars) {
		if b.settle(&h.vars, &h.ranks, f, rank, "host "+name) {
			b.note(h, AboutVariable, f.Key, r.Address())
		}
	}
	return h
}

// newDeclaredHost takes over the machine or entry that the declaration is about,
// where those are hosts too.
func (b *build) newDeclaredHost(s *state, r *tfstate.Resource, name, at string) *host {
	machine := only(s.find().byName[name])
	if machine == nil {
		machine = only(s.find().byAddress[at])
	}
	h := s.entries[name]
	if h == nil && machine != nil && s.uses.resources && machine.included() && !machine.pinned {
		h = machine
	}
	if h == nil {
		h = &host{state: s, resource: r}
		if machine != nil {
			h.facts.Birth = machine.facts.Birth
		}
		b.candidates = append(b.candidates, h)
	}
	h.name, h.written, h.pinned, h.ownAddress = name, true, true, at != ""
	b.note(h, AboutName, "", r.Address())
	return h
}

func (b *build) declareGroup(name string, children []string, vars inventory.Map, rank int, from string) error {
	g := b.userGroup(name)
	if g.name == "_meta" {
		return errors.New("a group cannot be called _meta; rename it")
	}
	for _, child := range children {
		g.adopt(b.userGroup(child))
	}
	for _, f := range vars {
		if b.settle(&g.vars, &g.ranks, f, rank, "group "+g.name) {
			g.credit(f.Key, from)
		}
	}
	return nil
}

// A clash is two values for one variable at one priority. A higher priority may yet settle it.
type clash struct {
	owner, key string
	rank       int
	ranks      map[string]int
}

// settle sets a variable unless a declaration of higher priority has, and reports whether it did.
func (b *build) settle(vars *inventory.Map, ranks *map[string]int, f inventory.Field, rank int, owner string) bool {
	if *ranks == nil {
		*ranks = map[string]int{}
	}
	switch held, set := (*ranks)[f.Key]; {
	case !set || rank > held:
		(*ranks)[f.Key] = rank
		vars.Set(f.Key, f.Value)
		return true
	case rank == held:
		if old, _ := vars.Get(f.Key); !reflect.DeepEqual(old, f.Value) {
			b.clashes = append(b.clashes, clash{owner, f.Key, rank, *ranks})
		}
	}
	return false
}

func (b *build) conflicts() error {
	if i := slices.IndexFunc(b.clashes, func(c clash) bool { return c.ranks[c.key] == c.rank }); i >= 0 {
		return fmt.Errorf("%s is declared more than once, with different values for %s; make them agree, or remove one",
			b.clashes[i].owner, b.clashes[i].key)
	}
	return nil
}

func (b *build) declaredVars(vars inventory.Map) inventory.Map {
	var kept inventory.Map
	for _, f := range vars {
		if text, ok := f.Value.(string); ok && b.rules.JSONVars {
			if text = strings.TrimSpace(text); (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")) && json.Valid([]byte(text)) {
				f.Value = inventory.ParseValue(text)
			}
		}
		if f.Value != nil {
			kept = append(kept, f)
		}
	}
	return b.templates(kept)
}

// templates applies allow_templates to variables that the user wrote in Terraform.
func (b *build) templates(vars inventory.Map) inventory.Map {
	marked, _ := b.template(vars).(inventory.Map)
	return marked
}

func (b *build) template(value any) any {
	if !b.rules.AllowTemplates {
		return value
	}
	switch v := value.(type) {
	case string:
		if inventory.LooksLikeTemplate(v) {
			return inventory.Template(v)
		}
	case []any:
		for i := range v {
			v[i] = b.template(v[i])
		}
	case inventory.Map:
		for i := range v {
			v[i].Value = b.template(v[i].Value)
		}
	}
	return value
}
