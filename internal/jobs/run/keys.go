package run

import (
	"bytes"
	"context"
	"maps"
	"os"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/ssh"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/runner"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// keepKeys takes the host keys of a record. Those that came first stay.
func (r *run) keepKeys(saved ssh.HostKeys) {
	merged := ssh.HostKeys{}
	maps.Copy(merged, saved)
	maps.Copy(merged, r.hostKeys)
	r.hostKeys = merged
}

// pinKeys makes ssh check each machine against the record alone, so that a key which this computer has
// accepted in the meantime does not count. learn takes the first keys of new machines, once Ansible has ended.
func (r *run) pinKeys(ctx context.Context, ansible *runner.Runner) (learn func(), err error) {
	if r.hostKeys == nil { // there was no record
		r.hostKeys = ssh.HostKeys{}
	}
	first := slices.IndexFunc(r.built.Inventory.Hosts, func(h *inventory.Host) bool { return h.KeyAlias != "" })
	if first < 0 || (r.Save == "" && len(r.hostKeys) == 0) {
		return func() {}, nil
	}
	aliases := aliasesIn(r.built.Inventory)
	if r.Save != "" && len(r.hostKeys.Only(aliases)) < len(aliases) { // a key that ssh knows already is no first key
		ansibleSettings, _ := r.built.AnsibleSettings(r.book.Dirs()...) // Ansible reports a file that cannot be read
		c := connection.In(inventory.NewView(r.built.Inventory, ansibleSettings), r.built.Inventory.Hosts[first])
		for _, path := range ssh.KnownHostsFiles(ctx, c) {
			text, _ := os.ReadFile(files.Resolve("", path)) // most do not exist
			r.hostKeys.Learn(text, aliases)
		}
	}
	path, err := ansible.Write("known_hosts", r.hostKeys.KnownHosts())
	if err != nil {
		return nil, err
	}
	learn = func() {
		text, _ := os.ReadFile(path) // without it, the next run learns them
		r.hostKeys.Learn(text, aliases)
	}
	isPinned := func(alias string) bool { return r.Save != "" || r.hostKeys[alias] != nil }
	return learn, ansible.EditListing(func(listing []byte) []byte { return ssh.RedirectKnownHosts(listing, path, isPinned) })
}

func aliasesIn(inventories ...*inventory.Inventory) []string {
	var listing bytes.Buffer
	for _, inv := range inventories {
		_ = inv.WriteJSON(&listing) // a buffer cannot fail
	}
	return ssh.KeyAliases(listing.Bytes())
}

// keysToSave drops those of the machines that are neither present nor in the record.
func (r *run) keysToSave(recorded *inventory.Inventory) ssh.HostKeys {
	if len(r.hostKeys) == 0 {
		return nil
	}
	return r.hostKeys.Only(aliasesIn(recorded, r.built.Inventory))
}
