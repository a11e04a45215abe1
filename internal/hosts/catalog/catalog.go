// Package catalog knows which resource types are machines and where each keeps
// its name, addresses and tags. A resource goes in and neutral facts come out.
//
// A machine type is data: see [Machine], and a file for each provider.
package catalog

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Machine describes a resource type. Each field lists paths in order of
// preference, which covers a provider's generations.
type Machine struct {
	Name  Paths
	ID    Paths // "id" unless given
	Birth Paths // what changes when the machine is rebuilt, where the ID need not
	Zone  Paths
	Login Paths
	Tags  Paths // each a list, a map, a list of key and value blocks, or a string with ; or ,

	Addresses
	// Static is the configured address of the first interface. It beats the
	// reported ones, which may be a clone's first lease.
	Static Paths
	// Reported come from a guest agent or a DHCP server, and include loopback
	// and bridge addresses.
	Reported Paths
	Spare    Paths // configured on later interfaces

	Stopped, Terminated, Template, Windows Match

	// LooksStopped decides where Stopped does not hold, from the attributes in Reads and the facts so far.
	LooksStopped func(*tfstate.Resource, *Facts) bool

	Secret Paths // secret although neither the state nor the name says so
	Joins  []Join

	// Container marks what counts as a machine only where there is no other.
	Container bool
	// OptIn is the tags that the type's machines need by default.
	OptIn []string
	// OptInVariable names an environment variable whose list replaces OptIn.
	OptInVariable string

	// Adjust handles the odd case, from the attributes in Reads.
	Adjust func(*Index, *Machine, *tfstate.Resource, *Facts) error
	Reads  Paths
	// Uses lists what Adjust reads of other types.
	Uses map[string]Paths
}

// Addresses are the paths at which a resource has addresses.
type Addresses struct {
	Public, Private Paths
	IP              Paths // public or private by its range; IPv6 belongs here
	DNS             Paths
}

// A Join takes facts from other resources, managed or data, in any module:
// those where a value at Theirs equals one at Ours, in any letter case.
type Join struct {
	Types        []string
	Ours, Theirs Paths
	Unique       bool // skip a value at Ours that another resource of our type has too
	Addresses
	TagKey, TagValue string
	Stopped, Windows Match
	Then             []Join // go on from the joined resource

	// Secondary addresses answer only once the guest has set them up, so the machine's own come first.
	Secondary bool
	// OnlyIPv4 is for a resource that holds IPv6 as a range, not as an address.
	OnlyIPv4 bool
	// Replaces lists the paths whose addresses the machine loses by this join.
	Replaces Paths
}

// Match holds if a value at one of its paths is one of that path's words, in
// any letter case. A word may end in * for any rest.
type Match map[string][]string

// A Provider is the machine types of one Terraform provider.
type Provider struct {
	Title    string
	Machines map[string]*Machine
	// Pools own machines that are in no state.
	Pools []string
}

// Providers returns the built-in catalogue.
var Providers = sync.OnceValue(func() []Provider {
	return []Provider{
		alibaba(), aws(), azure(), civo(), cloudDirector(), cloudStack(), digitalOcean(), docker(), equinix(), esxi(), exoscale(),
		google(), hetzner(), huawei(), ibm(), ionos(), libvirt(), linode(), lxd(), multipass(), naver(), nutanix(), oci(),
		openNebula(), openStack(), openTelekom(), proxmox(), sakura(), scaleway(), tencent(), triton(), upCloud(),
		virtualBox(), vSphere(), vultr(), xenOrchestra(), yandex(),
	}
})

// Catalog is the built-in types with the user's changes.
type Catalog struct {
	machines map[string]*Machine // nil for a type that the user switched off
	vendors  map[string]bool     // the first words of the built-in types
	pools    []string
	services map[string]service

	once  sync.Once
	reads map[string]Paths
}

// New returns the built-in catalogue.
func New() *Catalog {
	c := &Catalog{machines: make(map[string]*Machine, 100), vendors: map[string]bool{}, services: services()}
	for _, p := range Providers() {
		c.pools = append(c.pools, p.Pools...)
		for name, m := range p.Machines {
			c.machines[name] = m.withOptIn()
			c.vendors[firstWord(name)] = true
		}
	}
	return c
}

// withOptIn reads the environment, once, so that nothing that uses the catalogue depends on it.
func (m *Machine) withOptIn() *Machine {
	if m.OptInVariable == "" {
		return m
	}
	tags, isSet := os.LookupEnv(m.OptInVariable)
	if !isSet {
		return m
	}
	changed := *m
	changed.OptIn = strings.Fields(strings.ReplaceAll(tags, ",", " "))
	return &changed
}

// Set describes a type, or with nil declares that it is no machine. It must
// come before the catalogue is used.
func (c *Catalog) Set(resourceType string, m *Machine) { c.machines[resourceType] = m }

// Machine returns the description of a type, or nil if it is no machine.
func (c *Catalog) Machine(resourceType string) *Machine { return c.machines[resourceType] }

// IsPool reports whether a type runs machines that the state does not list.
func (c *Catalog) IsPool(resourceType string) bool { return slices.Contains(c.pools, resourceType) }

// Knows reports whether the type was described, or its provider is built in.
func (c *Catalog) Knows(resourceType string) bool {
	_, described := c.machines[resourceType]
	return described || c.vendors[firstWord(resourceType)]
}

// Suspects reports whether a type of an unknown provider looks like a machine.
func (c *Catalog) Suspects(resourceType string) bool {
	switch resourceType[strings.LastIndexByte(resourceType, '_')+1:] {
	case "instance", "server", "vm", "machine":
		return !c.Knows(resourceType)
	}
	return false
}

func firstWord(resourceType string) string {
	word, _, _ := strings.Cut(resourceType, "_")
	return word
}

// Keep reports whether describing machines needs an attribute.
func (c *Catalog) Keep(resourceType, attribute string) bool {
	return slices.ContainsFunc(c.Reads()[resourceType], func(path string) bool {
		first, _ := cutStep(path)
		return first == attribute
	})
}

// Reads returns every path that the catalogue reads, by resource type.
func (c *Catalog) Reads() map[string]Paths {
	c.once.Do(func() {
		c.reads = make(map[string]Paths, 2*len(c.machines))
		for name, m := range c.machines {
			if m == nil {
				continue
			}
			c.note(name, m.paths())
			c.noteJoins([]string{name}, m.Joins)
			for other, paths := range m.Uses {
				c.note(other, paths)
			}
		}
		for name, s := range c.services {
			c.note(name, s.at)
			c.noteJoins([]string{name}, s.joins)
		}
	})
	return c.reads
}

// paths returns what is read of the machine itself.
func (m *Machine) paths() Paths {
	return slices.Concat(m.Name, m.idPaths(), m.Birth, m.Zone, m.Login, m.Tags, m.Public, m.Private, m.IP, m.DNS, m.Static,
		m.Reported, m.Spare, m.Reads, m.Stopped.paths(), m.Terminated.paths(), m.Template.paths(), m.Windows.paths())
}

func (c *Catalog) note(resourceType string, lists ...Paths) {
	c.reads[resourceType] = append(c.reads[resourceType], slices.Concat(lists...)...)
}

func (c *Catalog) noteJoins(from []string, joins []Join) {
	for _, j := range joins {
		for _, name := range from {
			c.note(name, j.Ours)
		}
		for _, name := range j.Types {
			c.note(name, j.Theirs, j.Public, j.Private, j.IP, j.DNS, j.Stopped.paths(), j.Windows.paths())
			if j.TagKey != "" {
				c.note(name, Paths{j.TagKey, j.TagValue})
			}
		}
		c.noteJoins(j.Types, j.Then)
	}
}

var byID = Paths{"id"}

func (m *Machine) idPaths() Paths {
	if m.ID != nil {
		return m.ID
	}
	return byID
}

// attached is the commonest join: a resource that names the machine's id and
// holds a public address.
func attached(machineID, address string, types ...string) Join {
	return Join{Types: types, Ours: byID, Theirs: Paths{machineID}, Addresses: Addresses{Public: Paths{address}}}
}

// through is a join by way of an association resource, which names the
// machine's id and the id of the resource that holds the address.
func through(association, machineID, addressID, holder, address string) Join {
	held := attached("id", address, holder)
	held.Ours = Paths{addressID}
	return Join{Types: []string{association}, Ours: byID, Theirs: Paths{machineID}, Then: []Join{held}}
}

// secondary returns j for addresses that the guest has to set up.
func (j Join) secondary() Join {
	j.Secondary = true
	j.OnlyIPv4 = true
	return j
}

// replacing returns j for an address that takes the place of those at the paths.
func (j Join) replacing(paths ...string) Join {
	j.Replaces = paths
	return j
}
