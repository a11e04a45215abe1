package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const ungrouped = "ungrouped"

// An oldInventory is the inventory to adopt, with the files and the plays around it.
type oldInventory struct {
	*inventory.Inventory
	name    string
	view    *inventory.View
	hosts   []*oldHost         // less the members of pools that the states do not have
	dropped []*oldHost         // those members
	groups  []*inventory.Group // less all and ungrouped

	hostNamed  map[string]*oldHost
	groupNamed map[string]*inventory.Group

	retyped []string
	files   []setup.VarsEntry
	idle    []string
	isUsed  map[string]bool // the groups that it lacks, and that a play or group_vars/ names
}

// An oldHost is a host of the old inventory. One without a machine becomes a static host.
type oldHost struct {
	*inventory.Host
	was           connection.Connection // how Ansible reached it
	userInAddress bool

	machine *machine
	sameAs  *oldHost // it is a second name for that host's machine

	name    string // that it is to have
	address string // that it is to have; empty if any will do
}

func readOld(job Job) *oldInventory {
	old := &oldInventory{
		Inventory: job.Old, name: job.Name, view: inventory.NewView(job.Old, inventory.Surroundings{}),
		hostNamed: map[string]*oldHost{}, groupNamed: map[string]*inventory.Group{}, isUsed: map[string]bool{},
		retyped: job.Retyped, files: job.Files, idle: job.Idle,
	}
	ansibleSettings := inventory.NewView(job.Old, job.AnsibleSettings)
	for _, h := range job.Old.Hosts {
		old.hostNamed[h.Name] = newOldHost(h, connection.In(ansibleSettings, h))
		old.hosts = append(old.hosts, old.hostNamed[h.Name])
	}
	for _, g := range job.Old.Groups {
		if g.Name != inventory.All && g.Name != ungrouped {
			old.groups = append(old.groups, g)
			old.groupNamed[g.Name] = g
		}
	}
	for _, name := range job.Idle {
		old.isUsed[name] = true
	}
	for _, entry := range job.Files {
		if entry.IsOfGroup && old.groupNamed[entry.Owner] == nil {
			old.isUsed[entry.Owner] = true
		}
	}
	return old
}

// newOldHost takes apart user@address, which works because Ansible passes it to ssh as it is.
func newOldHost(h *inventory.Host, was connection.Connection) *oldHost {
	old := &oldHost{Host: h, name: h.Name, was: was}
	user, host, hasUser := strings.Cut(was.Address, "@")
	if !hasUser || jsonvar.LooksLikeTemplate(was.Address) {
		return old
	}
	old.was.Address = host
	if h.Name == was.Address {
		old.name = host
	}
	if was.User == "" {
		old.was.User = user
		old.userInAddress = true
	}
	return old
}

// named returns the hosts with some names, less those that were dropped.
func (o *oldInventory) named(names []string) []*oldHost {
	var hosts []*oldHost
	for _, name := range names {
		if h := o.hostNamed[name]; h != nil {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// members returns the hosts of a group and of its children.
func (o *oldInventory) members(group string) []*oldHost { return o.named(o.view.Members(group)) }

// machines returns the paired machines, in the order of their hosts.
func (o *oldInventory) machines() []*machine { return machinesOf(o.hosts) }

func machinesOf(hosts []*oldHost) []*machine {
	var machines []*machine
	for _, h := range hosts {
		if h.machine != nil {
			machines = append(machines, h.machine)
		}
	}
	return machines
}

func (o *oldInventory) staticHosts() []*oldHost {
	return lists.Filter(o.hosts, func(h *oldHost) bool { return h.machine == nil })
}

// groupsOf names the groups that contain a host, also through their children.
func (o *oldInventory) groupsOf(h *oldHost) []string {
	var names []string
	for _, g := range o.view.Groups(h.Name) {
		if o.groupNamed[g.Name] != nil {
			names = append(names, g.Name)
		}
	}
	slices.Sort(names)
	return names
}
