package route

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// jump sends every SSH host through its state's bastion.
func (r *router) jump(name string, withoutFilter func() *draft.Draft) error {
	found := r.bastions(name)
	r.addFilteredBastions(found, withoutFilter)
	routes, err := r.routes(name, found)
	if err != nil {
		return err
	}
	areSeveral := len(lists.Set(slices.Collect(maps.Values(routes)))) > 1
	var direct []string
	for _, h := range r.hosts {
		via := routes[h.Origin.Source]
		if h.Origin.Kind == mapping.FromConfig || !r.connection(h).IsSSH() || (via != nil && via.name == h.Name) {
			continue
		}
		if via == nil {
			direct = append(direct, h.Origin.Source.Location)
			continue
		}
		if err := r.sendThrough(via, h); err != nil {
			return err
		}
		if areSeveral {
			// Ansible shares connections by address, and two networks may use the same ones.
			r.set(h, "ansible_control_path", "%(directory)s/"+digest(via.name, h.Name)+"-%%r", "bastion")
		}
	}
	if direct != nil {
		r.draft.Warn("the hosts of %s are reached directly, as neither that state nor exactly one of its environment has the bastion %s",
			words.List(lists.Distinct(direct), 5), name)
	}
	return nil
}

// routes returns the bastion of each state with hosts, which is nil if they are reached directly.
func (r *router) routes(name string, found bastions) (bastions, error) {
	var outside *bastion
	if len(found) == 0 {
		var err error
		if outside, err = r.outsideBastion(name); err != nil {
			return nil, err
		}
	}
	holders := slices.Collect(maps.Keys(found))
	routes := bastions{}
	for _, h := range r.hosts {
		source := h.Origin.Source
		if _, isKnown := routes[source]; isKnown || h.Origin.Kind == mapping.FromConfig {
			continue
		}
		routes[source] = cmp.Or(outside, found[source])
		if routes[source] != nil {
			continue
		}
		if agreeing := source.Agreeing(holders); len(agreeing) == 1 {
			routes[source] = found[agreeing[0]]
		}
	}
	return routes, nil
}

// A bastion is a host to jump through.
type bastion struct {
	name        string
	vars        inventory.Map // of its connection, as Ansible would see them
	isSensitive bool          // one of those is
	user, port  string        // for the jump only; vars has them too

	isOutside, isListed bool // of the inventory's hosts; among its Bastions
}

func (r *router) asBastion(h host) *bastion {
	marks := r.view().SensitivePaths(h.listed)
	return &bastion{
		name:        h.Name,
		vars:        r.view().Pick(h.listed, connection.Variables...),
		isSensitive: slices.ContainsFunc(connection.Variables, func(name string) bool { return secret.Touches(marks, []string{name}) }),
	}
}

// bastions holds the bastion of each state that has one.
type bastions map[*draft.Source]*bastion

// bastions finds the bastion of each state by a name, or else by USER@HOST[:PORT].
func (r *router) bastions(value string) bastions {
	found := r.bastionsCalled(value)
	to, isTarget := parseTarget(value)
	if len(found) > 0 || !isTarget {
		return found
	}
	found = r.bastionsCalled(to.host)
	if len(found) == 0 {
		found = r.bastionsAt(to)
	}
	for _, b := range found {
		to.applyTo(b)
	}
	return found
}

// bastionsCalled finds the first host of the group of that name, or else the host of that name, in each state.
func (r *router) bastionsCalled(name string) bastions {
	var named []*draft.Host
	g := r.draft.Group(name)
	if g != nil {
		named = r.draft.MemberList().Members(g)
	}
	listed := make(map[*draft.Host]host, len(r.hosts))
	for _, h := range r.hosts {
		listed[h.Host] = h
		if h.Name == name || h.BareName == name {
			named = append(named, h.Host)
		}
	}
	found := bastions{}
	for _, h := range named {
		if found[h.Origin.Source] == nil {
			found[h.Origin.Source] = r.asBastion(listed[h])
		}
	}
	return found
}

func (r *router) unknownBastion(name string) error {
	return options.Blame("bastion", hint.Errorf("no host, and no group with hosts, is called %q", name).
		Hint("the nearest host is %s, and a host outside the inventory is written USER@HOST[:PORT]", words.Nearest(name, namesOf(r.hosts))))
}

func (r *router) sendThrough(via *bastion, h host) error {
	r.usePrivateAddress(h)
	args, err := r.proxyArgs(via, h)
	if err != nil {
		return err
	}
	variables := []string{"ansible_ssh_common_args"}
	if len(r.view().Pick(h.listed, variables...)) > 0 {
		variables = extraArgs // the user's own stays as it is
	}
	r.addArgs(h, variables, args, "bastion")
	h.listed.Via = via.name
	if !via.isOutside {
		h.listed.ViaUser, h.listed.ViaPort = via.user, via.port
	}
	listOutside(r.inventory, via)
	return nil
}

func (r *router) usePrivateAddress(h host) {
	private := address.First(h.Facts.Addresses, address.Private)
	isLeftToGroup := !h.HasAddress()
	if private == "" || isLeftToGroup || h.KeepsAddress || h.AddressKind == address.Private {
		return
	}
	r.set(h, "ansible_host", private, "its private address, as it is behind the bastion")
	if h.OwnPort != 0 {
		r.set(h, "ansible_port", int64(h.OwnPort), "its own port, as it is behind the bastion")
	}
}

// proxyArgs returns ssh's options for reaching h through via. ProxyJump would
// be shorter, but cannot carry a key.
func (r *router) proxyArgs(via *bastion, h host) (sshArgs, error) {
	args := sshArgs{isSensitive: via.isSensitive}
	c := connection.Of(via.name, via.vars)
	command := []string{"ssh", "-W", "'[%h]:%p'"}
	if c.User == "" && r.connection(h).User == "" {
		command = append(command, "-l", "%r") // whatever -u gives them both
	}
	for _, word := range append(c.Options(), "--", c.Address) {
		switch {
		case !jsonvar.LooksLikeTemplate(word):
			command = append(command, quote(word))
		case via.isUsersTemplate(word): // quoting would break the template's own quotes
			command = append(command, word)
			args.isTemplate = true
		default:
			return args, options.Blame("bastion", hint.Errorf("a connection variable of %s contains template delimiters", via.name).Hint(`remove them, or set "allow_templates: true"`))
		}
	}
	args.text = `-o ProxyCommand="` + strings.Join(command, " ") + `"`
	return args, nil
}

func (b *bastion) isUsersTemplate(word string) bool {
	return slices.ContainsFunc(b.vars, func(f inventory.Field) bool {
		template, _ := f.Value.(inventory.Template)
		return strings.Contains(string(template), word)
	})
}

var escapeInQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quote protects a word from ssh's tokens, from its shell, and from Ansible's splitting.
func quote(word string) string {
	word = strings.ReplaceAll(word, "%", "%%")
	return escapeInQuotes.Replace(shell.Quote(word))
}
