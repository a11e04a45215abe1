package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An endpoint is where ssh ends up.
type endpoint struct{ address, port, route string }

// checkEndpoints refuses machines that Ansible would reach at one place, since the plays of all would run on one of them.
func (r *router) checkEndpoints() {
	endpointOf := func(h host) endpoint {
		c := r.connection(h)
		at := endpoint{strings.ToLower(c.Address), cmp.Or(c.Port, "22"), h.listed.Via + c.Route()}
		if !c.IsSSH() || jsonvar.LooksLikeTemplate(at.address+at.port+at.route) {
			return endpoint{}
		}
		return at
	}
	for _, hosts := range lists.Partition(r.mayShareAddress(), endpointOf) {
		if len(hosts) < 2 { // as behind one router, on ports of their own
			continue
		}
		at := endpointOf(hosts[0])
		if at == (endpoint{}) {
			continue
		}
		byState := lists.Partition(hosts, func(h host) *draft.Source { return h.Origin.Source })
		if i := slices.IndexFunc(byState, func(same []host) bool { return len(same) > 1 }); i >= 0 {
			r.draft.Refuse("shared address", sharedAddress(at, byState[i]))
		} else {
			r.draft.Refuse("shared address", sharedBetweenStates(at, hosts))
		}
	}
}

func sharedAddress(at endpoint, hosts []host) error {
	return hint.Errorf("%s: %s", hosts[0].Origin.Source.Location, at.describe(hosts)).
		Hint(`if the state is out of date, run terraform apply -refresh-only. Otherwise choose another "address", `+
			`or set "host_vars: {%s: {ansible_host: ADDRESS}}"`, yamlfile.FlowText(hosts[1].Name))
}

func sharedBetweenStates(at endpoint, hosts []host) error {
	return hint.Errorf("%s, although they are of different states", at.describe(hosts)).
		Hint(`if their networks differ, read one at a time with "select", or give each its route with "bastion"`)
}

func (at endpoint) describe(hosts []host) string {
	where := at.address
	if slices.ContainsFunc(hosts, func(h host) bool { return len(h.Sensitive) > 0 }) {
		where = "one address" // it may have come from a secret
	}
	return fmt.Sprintf("%s would all be reached at %s, port %s", words.List(namesOf(hosts), 5), where, at.port)
}

func namesOf(hosts []host) []string { return lists.Map(hosts, func(h host) string { return h.Name }) }

var addressVariables = []string{"ansible_ssh_host", "ansible_host"}

// mayShareAddress returns the machines whose address is another's too. Working out a
// whole connection is costly, and on most runs no two have the same address.
func (r *router) mayShareAddress() []host {
	areOwn := r.addressesAreOwn()
	addresses := make([]string, len(r.hosts))
	uses := make(map[string]int, len(r.hosts))
	for i, h := range r.hosts {
		if !h.IsMachine() {
			continue
		}
		vars := h.listed.Vars
		if !areOwn {
			vars = r.view().Pick(h.listed, addressVariables...)
		}
		addresses[i] = strings.ToLower(cmp.Or(vars.Text(addressVariables...), h.Name))
		uses[addresses[i]]++
	}
	var sharing []host
	for i, h := range r.hosts {
		if uses[addresses[i]] > 1 {
			sharing = append(sharing, h)
		}
	}
	return sharing
}

// addressesAreOwn reports whether no group and no file sets an address.
func (r *router) addressesAreOwn() bool {
	sets := func(vars inventory.Map) bool { return vars.Text(addressVariables...) != "" }
	for _, files := range []map[string]inventory.Map{r.options.AnsibleSettings.Groups, r.options.AnsibleSettings.Hosts} {
		for _, vars := range files {
			if sets(vars) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(r.inventory.Groups, func(g *inventory.Group) bool { return sets(g.Vars) })
}
