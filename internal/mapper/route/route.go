// Package route says how each host is reached: through which bastion, and under
// which name SSH remembers its key. It runs once the groups are settled, since
// both depend on what Ansible would use for a host.
package route

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Hosts returns the inventory of a settled draft, with the variables that route each host.
// withoutFilter is called only to look for a bastion that is not among the hosts. It may return nil.
func Hosts(d *draft.Draft, o *options.Options, withoutFilter func() *draft.Draft) (*inventory.Inventory, error) {
	checkAddresses(d, o)
	inv := d.Inventory()
	if len(inv.Hosts) == 0 {
		return inv, nil
	}
	if err := o.AnsibleSettings.Check(inv); err != nil {
		return nil, err
	}
	r := newRouter(d, inv, o)
	r.aliasKeys()
	if o.Bastion != "" {
		if err := r.jump(o.Bastion, withoutFilter); err != nil {
			d.Refuse("bastion", err)
		}
	}
	r.checkEndpoints()
	return inv, nil
}

// checkAddresses refuses a host for which the key "address" has no choice.
func checkAddresses(d *draft.Draft, o *options.Options) {
	for _, h := range d.Hosts() {
		if h.LacksAddress && !h.HasAddress() {
			d.RefuseRule("address", hint.Errorf("%s (%s) has no address that is %s", h.Name, h.Origin.Subject(), strings.Join(o.Address, " or ")).
				Hint(`add another kind to "address", such as name, or leave the host out with "filter"`))
			return
		}
	}
}

type router struct {
	draft     *draft.Draft
	options   *options.Options
	view      func() *inventory.View // made on first use: most runs route nothing
	inventory *inventory.Inventory
	hosts     []host
}

func newRouter(d *draft.Draft, inv *inventory.Inventory, o *options.Options) *router {
	r := &router{draft: d, inventory: inv, options: o, hosts: make([]host, len(inv.Hosts))}
	r.view = sync.OnceValue(func() *inventory.View { return inventory.NewView(inv, o.AnsibleSettings) })
	for i, h := range d.Hosts() {
		r.hosts[i] = host{h, inv.Hosts[i]}
	}
	return r
}

// A host is a draft's host with its counterpart in the inventory.
type host struct {
	*draft.Host
	listed *inventory.Host
}

func (r *router) connection(h host) connection.Connection { return connection.In(r.view(), h.listed) }

func (r *router) set(h host, name string, value any, from string) {
	h.listed.Vars.Set(name, value)
	r.draft.Note(h.Host, mapping.AboutVariable, name, from)
}

// Ansible passes these to ssh, sftp and scp, after ansible_ssh_common_args.
var extraArgs = []string{"ansible_ssh_extra_args", "ansible_sftp_extra_args", "ansible_scp_extra_args"}

// sshArgs are options for ssh.
type sshArgs struct {
	text        string
	isTemplate  bool
	isSensitive bool
}

// addArgs adds options to what the host has in each of the variables. A host's
// variable hides its groups', so theirs are carried along.
func (r *router) addArgs(h host, variables []string, args sshArgs, from string) {
	vars := r.view().Pick(h.listed, variables...)
	for _, name := range variables {
		if args.isSensitive {
			h.listed.Sensitive = append(h.listed.Sensitive, []string{name})
		}
		old := vars.Text(name)
		wasTemplate := jsonvar.Member[inventory.Template](vars, name) != ""
		mayBecomeTemplate := !jsonvar.LooksLikeTemplate(old) // text from state never does
		text := strings.TrimSpace(old + " " + args.text)
		if wasTemplate || (args.isTemplate && mayBecomeTemplate) {
			r.set(h, name, inventory.Template(text), from)
		} else {
			r.set(h, name, text, from)
		}
	}
}

func (r *router) aliasKeys() {
	o := r.options
	if o.HostKeys != "per_machine" {
		return
	}
	for _, h := range r.hosts {
		c := r.connection(h)
		if h.Facts.InstanceUID == "" || !c.IsSSH() {
			continue
		}
		// The user's keys are known by address, so such a host gets no alias either. Behind a bastion, the address is the private one.
		private := c
		if o.Bastion != "" {
			private.Address = cmp.Or(address.First(h.Facts.Addresses, address.Private), c.Address)
		}
		if o.IsStrict != nil && (o.IsStrict(c) || (private.Address != c.Address && o.IsStrict(private))) {
			continue
		}
		// A hash, so that no text from state can add an option.
		h.listed.KeyAlias = "tf-" + digest(identity(h.Facts)...)
		args := sshArgs{text: "-o HostKeyAlias=" + h.listed.KeyAlias + " -o StrictHostKeyChecking=accept-new"}
		r.addArgs(h, extraArgs, args, "host_keys")
	}
}

// identity is what stays until a machine is rebuilt. A short id is a mere
// number, which another hypervisor or account gives out too.
func identity(facts *catalog.Facts) []string {
	parts := []string{facts.InstanceUID}
	if len(facts.InstanceUID) < len("i-12345678") {
		parts = append(parts, facts.Name, facts.Zone)
	}
	if facts.Extras != nil && facts.Image != "" {
		parts = append(parts, facts.Image)
	}
	return parts
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}
