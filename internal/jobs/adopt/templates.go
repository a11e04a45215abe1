package adopt

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// templates put references in the place of what the states know, so that it cannot go stale.
type templates struct {
	plan    *plan
	owners  map[string]owned  // by address, stale ones included
	outputs map[string]string // the name of the one output that has each text
	// written holds each {{ expression }} that was made here, with the machine that it speaks of, or nil.
	written   map[string]*machine
	stateVar  map[string]string // the variable of each reference
	isTaken   map[string]bool   // the names among those
	own       map[*pair]*inventory.Map
	resources map[string]*tfstate.Resource // by address; made on first use

	orders      map[string]order // by group
	orderedView *inventory.View  // that they are of
}

// owned is an address and its machine.
type owned struct {
	*machine
	current string // what the machine has in its place now
}

func (p *plan) newTemplates() *templates {
	t := &templates{
		plan: p, owners: map[string]owned{}, outputs: map[string]string{},
		written: map[string]*machine{}, stateVar: map[string]string{}, isTaken: map[string]bool{"tf_outputs": true}, own: map[*pair]*inventory.Map{},
	}
	for _, m := range slices.Backward(p.machines) {
		for _, a := range m.addresses {
			if m.isAddress(a.Text) {
				t.owners[a.Text] = owned{m, a.Text}
			}
		}
	}
	for _, pr := range p.pairs {
		if address.IsIP(pr.was.Address) && pr.find(pr.reached).Text != "" {
			t.owners[pr.was.Address] = owned{pr.machine, pr.reached}
		}
	}
	delete(t.owners, "127.0.0.1") // in a variable, it is whichever machine reads it
	t.indexOutputs()
	return t
}

func (t *templates) indexOutputs() {
	states := map[string]int{}
	for _, state := range t.plan.States {
		for _, o := range state.Outputs {
			states[o.Name]++
		}
	}
	for _, state := range t.plan.States {
		for _, o := range state.Outputs {
			text := o.Value.Text()
			_, isTaken := t.outputs[text]
			switch {
			case o.Sensitive || couldBeChance(text):
			case isTaken || states[o.Name] > 1 || !identifier().MatchString(strings.ReplaceAll(o.Name, "-", "_")):
				t.outputs[text] = ""
			default:
				t.outputs[text] = o.Name
			}
		}
	}
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

// couldBeChance holds for a word, a number, a version or a local path: things that people type twice.
func couldBeChance(text string) bool {
	isNumber := strings.Trim(text, "v0123456789.") == ""
	isPath := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") || strings.HasPrefix(text, ".")
	const shortestID = 12
	isID := len(text) >= shortestID && strings.ContainsAny(text, "0123456789") && !strings.Contains(text, " ")
	isLocation := strings.ContainsAny(text, ".:") && !strings.Contains(text, " ")
	return !address.IsIP(text) && (isNumber || isPath || !isID && !isLocation)
}

// setOwn sets one of a host's own variables.
func (t *templates) setOwn(pr *pair, name string, value any) {
	if t.own[pr] == nil {
		t.own[pr] = &inventory.Map{}
	}
	t.own[pr].Set(name, value)
}

func (t *templates) ofOwn(field string) inventory.Template {
	return inventory.Template(t.write(field, nil))
}

func (t *templates) write(expression string, about *machine) string {
	text := "{{ " + expression + " }}"
	t.written[text] = about
	return text
}

// addressLike matches an IPv6 address, or a word that is or holds an IPv4 address or a DNS name.
var (
	addressLike = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)[0-9a-f]*(:[0-9a-f]*){2,7}[0-9a-f]\b|\w[\w.-]*\w`)
	})
	ipv4Like = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+\.\d+`) })
	braces   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}`) })
)

// replaceAddresses calls replace for each address of a machine in text.
func (t *templates) replaceAddresses(text string, replace func(owned) string) string {
	exact := func(word string) string {
		owner, isKnown := t.owners[word]
		if !isKnown {
			return word
		}
		return replace(owner)
	}
	inWords := addressLike().ReplaceAllStringFunc(text, exact)
	return ipv4Like().ReplaceAllStringFunc(inWords, exact)
}

func (t *templates) holdsAddress(text string) (found bool) {
	t.replaceAddresses(text, func(owned) string {
		found = true
		return ""
	})
	return found
}

// rewrite returns a value with references in it, or false if an address in it has none. self is the host that has it, or nil.
func (t *templates) rewrite(value any, self *pair) (_ any, ok bool) {
	switch v := value.(type) {
	case inventory.Map:
		fields := slices.Clone(v)
		for i, f := range fields {
			fields[i].Value, ok = t.rewrite(f.Value, self)
			if !ok || t.holdsAddress(f.Key) {
				return nil, false
			}
		}
		return fields, true
	case []any:
		items := slices.Clone(v)
		for i, item := range items {
			if items[i], ok = t.rewrite(item, self); !ok {
				return nil, false
			}
		}
		return items, true
	case string, inventory.Template:
		return t.rewriteText(value, self)
	}
	return value, true
}

func (t *templates) rewriteText(value any, self *pair) (_ any, ok bool) {
	text := jsonvar.Text(value)
	switch {
	case !t.holdsAddress(text) && t.outputs[text] != "":
		return inventory.Template(t.write(t.fromState("output."+t.outputs[text], "tf_"+t.outputs[text]), nil)), true
	case !t.holdsAddress(text):
		return value, true
	case !isTemplate(value) && jsonvar.LooksLikeTemplate(text): // it must not become one
		return nil, false
	case slices.ContainsFunc(braces().FindAllString(text, -1), t.holdsAddress):
		return nil, false
	}
	ok = true
	text = t.replaceAddresses(text, func(owner owned) string {
		reference := t.reference(owner, self)
		ok = ok && reference != ""
		return reference
	})
	return inventory.Template(text), ok
}

// reference returns the template that gives an address, or "".
func (t *templates) reference(owner owned, self *pair) string {
	field := owner.field(owner.current)
	if field == "" && owner.pair != nil && owner.pair.reached == owner.current {
		field = "ansible_host"
	}
	switch {
	case field != "" && owner.pair != nil && owner.pair == self:
		return t.write(field, nil)
	case field != "" && owner.pair != nil && t.hostvars(owner.pair) != "":
		return t.write(t.hostvars(owner.pair)+"."+field, owner.machine)
	case t.outputs[owner.current] != "":
		return t.write(t.fromState("output."+t.outputs[owner.current], "tf_"+t.outputs[owner.current]), nil)
	case t.attribute(owner) != "":
		_, key := owner.resource()
		name := "tf_" + owner.label() + key + "_" + owner.find(owner.current).Kind.String()
		return t.write(t.fromState(t.attribute(owner), name), nil)
	}
	return ""
}

// attribute returns the reference to the attribute that holds an address, or "" if the machine has it from elsewhere.
func (t *templates) attribute(owner owned) string {
	if t.resources == nil {
		t.resources = map[string]*tfstate.Resource{}
		for _, state := range t.plan.States {
			for i := range state.Resources {
				t.resources[state.Resources[i].Address()] = &state.Resources[i]
			}
		}
	}
	if !owner.hasSubject {
		return ""
	}
	steps := strings.Split(owner.find(owner.current).From, ".")
	value := t.resources[owner.Subject].Get(steps[0])
	reference := owner.Subject + "." + steps[0]
	for _, step := range steps[1:] {
		if value.Kind() == tfstate.List {
			reference += "[" + step + "]"
		} else {
			reference += "." + step
		}
		value = value.Get(step)
	}
	if value.Text() != owner.current {
		return ""
	}
	return reference
}

// hostvars returns the expression for a host's variables, or "". A host that is named by its address is found through a group.
func (t *templates) hostvars(pr *pair) string {
	if !pr.isAddress(pr.host.Name) {
		return "hostvars[" + expr.Repr(pr.host.Name) + "]"
	}
	best, bestPlace := "", 0
	for _, g := range t.plan.view.Groups(pr.host.Name)[1:] {
		order := t.orderOf(g.Name)
		place := order.places[pr.host.Name]
		if best == "" || (order.isOld && place <= bestPlace) {
			best, bestPlace = g.Name, place
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("hostvars[groups[%s][%d]]", expr.Repr(best), bestPlace)
}

// An order is where each host stands in a group.
type order struct {
	places map[string]int
	isOld  bool // the old inventory has hosts in that group
}

func (t *templates) orderOf(group string) order {
	if t.orderedView != t.plan.view {
		t.orders, t.orderedView = map[string]order{}, t.plan.view
	}
	found, isKnown := t.orders[group]
	if !isKnown {
		found = order{places: map[string]int{}, isOld: len(t.plan.oldView.Members(group)) > 0}
		for place, host := range t.plan.view.Members(group) {
			found.places[host] = place
		}
		t.orders[group] = found
	}
	return found
}

var notInName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\W`) })

// fromState returns the variable that state_vars fills from a reference. It adds one of that name if there is none yet.
func (t *templates) fromState(reference, name string) string {
	if t.stateVar[reference] == "" {
		name = notInName().ReplaceAllString(name, "_")
		for t.isTaken[name] {
			name += "_"
		}
		t.isTaken[name] = true
		t.stateVar[reference] = name
		t.plan.Config.Add("state_vars", config.Entry{Key: t.stateVar[reference], Value: reference})
	}
	return t.stateVar[reference]
}
