package adopt

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A proof compares the new inventory with the old one, as Ansible would see each. It quotes no value but an address or a login.
type proof struct {
	*plan
	before, after *inventory.View
	compiled      map[string]*expr.Expr
	lines         []string
	variables     mentions
}

func (p *plan) differences() []string {
	f := &proof{
		plan:     p,
		before:   inventory.NewView(p.Old, p.Around),
		after:    inventory.NewView(p.built.Inventory, p.Around),
		compiled: map[string]*expr.Expr{},
	}
	for _, pr := range p.pairs {
		f.compareHost(pr)
	}
	for _, line := range f.variables.lines() {
		f.say("the variable %s is not what it was", line)
	}
	for _, g := range p.Old.Groups {
		if g.Name != inventory.All && g.Name != ungrouped {
			f.compareGroup(g.Name)
		}
	}
	for _, m := range p.machines {
		if m.pair == nil && m.host != nil {
			f.say("%s is new", m.host.Name)
		}
	}
	return f.lines
}

func (f *proof) say(format string, args ...any) {
	f.lines = append(f.lines, fmt.Sprintf(format, args...))
}

func (f *proof) compareHost(pr *pair) {
	name := pr.old.Name
	if pr.host.Name != name {
		f.say("%s is now called %s", name, pr.host.Name)
	}
	for _, alias := range pr.aliases {
		f.say("%s is the same machine as %s, which takes its groups and variables", alias.Name, name)
	}
	now := connection.In(f.after, pr.host)
	now.Address = jsonvar.Text(f.expand(inventory.Template(now.Address), pr))
	if now.Address != pr.was.Address {
		f.say("%s was at %s, and the state has it at %s", name, pr.was.Address, now.Address)
	}
	if now.User != pr.was.User || now.Port != pr.was.Port && now.Port != "22" || now.Plugin != pr.was.Plugin {
		f.say("%s was reached by %s, and now by %s", name, login(pr.was), login(now))
	}
	after := f.after.Vars(pr.host)
	for _, old := range f.before.Vars(pr.old) {
		wanted, isLeft := f.withoutJump(old.Key, old.Value)
		value, _ := after.Get(old.Key)
		isToldElsewhere := isAddressVariable(old.Key) || f.notes.secrets.has(old.Key) || f.notes.addresses.has(old.Key)
		isRouted := f.jump != nil && slices.Contains(argsVariables, old.Key) // the bastion adds its own
		if isLeft && !isToldElsewhere && !isRouted && !reflect.DeepEqual(f.expand(value, pr), f.expand(wanted, pr)) {
			f.variables.add(old.Key, name)
		}
	}
	if f.jump != nil && pr.machine != f.jump.via && pr.was.IsSSH() && pr.host.Via == "" {
		f.say("%s is no longer reached through a jump", name)
	}
}

func login(c connection.Connection) string {
	text := c.Plugin
	if c.User != "" {
		text += " as " + c.User
	}
	if c.Port != "" {
		text += " on port " + c.Port
	}
	return text
}

func (f *proof) compareGroup(name string) {
	before, after := f.namesNow(f.before.Members(name)), f.after.Members(name)
	switch {
	case !sameSet(before, after):
		f.say("the group %s had %s, and has %s", name, listOrNone(before), listOrNone(after))
	case len(before) > 0 && before[0] != after[0]:
		f.say("the group %s started with %s, and starts with %s", name, before[0], words.Line(after[0]))
	}
}

// expand evaluates the templates that were written here, and leaves the user's own.
func (f *proof) expand(value any, self *pair) any {
	switch v := value.(type) {
	case inventory.Map:
		fields := map[string]any{}
		for _, field := range v {
			fields[field.Key] = f.expand(field.Value, self)
		}
		return fields
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = f.expand(item, self)
		}
		return items
	case inventory.Template:
		return braces().ReplaceAllStringFunc(string(v), func(text string) string { return f.evaluate(text, self) })
	}
	return value
}

func (f *proof) evaluate(text string, self *pair) string {
	about, isOurs := f.templates.written[text]
	if !isOurs {
		return text
	}
	if f.compiled[text] == nil {
		compiled, err := expr.CompileTemplate(text)
		if err != nil {
			return text
		}
		f.compiled[text] = compiled
	}
	value, err := new(expr.Evaluator).Eval(f.compiled[text], func(name string) (any, bool) {
		switch name {
		case "hostvars":
			return inventory.Map{{Key: about.host.Name, Value: f.after.Pick(about.host, "tf", "ansible_host")}}, true
		case "groups":
			return f.groupsIn(f.compiled[text]), true
		}
		return f.after.Pick(self.host, name).Get(name)
	})
	if err != nil {
		return text
	}
	return jsonvar.Text(value)
}

// groupsIn returns Ansible's variable groups, with those that an expression names.
func (f *proof) groupsIn(e *expr.Expr) inventory.Map {
	var groups inventory.Map
	for _, path := range e.Paths {
		if path[0] == "groups" && len(path) > 1 {
			groups.Set(path[1], jsonvar.List(f.after.Members(path[1])...))
		}
	}
	return groups
}
