package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/claim"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

// jump sends every SSH host through its state's bastion.
func (r *router) jump(name string) error {
	bastions := r.bastions(name)
	if len(bastions) == 0 {
		return r.unknownBastion(name)
	}
	for _, h := range r.hosts {
		via, found := bastions.of(h.Origin.Source)
		if !found || via.Host == h.Host || !r.connection(h).IsSSH() {
			continue
		}
		if err := r.sendThrough(via, h); err != nil {
			return err
		}
		if len(bastions) > 1 {
			// Ansible shares connections by address, and two networks may use the same ones.
			r.set(h, "ansible_control_path", "%(directory)s/"+digest(via.Name, h.Name)+"-%%r", "bastion")
		}
	}
	return nil
}

// bastions holds the bastion of each state that has one.
type bastions map[*claim.Source]host

// of returns a state's bastion. Where there is only one in all, it serves every state.
func (b bastions) of(source *claim.Source) (host, bool) {
	if len(b) == 1 {
		for _, only := range b {
			return only, true
		}
	}
	own, found := b[source]
	return own, found
}

// bastions finds the first host of the group of that name, or else the host of that name, in each state.
func (r *router) bastions(name string) bastions {
	var named []*draft.Host
	g := r.draft.Group(name)
	if g != nil {
		named = r.draft.Roster().Members(g)
	}
	listed := make(map[*draft.Host]host, len(r.hosts))
	for _, h := range r.hosts {
		listed[h.Host] = h
		if h.Name == name || h.BareName == name {
			named = append(named, h.Host)
		}
	}
	found := bastions{}
	for _, h := range slices.Backward(named) {
		found[h.Origin.Source] = listed[h]
	}
	return found
}

func (r *router) unknownBastion(name string) error {
	var names []string
	for _, h := range r.hosts {
		names = append(names, h.Name)
	}
	return trace.Blame("bastion", fmt.Errorf("no host, and no group with hosts, is called %q; the nearest host is %s", name, words.Nearest(name, names)))
}

func (r *router) sendThrough(via, h host) error {
	r.usePrivateAddress(h)
	args, err := r.proxyArgs(via, h)
	if err != nil {
		return err
	}
	variables := []string{"ansible_ssh_common_args"}
	if len(r.view.Pick(h.listed, variables...)) > 0 {
		variables = extraArgs // the user's own stays as it is
	}
	r.addArgs(h, variables, args, "bastion")
	h.listed.Via = via.Name
	return nil
}

func (r *router) usePrivateAddress(h host) {
	private := address.First(h.Facts.Addresses, address.Private)
	isLeftToGroup := !h.HasAddress()
	if private == "" || isLeftToGroup || h.KeepsAddress || h.AddressKind == address.Private {
		return
	}
	r.set(h, "ansible_host", private, "its private address, as it is behind the bastion")
}

// proxyArgs returns ssh's options for reaching h through via. ProxyJump would
// be shorter, but cannot carry a key.
func (r *router) proxyArgs(via, h host) (sshArgs, error) {
	var args sshArgs
	c := r.connection(via)
	command := []string{"ssh", "-W", "'[%h]:%p'"}
	if c.User == "" && r.connection(h).User == "" {
		command = append(command, "-l", "%r") // whatever -u gives them both
	}
	for _, word := range append(c.Options(), "--", c.Address) {
		switch {
		case !inventory.LooksLikeTemplate(word):
			command = append(command, quote(word))
		case r.isUsersTemplate(via, word): // quoting would break the template's own quotes
			command = append(command, word)
			args.isTemplate = true
		default:
			return args, trace.Blame("bastion", fmt.Errorf("a connection variable of %s holds template marks; remove them, or set allow_templates", via.Name))
		}
	}
	args.text = `-o ProxyCommand="` + strings.Join(command, " ") + `"`
	return args, nil
}

func (r *router) isUsersTemplate(h host, word string) bool {
	return slices.ContainsFunc(r.view.Pick(h.listed, connection.Variables...), func(f inventory.Field) bool {
		template, _ := f.Value.(inventory.Template)
		return strings.Contains(string(template), word)
	})
}

var escapeInQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quote protects a word from ssh's tokens, from its shell, and from Ansible's splitting.
func quote(word string) string {
	word = strings.ReplaceAll(word, "%", "%%")
	return escapeInQuotes.Replace(connection.Quote(word))
}
