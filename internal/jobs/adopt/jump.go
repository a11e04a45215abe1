package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/text/shell"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A hop is what ssh's options say of a jump host.
type hop struct {
	user, host, port, keyFile string
	options                   string // those given with -o
}

// A jump is the hop that every other SSH host makes through one machine.
type jump struct {
	hop
	via *machine
}

var argsVariables = []string{"ansible_ssh_common_args", "ansible_ssh_extra_args", "ansible_ssh_args"}

// findJump returns the jump that can become the bastion, or nil.
func (p *plan) findJump() *jump {
	byAddress := indexBy(p.machines, func(m *machine) (keys []string) {
		for _, a := range m.addresses {
			keys = append(keys, a.Text)
		}
		if m.pair != nil {
			keys = append(keys, m.pair.old.Name, m.pair.was.Address)
		}
		return keys
	})
	hops := map[*pair]hop{}
	var found *jump
	for _, pr := range p.pairs {
		hops[pr], _ = cutHop(connection.In(p.oldView, pr.old).Args)
		if found == nil && byAddress[hops[pr].host] != nil {
			found = &jump{hops[pr], byAddress[hops[pr].host]}
		}
	}
	if found == nil || p.Config.IsPinned("bastion") || found.via.host == nil || !found.fitsItsHost() {
		return nil
	}
	jumps := func(pr *pair) bool {
		private := address.First(pr.addresses, address.Private)
		isAtPrivateAddress := private == "" || pr.reached == "" || pr.reached == private
		return pr.machine == found.via || !pr.was.IsSSH() || hops[pr] == found.hop && isAtPrivateAddress
	}
	if !every(p.pairs, jumps) {
		return nil
	}
	return found
}

// fitsItsHost reports whether the jump reaches its machine as Ansible does, since a bastion is reached so.
func (j *jump) fitsItsHost() bool {
	if j.via.pair == nil {
		best, _ := address.Best(j.via.addresses)
		return j.host == best.Text && !j.via.isAddress(j.via.firstName)
	}
	was := j.via.pair.was
	agrees := func(given, own string) bool { return given == "" || given == own }
	isSameHost := j.host == was.Address || j.host == j.via.pair.old.Name
	return isSameHost && agrees(j.user, was.User) && agrees(j.keyFile, was.KeyFile) && cmp.Or(j.port, "22") == cmp.Or(was.Port, "22")
}

// cutHop takes a jump out of ssh's options. The hop is zero if there is none, or one that is not understood.
func cutHop(words []string) (h hop, rest []string) {
	for i, word := range words {
		option, length := word, 1
		if (word == "-o" || word == "-J") && i+1 < len(words) {
			option, length = word+words[i+1], 2
		}
		name, value, _ := strings.Cut(strings.Replace(option, " ", "=", 1), "=")
		if before, after, found := strings.Cut(option, "="); found && !strings.Contains(before, " ") {
			name, value = before, after
		}
		switch {
		case strings.HasPrefix(option, "-J"):
			h = parseTarget(option[2:])
		case strings.EqualFold(name, "-oProxyJump"):
			h = parseTarget(value)
		case strings.EqualFold(name, "-oProxyCommand"):
			h = parseCommand(shell.Split(value))
		default:
			continue
		}
		return h, slices.Concat(words[:i], words[i+length:])
	}
	return hop{}, words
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
	for i := 1; i < len(words); i++ {
		word := words[i]
		takesValue := slices.Contains([]string{"-W", "-l", "-p", "-i", "-o"}, word)
		if takesValue && i+1 < len(words) {
			i++
		}
		switch {
		case word == "-W" || word == "-q":
		case word == "-l":
			h.user = words[i]
		case word == "-p":
			h.port = words[i]
		case word == "-i":
			h.keyFile = words[i]
		case word == "-o":
			h.options = strings.TrimSpace(h.options + " -o " + shell.Quote(words[i]))
		case strings.HasPrefix(word, "-") || h.host != "":
			return hop{}
		default:
			target := parseTarget(word)
			h.host, h.user = target.host, cmp.Or(target.user, h.user)
		}
	}
	return h
}

// withoutJump returns a variable less the jump that bastion replaces, or false if nothing is left of it.
func (p *plan) withoutJump(name string, value any) (any, bool) {
	if p.jump == nil || !slices.Contains(argsVariables, name) {
		return value, true
	}
	h, rest := cutHop(shell.Split(jsonvar.Text(value)))
	if h != p.jump.hop {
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

// writeBastion gives the bastion what only the jump said of it.
func (p *plan) writeBastion() {
	if p.jump == nil {
		return
	}
	j := p.jump
	name := j.via.firstName
	said := inventory.Map{{Key: "ansible_user", Value: j.user}, {Key: "ansible_port", Value: j.port}, {Key: "ansible_ssh_private_key_file", Value: j.keyFile}}
	hasOptions := false
	if j.via.pair != nil {
		name, said = j.via.host.Name, nil
		_, own := cutHop(j.via.pair.was.Args)
		hasOptions = len(own) > 0
	}
	if !hasOptions {
		said.Set("ansible_ssh_extra_args", j.options)
	}
	said = filter(said, func(f inventory.Field) bool { return f.Value != "" })
	if j.via.isAddress(name) {
		p.Config.Add("members", config.Entry{Key: "jump_host", Value: jsonvar.List(j.via.exactGlob())})
		name = "jump_host"
	} else if j.via.pair == nil && p.Config.Has("hostnames") {
		p.Config.Add("rename", config.Entry{Key: j.via.Subject, Value: name})
	}
	p.Config.Set("bastion", name, "The other hosts are reached through it, at their private addresses.")
	switch {
	case j.via.pair != nil:
		for _, f := range said {
			p.templates.setOwn(j.via.pair, f.Key, f.Value)
		}
	case len(said) > 0:
		p.Config.Add("host_vars", config.Entry{Key: j.via.exactGlob(), Value: said, Comment: "for the jump"})
	}
}
