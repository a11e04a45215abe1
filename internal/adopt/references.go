package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/hostvars"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// references put templates in the place of what the states know, so that it cannot go stale.
type references struct {
	trial   *trial
	old     *oldInventory
	owners  owners
	outputs *outputs
	places  map[string]map[string]int // of each host, by group

	lacksStateVars bool // some of the hosts that are to read the references get none
}

// among returns the references that some hosts can all read. With several states, a static host gets no state_vars.
func (r *references) among(hosts []*oldHost) *references {
	limited := *r
	limited.lacksStateVars = len(r.trial.stacks) > 1 && len(machinesOf(hosts)) < len(hosts)
	return &limited
}

// owners has the machine of each address, stale ones included.
type owners map[string]owned

type owned struct {
	*machine
	current string // what the machine has in that address's place now
}

func ownersOf(set *machineSet) owners {
	o := owners{}
	for _, m := range set.paired {
		if address.IsIP(m.old.was.Address) && m.find(m.old.address).Text != "" {
			o[m.old.was.Address] = owned{m, m.old.address}
		}
	}
	for _, m := range set.machines {
		for _, a := range m.addresses {
			if _, isTaken := o[a.Text]; !isTaken && m.isAddress(a.Text) {
				o[a.Text] = owned{m, a.Text}
			}
		}
	}
	delete(o, "127.0.0.1") // in a variable, it is whichever machine reads it
	return o
}

var (
	// addressLike matches an IPv6 address, or a word that is or contains an IPv4 address or a DNS name.
	addressLike = words.LazyRegexp(`(?i)[0-9a-f]*(:[0-9a-f]*){2,7}[0-9a-f]\b|\w[\w.-]*\w`)
	braces      = words.LazyRegexp(`(?s)\{\{.*?\}\}|\{%.*?%\}`)
)

// replace calls with for each address of a machine in text.
func (o owners) replace(text string, with func(owned) string) string {
	exact := func(word string) string {
		if owner, isKnown := o[word]; isKnown {
			return with(owner)
		}
		return word
	}
	return addressLike().ReplaceAllStringFunc(text, func(word string) string {
		if _, isKnown := o[word]; isKnown {
			return exact(word)
		}
		return ipv4Like().ReplaceAllStringFunc(word, exact)
	})
}

// firstIn returns the first machine whose address is in a text, or nil.
func (o owners) firstIn(text string) (found *machine) {
	o.replace(text, func(owner owned) string {
		found = cmp.Or(found, owner.machine)
		return ""
	})
	return found
}

func (o owners) areIn(text string) bool { return o.firstIn(text) != nil }

// refresh returns a value with the current addresses in the place of stale ones.
func (o owners) refresh(value any) any {
	return jsonvar.ReplaceText(value, func(text string) any {
		return o.replace(text, func(owner owned) string { return owner.current })
	})
}

// output names the output that a value should come from, or is "". An address is better taken from its machine.
func (r *references) output(value any) string {
	if r.lacksStateVars {
		return ""
	}
	if text, isText := value.(string); isText && r.owners.areIn(text) {
		return ""
	}
	return r.outputs.equalTo(value)
}

// rewrite returns a value with references in it, or false if an address in it has none. self is the machine that has it, or nil.
func (r *references) rewrite(value any, self *machine) (_ any, ok bool) {
	if name := r.output(value); name != "" {
		return inventory.Template(hostvars.Own(r.outputs.variable("output."+name, name))), true
	}
	switch v := value.(type) {
	case inventory.Map:
		fields := slices.Clone(v)
		for i, f := range fields {
			fields[i].Value, ok = r.rewrite(f.Value, self)
			if !ok || r.owners.areIn(f.Key) {
				return nil, false
			}
		}
		return fields, true
	case []any:
		items := slices.Clone(v)
		for i, item := range items {
			if items[i], ok = r.rewrite(item, self); !ok {
				return nil, false
			}
		}
		return items, true
	case string, inventory.Template:
		return r.rewriteText(value, self)
	}
	return value, true
}

func (r *references) rewriteText(value any, self *machine) (_ any, ok bool) {
	text := jsonvar.Text(value)
	switch {
	case !r.owners.areIn(text):
		return value, true
	case !isTemplate(value) && jsonvar.LooksLikeTemplate(text): // it must not become one
		return nil, false
	case slices.ContainsFunc(braces().FindAllString(text, -1), r.owners.areIn):
		return nil, false
	}
	ok = true
	text = r.owners.replace(text, func(owner owned) string {
		reference := r.toAddress(owner, self)
		ok = ok && reference != ""
		return reference
	})
	return inventory.Template(text), ok
}

// toAddress returns the template that gives an address, or "".
func (r *references) toAddress(owner owned, self *machine) string {
	path := owner.field(owner.current)
	if path == "" && owner.old != nil && owner.machine != self && owner.old.address == owner.current {
		path = "ansible_host"
	}
	if path != "" && owner.machine == self {
		return hostvars.Own(path)
	}
	if path != "" && owner.old != nil {
		if reference := r.toHost(owner.machine, path); reference != "" {
			return reference
		}
	}
	if r.lacksStateVars {
		return ""
	}
	if name := r.outputs.equalTo(owner.current); name != "" {
		return hostvars.Own(r.outputs.variable("output."+name, name))
	}
	if owner.resource == nil || !owner.hasSubject {
		return ""
	}
	a := owner.find(owner.current)
	attribute, _, _ := strings.Cut(a.From, ".")
	if steps, found := pathTo(owner.resource.Get(attribute), a.Text); found == a.Text {
		name := owner.Block + jsonvar.Text(owner.index) + "_" + a.Kind.String()
		return hostvars.Own(r.outputs.variable(owner.Subject+"."+attribute+steps, name))
	}
	return ""
}

// toHost returns the template for a variable of another host, or "". A host that is named by
// its address is found through a group, and best through one in which it comes first.
func (r *references) toHost(m *machine, path string) string {
	if !m.isAddress(m.hostname) {
		return hostvars.OfHost(m.hostname, path)
	}
	groups := r.trial.view.Groups(m.hostname)[1:]
	if len(groups) == 0 {
		return ""
	}
	best := slices.MinFunc(groups, func(a, b *inventory.Group) int {
		isOld := func(g *inventory.Group) int { return firstIf(r.old.groupNamed[g.Name] != nil) }
		return cmp.Or(isOld(a)-isOld(b), r.place(m, a)-r.place(m, b), len(r.places[a.Name])-len(r.places[b.Name]))
	})
	return hostvars.OfMember(best.Name, r.place(m, best), path)
}

func (r *references) place(m *machine, g *inventory.Group) int {
	if r.places[g.Name] == nil {
		r.places[g.Name] = map[string]int{}
		for place, host := range r.trial.view.Members(g.Name) {
			r.places[g.Name][host] = place
		}
	}
	return r.places[g.Name][m.hostname]
}
