package mapping

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Ansible passes these to ssh, sftp and scp, after ansible_ssh_common_args.
var extraArgs = []string{"ansible_ssh_extra_args", "ansible_sftp_extra_args", "ansible_scp_extra_args"}

// route applies host_keys and bastion. It runs once the groups are settled,
// since both depend on what Ansible would use for a host.
func (b *build) route(inv *inventory.Inventory) error {
	if !b.perMachine && b.rules.Bastion == "" || len(b.hosts) == 0 {
		return nil
	}
	r := router{build: b, view: inventory.NewView(inv, b.rules.Surroundings), out: map[*host]*inventory.Host{}}
	for i, h := range b.hosts {
		r.out[h] = inv.Hosts[i]
		if b.perMachine && h.facts.Birth != "" && r.connection(h).IsSSH() {
			// A hash, so that no text from state can add an option.
			alias := "tf-" + digest(identity(h)...)
			r.out[h].KeyAlias = alias
			r.addArgs(h, extraArgs, "-o HostKeyAlias="+alias+" -o StrictHostKeyChecking=accept-new", false, "host_keys")
		}
	}
	if b.rules.Bastion == "" {
		return nil
	}
	return r.jump()
}

// identity is what stays until a machine is rebuilt. A short id is a mere
// number, which another hypervisor or account gives out too.
func identity(h *host) []string {
	if len(h.facts.Birth) >= len("i-12345678") {
		return []string{h.facts.Birth}
	}
	return []string{h.facts.Birth, h.facts.Name, h.facts.Zone}
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

type router struct {
	*build
	view *inventory.View
	out  map[*host]*inventory.Host
}

func (r router) connection(h *host) connection.Connection {
	return connection.Of(h.name, r.view.Vars(r.out[h]))
}

// addArgs adds options to what the host has in each of the variables. A host's
// variable hides its groups', so theirs are carried along.
func (r router) addArgs(h *host, variables []string, args string, isTemplate bool, from string) {
	vars := r.view.Vars(r.out[h])
	for _, name := range variables {
		old, _ := vars.Get(name)
		_, wasTemplate := old.(inventory.Template)
		text := strings.TrimSpace(vars.Text(name) + " " + args)
		value := any(text)
		if wasTemplate || isTemplate && !inventory.LooksLikeTemplate(vars.Text(name)) {
			value = inventory.Template(text)
		}
		r.out[h].Vars.Set(name, value)
		r.note(h, AboutVariable, name, from)
	}
}

// bastions returns the bastion of each state that has one.
func (r router) bastions() (map[*state]*host, error) {
	name := r.rules.Bastion
	found := map[*state]*host{}
	take := func(h *host) { found[h.state] = cmp.Or(found[h.state], h) }
	if g := r.groups[name]; g != nil && !g.dropped {
		r.eachMember(g, map[*group]bool{}, take)
	}
	var names []string
	for _, h := range r.hosts {
		if names = append(names, h.name); h.name == name || h.plain == name {
			take(h)
		}
	}
	if len(found) == 0 {
		return nil, &RuleError{"bastion", fmt.Errorf("no host, and no group with hosts, is called %q; the nearest host is %s", name, words.Nearest(name, names))}
	}
	return found, nil
}

func (r router) jump() error {
	bastions, err := r.bastions()
	if err != nil {
		return err
	}
	var shared *host // serves the states that have none, if it is the only one
	if len(bastions) == 1 {
		shared = slices.Collect(maps.Values(bastions))[0]
	}
	for _, h := range r.hosts {
		via := cmp.Or(bastions[h.state], shared)
		if via == nil || via == h || !r.connection(h).IsSSH() {
			continue
		}
		r.goPrivate(h)
		args, isTemplate, err := r.proxyArgs(via, h)
		if err != nil {
			return err
		}
		variables := []string{"ansible_ssh_common_args"}
		if _, set := r.view.Vars(r.out[h]).Get(variables[0]); set {
			variables = extraArgs // the user's own stays as it is
		}
		r.addArgs(h, variables, args, isTemplate, "bastion")
		r.out[h].Via = via.name
		if len(bastions) > 1 {
			// Ansible shares connections by address, and two networks may use the same ones.
			r.out[h].Vars.Set("ansible_control_path", "%(directory)s/"+digest(via.name, h.name)+"-%%r")
			r.note(h, AboutVariable, "ansible_control_path", "bastion")
		}
	}
	return nil
}

func (r router) goPrivate(h *host) {
	private := address.First(h.facts.Addresses, address.Private)
	_, isOwn := r.out[h].Vars.Get("ansible_host") // not left to a group
	if private != "" && isOwn && !h.ownAddress && h.address.Kind != address.Private {
		r.out[h].Vars.Set("ansible_host", private)
		r.note(h, AboutVariable, "ansible_host", "its private address, as it is behind the bastion")
	}
}

// proxyArgs returns ssh's options for reaching h through via. ProxyJump would
// be shorter, but cannot carry a key.
func (r router) proxyArgs(via, h *host) (args string, isTemplate bool, err error) {
	vars := r.view.Vars(r.out[via])
	c := connection.Of(via.name, vars)
	command := []string{"ssh", "-W", "'[%h]:%p'"}
	if c.User == "" && r.connection(h).User == "" {
		command = append(command, "-l", "%r") // whatever -u gives them both
	}
	for _, word := range append(c.Options(), "--", c.Address) {
		if inventory.LooksLikeTemplate(word) {
			// Quoting would break the template's own quotes. It is the user's text.
			if !slices.ContainsFunc(vars, func(f inventory.Field) bool {
				t, ok := f.Value.(inventory.Template)
				return ok && strings.Contains(string(t), word)
			}) {
				return "", false, &RuleError{"bastion", fmt.Errorf("a connection variable of %s holds template marks; remove them, or set allow_templates", via.name)}
			}
			command, isTemplate = append(command, word), true
		} else {
			command = append(command, escapeInQuotes.Replace(connection.Quote(strings.ReplaceAll(word, "%", "%%"))))
		}
	}
	return `-o ProxyCommand="` + strings.Join(command, " ") + `"`, isTemplate, nil
}

var escapeInQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
