// Package connection reads from a host's variables how Ansible would reach it.
package connection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/hostvars"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Connection is how a host is reached. Empty fields leave it to SSH's defaults.
type Connection struct {
	Plugin  string // without its collection: ssh, winrm, local, docker
	Address string
	Port    string
	User    string
	KeyFile string
	// Args are the host's options for ssh, as words.
	Args []string
	// SkipHostKeys is set where Ansible's host key checking is off.
	SkipHostKeys bool
}

// Variables are those that make a connection.
var Variables = []string{
	"ansible_connection",
	"ansible_host", "ansible_ssh_host",
	"ansible_port", "ansible_ssh_port",
	"ansible_user", "ansible_ssh_user",
	"ansible_private_key_file", "ansible_ssh_private_key_file",
	"ansible_ssh_args", "ansible_ssh_common_args", "ansible_ssh_extra_args",
	"ansible_host_key_checking", "ansible_ssh_host_key_checking",
}

// In returns the connection of one of a view's hosts.
func In(view *inventory.View, h *inventory.Host) Connection {
	return Of(h.Name, view.Pick(h, Variables...))
}

// Of returns the connection of a host with these effective variables.
func Of(name string, vars inventory.Map) Connection {
	plugin := cmp.Or(vars.Text("ansible_connection"), "ssh")
	if !jsonvar.LooksLikeTemplate(plugin) {
		plugin = plugin[strings.LastIndexByte(plugin, '.')+1:]
	}
	// The older spellings win, as they do in Ansible.
	c := Connection{
		Plugin:  plugin,
		Address: cmp.Or(vars.Text("ansible_ssh_host", "ansible_host"), name),
		Port:    vars.Text("ansible_ssh_port", "ansible_port"),
		User:    vars.Text("ansible_ssh_user", "ansible_user"),
		KeyFile: vars.Text("ansible_ssh_private_key_file", "ansible_private_key_file"),
		Args:    withoutSharing(shell.Split(vars.Text("ansible_ssh_args"))),
	}
	// Ansible puts these options first, and ssh takes the first of each.
	for _, o := range slices.Backward(ParseOptions(c.Args)) {
		switch {
		case o.Is("Port"):
			c.Port = o.Value
		case o.Is("User"):
			c.User = o.Value
		}
	}
	c.Args = append(c.Args, shell.Split(vars.Text("ansible_ssh_common_args")+" "+vars.Text("ansible_ssh_extra_args"))...)
	switch strings.ToLower(vars.Text("ansible_ssh_host_key_checking", "ansible_host_key_checking")) {
	case "false", "no", "off", "0", "n", "f":
		c.SkipHostKeys = true
	}
	return c
}

// withoutSharing drops the options by which Ansible shares connections among its
// own tasks. In a probe or a jump, they would leave an ssh running.
func withoutSharing(words []string) []string {
	return wordsOf(words, func(o Option) bool { return !o.Is("ControlMaster", "ControlPath", "ControlPersist") })
}

// ByHost returns the connection of each host and bastion of inv, by its name. It resolves references to other hosts' addresses.
func ByHost(inv *inventory.Inventory, ansibleSettings inventory.Surroundings) map[string]Connection {
	view := inventory.NewView(inv, ansibleSettings)
	resolver := hostvars.NewResolver(inv, view)
	connections := make(map[string]Connection, len(inv.Hosts))
	for _, h := range inv.Hosts {
		connections[h.Name] = Of(h.Name, resolver.Vars(h, view.Pick(h, Variables...)))
	}
	for _, b := range inv.Bastions {
		connections[b.Name] = Of(b.Name, b.Vars)
	}
	return connections
}

// IsSSH reports whether the host is reached over SSH.
func (c Connection) IsSSH() bool {
	switch c.Plugin {
	case "ssh", "smart", "paramiko", "paramiko_ssh", "libssh", "network_cli":
		return true
	}
	return false
}

// Route returns the options of ssh that can change which machine an address leads to.
func (c Connection) Route() string {
	route := wordsOf(c.Args, func(o Option) bool {
		return o.IsProxy() || o.Is("HostName", "Port") || o.Flag == "-F" || jsonvar.LooksLikeTemplate(strings.Join(o.Words, " "))
	})
	return strings.Join(route, " ")
}

// HasProxy reports whether the host's own options send ssh through another host or program.
func (c Connection) HasProxy() bool { return slices.ContainsFunc(ParseOptions(c.Args), Option.IsProxy) }

// Options returns the options of ssh that make this connection.
func (c Connection) Options() []string {
	var options []string
	for _, o := range [][2]string{{"-p", c.Port}, {"-l", c.User}, {"-i", c.KeyFile}} {
		if o[1] != "" {
			options = append(options, o[0], o[1])
		}
	}
	if c.SkipHostKeys {
		options = append(options, "-o", "StrictHostKeyChecking=no")
	}
	return append(options, c.Args...)
}
