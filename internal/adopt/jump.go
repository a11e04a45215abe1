package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A hop is what ssh's options say of a jump host.
type hop struct {
	user, host, port, keyFile string
	options                   string // those given with -o
}

// A jump is the hop that every other SSH machine makes through one machine. A nil one carries none.
type jump struct {
	hop
	via *machine
}

var argsVariables = []string{"ansible_ssh_common_args", "ansible_ssh_extra_args", "ansible_ssh_args"}

// findJump returns the jump that can become the bastion, or nil.
func findJump(t *trial, old *oldInventory, set *machineSet) *jump {
	at := indexBy(set.machines, func(m *machine) (keys []string) {
		for _, a := range m.addresses {
			keys = append(keys, a.Text)
		}
		if m.old != nil {
			keys = append(keys, m.old.Name, m.old.was.Address)
		}
		return keys
	})
	hops := map[*machine]hop{}
	var found *jump
	for _, m := range set.paired {
		hops[m], _ = cutHop(connection.In(old.view, m.old.Host).Args)
		if via := at[hops[m].host]; found == nil && via != nil {
			found = &jump{hops[m], via}
		}
	}
	if found == nil || t.config.IsPinned("bastion") || !found.fitsItsHost() {
		return nil
	}
	jumps := func(m *machine) bool {
		private := address.First(m.addresses, address.Private)
		isAtPrivateAddress := private == "" || m.old.address == "" || m.old.address == private
		return m == found.via || !m.old.was.IsSSH() || (hops[m] == found.hop && isAtPrivateAddress)
	}
	if !lists.Every(set.paired, jumps) {
		return nil
	}
	return found
}

// carries reports whether the bastion will choose a machine's address.
func (j *jump) carries(m *machine) bool {
	return j != nil && m != j.via && m.old.was.IsSSH() && address.First(m.addresses, address.Private) != ""
}

// fitsItsHost reports whether the jump reaches its machine as a bastion would: as Ansible does, or as another user.
func (j *jump) fitsItsHost() bool {
	if j.via.old == nil {
		best, _ := address.Best(j.via.addresses)
		return j.host == best.Text && !j.via.isAddress(j.via.plainName)
	}
	was := j.via.old.was
	isSameHost := j.host == was.Address || j.host == j.via.old.Name
	hasSameKey := j.keyFile == "" || j.keyFile == was.KeyFile
	hasSamePort := cmp.Or(j.port, "22") == cmp.Or(was.Port, "22")
	return isSameHost && hasSameKey && (hasSamePort || j.user != "") && !jsonvar.LooksLikeTemplate(j.user+j.port)
}

// cutHop takes a jump out of ssh's options. The hop is zero if there is none, or one that is not understood.
func cutHop(words []string) (h hop, rest []string) {
	for _, o := range connection.ParseOptions(words) {
		switch {
		case o.Is("ProxyJump"):
			h = parseTarget(o.Value)
		case o.Is("ProxyCommand"):
			h = parseCommand(shell.Split(o.Value))
		default:
			rest = append(rest, o.Words...)
		}
	}
	return h, rest
}

func parseTarget(target string) hop {
	var h hop
	if strings.Contains(target, ",") { // several in a row
		return h
	}
	if user, rest, found := strings.Cut(target, "@"); found {
		h.user, target = user, rest
	}
	h.host, h.port, _ = strings.Cut(target, ":")
	return h
}

// parseCommand reads ssh -W %h:%p HOST, with the options that people add to it.
func parseCommand(words []string) hop {
	if len(words) == 0 || words[0] != "ssh" || !slices.Contains(words, "-W") {
		return hop{}
	}
	var h hop
	for _, o := range connection.ParseOptions(words[1:]) {
		switch {
		case o.Is("User"):
			h.user = o.Value
		case o.Is("Port"):
			h.port = o.Value
		case o.Is("IdentityFile"):
			h.keyFile = o.Value
		case o.Flag == "-o":
			h.options = strings.TrimSpace(h.options + " -o " + shell.Quote(o.Keyword+"="+o.Value))
		case o.Flag == "" && h.host == "":
			target := parseTarget(o.Value)
			h.host, h.user = target.host, cmp.Or(target.user, h.user)
		case o.Flag != "-W" && o.Flag != "-q":
			return hop{}
		}
	}
	return h
}

// removeFrom returns a variable less the jump that bastion replaces, or false if nothing is left of it.
func (j *jump) removeFrom(name string, value any) (any, bool) {
	if j == nil || !slices.Contains(argsVariables, name) {
		return value, true
	}
	h, rest := cutHop(shell.Split(jsonvar.Text(value)))
	if h != j.hop {
		return value, true
	}
	for i, word := range rest {
		rest[i] = shell.Quote(word)
	}
	text := strings.Join(rest, " ")
	if isTemplate(value) && jsonvar.LooksLikeTemplate(text) {
		return inventory.Template(text), true
	}
	return text, text != ""
}

// writeBastion sets the bastion, and returns the variables that only the jump gave its machine.
func (j *jump) writeBastion(t *trial) inventory.Map {
	via := j.via
	name := via.hostname
	said := inventory.Map{{Key: "ansible_user", Value: j.user}, {Key: "ansible_port", Value: j.port}, {Key: "ansible_ssh_private_key_file", Value: j.keyFile}}
	hasOptions := false
	if via.old != nil {
		said = nil
		_, own := cutHop(via.old.was.Args)
		hasOptions = len(own) > 0
	}
	if !hasOptions {
		said.Set("ansible_ssh_extra_args", j.options)
	}
	if via.isAddress(name) {
		name = "jump_host"
		t.config.Add("members", config.Entry{Key: name, Value: jsonvar.List(via.Subject)})
	}
	t.config.Set("bastion", j.target(name), "The other hosts are reached through it, at their private addresses.")
	return lists.Filter(said, func(f inventory.Field) bool { return f.Value != "" })
}

// target adds the user and the port of the jump to the bastion's name, where they are not that host's own.
func (j *jump) target(name string) string {
	if j.via.old == nil || j.user == "" {
		return name
	}
	was := j.via.old.was
	switch port := cmp.Or(j.port, "22"); {
	case port != cmp.Or(was.Port, "22"):
		return j.user + "@" + name + ":" + port
	case j.user != was.User:
		return j.user + "@" + name
	}
	return name
}
