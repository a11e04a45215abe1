package initialize

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// offers returns the settings that the state makes worth trying, as comments.
func (d *draft) offers() string { return d.signInOffer() + d.forwardedOffer() }

// hostKeysOffer is not the default, as it trusts a machine's first key.
func (d *draft) hostKeysOffer() string {
	if d.built == nil || d.built.Config.Rules.HostKeys != "" {
		return ""
	}
	built, err := build.Map(d.built.Config.With(func(c *config.Config) { c.Rules.HostKeys = "per_machine" }), d.stacks, nil)
	if err != nil || !slices.ContainsFunc(built.Inventory.Hosts, func(h *inventory.Host) bool { return h.KeyAlias != "" }) {
		return ""
	}
	return "\n# To trust the first host key of each new machine, and refuse any other after that:\n# host_keys: per_machine\n"
}

// skipsHostKeys reports whether the project turns host key checking off for some host.
func (d *draft) skipsHostKeys() bool {
	ansibleSettings, _ := d.built.AnsibleSettings() // a file that cannot be read is reported later
	for _, c := range connection.ByHost(d.built.Inventory, ansibleSettings) {
		if c.IsSSH() && slices.ContainsFunc(connection.ParseOptions(c.Options()), connection.Option.SkipsHostKeys) {
			return true
		}
	}
	return false
}

// forwardedOffer is not the default, as people on a VPN use the private addresses.
func (d *draft) forwardedOffer() string {
	if d.built == nil || len(d.built.Config.Rules.Address) > 0 {
		return ""
	}
	kinds := []string{"public", "forwarded", "private", "name"}
	built, err := build.MapWithProfiles(d.built.Config.With(func(c *config.Config) { c.Rules.Address = kinds }), d.stacks, nil)
	if err != nil {
		return ""
	}
	var names []string
	for _, h := range built.Inventory.Hosts {
		if at := built.Profiles[h.Name].Forwarded.Text; at != "" && at == h.Vars.Text("ansible_host") {
			names = append(names, h.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("\n# A router forwards a public port to %s. To connect through it:\n# address: [%s]\n", words.Line(words.List(names, 5)), strings.Join(kinds, ", "))
}

// signInOffer returns ssh_from_state as a comment, with what it would add to the plain config. It is "" if that is nothing.
func (d *draft) signInOffer() string {
	if d.built == nil || len(d.built.Config.Rules.SSHFromState) > 0 {
		return ""
	}
	trial := d.built.Config.With(func(c *config.Config) { c.Rules.SSHFromState = []string{"login", "key"} })
	built, err := build.Map(trial, d.stacks, nil)
	if err != nil || built.Refused() != nil {
		return ""
	}
	plain := d.built.Inventory
	before := connection.ByHost(plain, inventory.Surroundings{})
	after := connection.ByHost(built.Inventory, inventory.Surroundings{})
	gains := map[string][]string{}
	for _, h := range plain.Hosts {
		if user := after[h.Name].User; user != before[h.Name].User {
			gains["the user "+user] = append(gains["the user "+user], h.Name)
		}
		if file := after[h.Name].KeyFile; file != before[h.Name].KeyFile {
			gain := "the key " + filepath.Base(file)
			gains[gain] = append(gains[gain], h.Name)
		}
	}
	if len(gains) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\n# The state shows the SSH user or key. That would override -u, remote_user and --private-key, and give:\n")
	for _, gain := range slices.Sorted(maps.Keys(gains)) {
		fmt.Fprintf(&text, "#   %s\n", words.Line(gain+" to "+words.List(gains[gain], 5)))
	}
	return text.String() + "# ssh_from_state: [login, key]\n"
}
