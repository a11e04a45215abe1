// Package hostvars resolves the templates that only refer to what the states know of a host,
// such as {{ hostvars['db'].tf.private_ip }}. Any other template is left for Ansible.
package hostvars

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Own returns the reference to a variable of whichever host reads it.
func Own(path string) string { return "{{ " + path + " }}" }

// OfHost returns the reference to a variable of the named host.
func OfHost(host, path string) string { return Own("hostvars[" + expr.Repr(host) + "]." + path) }

// OfMember returns the reference to a variable of the host at a place in a group.
func OfMember(group string, place int, path string) string {
	return Own(fmt.Sprintf("hostvars[groups[%s][%d]].%s", expr.Repr(group), place, path))
}

// reference takes only the names that nothing outside the inventory is likely to override.
var reference = words.LazyRegexp(`\{\{ *(?:hostvars\[(?:'([^']+)'|groups\['([^']+)'\]\[(\d+)\])\]\.)?(ansible_host|tf\.\w+|tf_\w+) *\}\}`)

// A Resolver resolves the references of one inventory.
type Resolver struct {
	view    *inventory.View
	hosts   map[string]*inventory.Host
	members map[string][]string
}

// NewResolver returns a resolver for an inventory and its view.
func NewResolver(inv *inventory.Inventory, view *inventory.View) *Resolver {
	r := &Resolver{view: view, hosts: make(map[string]*inventory.Host, len(inv.Hosts)), members: map[string][]string{}}
	for _, h := range inv.Hosts {
		r.hosts[h.Name] = h
	}
	return r
}

// Vars returns variables of h with their references resolved.
func (r *Resolver) Vars(h *inventory.Host, vars inventory.Map) inventory.Map {
	const deepest = 4 // a reference may lead to another, or back to itself
	resolved := slices.Clone(vars)
	for i, f := range resolved {
		resolved[i].Value = r.resolve(h, f.Value, deepest)
	}
	return resolved
}

func (r *Resolver) resolve(h *inventory.Host, value any, depth int) any {
	return jsonvar.ReplaceText(value, func(text inventory.Template) any { return r.resolveText(h, string(text), depth) })
}

func (r *Resolver) resolveText(h *inventory.Host, text string, depth int) any {
	if whole, isKnown := r.lookUp(h, text, depth); isKnown { // as in Ansible, a list stays a list
		return whole
	}
	text = reference().ReplaceAllStringFunc(text, func(part string) string {
		if value, isKnown := r.lookUp(h, part, depth); isKnown {
			return jsonvar.Text(value)
		}
		return part
	})
	if jsonvar.LooksLikeTemplate(text) {
		return inventory.Template(text)
	}
	return text
}

// lookUp returns the value of a text that is one reference. It returns no secret.
func (r *Resolver) lookUp(h *inventory.Host, text string, depth int) (any, bool) {
	parts := reference().FindStringSubmatch(text)
	if depth == 0 || parts == nil || parts[0] != text {
		return nil, false
	}
	if host, group := parts[1], parts[2]; host != "" {
		h = r.hosts[host]
	} else if group != "" {
		h = r.member(group, parts[3])
	}
	name, key, hasKey := strings.Cut(parts[4], ".")
	if h == nil || r.isSecret(h, name) {
		return nil, false
	}
	vars := r.view.Pick(h, name)
	value, isSet := vars.Get(name)
	if name == "ansible_host" && !isSet { // Ansible's default
		return h.Name, true
	}
	if hasKey {
		value, isSet = jsonvar.Member[inventory.Map](vars, name).Get(key)
	}
	return r.resolve(h, value, depth-1), isSet
}

func (r *Resolver) member(group, number string) *inventory.Host {
	if r.members[group] == nil {
		r.members[group] = r.view.Members(group)
	}
	place, err := strconv.Atoi(number)
	if err != nil || place >= len(r.members[group]) {
		return nil
	}
	return r.hosts[r.members[group][place]]
}

func (r *Resolver) isSecret(h *inventory.Host, name string) bool {
	isMarked := func(g *inventory.Group) bool { return secret.Touches(g.Sensitive, []string{name}) }
	return secret.Touches(h.Sensitive, []string{name}) || slices.ContainsFunc(r.view.Groups(h.Name), isMarked)
}
