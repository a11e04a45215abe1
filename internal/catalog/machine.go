package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Machine describes a resource type. Each field lists paths in order of
// preference, which covers a provider's generations.
type Machine struct {
	// Only, if set, tells the resources of the type that are machines.
	Only Match
	// Split, if set, makes a resource for each of several machines that one has.
	Split       func(*tfstate.Resource) []*tfstate.Resource
	Name        Paths
	ID          Paths // "id" unless given
	InstanceUID Paths // what changes when the machine is rebuilt, where the ID need not
	// BootDisk is the id of the disk that has the system, where that outlasts the ID, or is replaced without it.
	BootDisk Paths
	// Reinstall are the attributes whose change wipes the machine under its old ID. The first is its image.
	Reinstall Paths
	Zone      Paths
	Login     Paths
	Tags      Paths // each a list, a map, a list of key and value blocks, or a string with ; or ,

	Addresses
	// Static is the configured address of the first interface. It overrides the
	// reported ones, which may be a clone's first lease.
	Static Paths
	// Reported come from a guest agent or a DHCP server, and include loopback
	// and bridge addresses.
	Reported Paths
	Spare    Paths // configured on later interfaces
	// Boot holds cloud-init or Ignition, where that may be all that has an address.
	Boot []Place

	Stopped, Terminated, Template, Windows Match

	// LooksStopped decides where Stopped does not hold, from the attributes in Reads and the facts so far.
	LooksStopped func(*tfstate.Resource, *Facts) bool

	Secret   Paths // secret although neither the state nor the name says so
	Joins    []Join
	Forwards []Forward

	// Container marks what counts as a machine only where there is no other.
	Container bool
	// OptIn is the tags that the type's machines need by default.
	OptIn []string

	// Adjust handles the odd case, from the attributes in Reads.
	Adjust func(*Index, *Machine, *tfstate.Resource, *Facts) error
	Reads  Paths
	// Uses lists what Adjust reads of other types.
	Uses map[string]Paths

	signIn *signIn // nil unless the user asked for logins or keys
}

// Addresses are the paths at which a resource has addresses.
type Addresses struct {
	Public, Private Paths
	IP              Paths // public or private by its range; IPv6 belongs here
	DNS             Paths
}

// Match holds if a value at one of its paths is one of that path's words, in
// any letter case. A word may end in * for any rest, and then start with * too.
type Match map[string][]string

// paths returns what is read of the machine itself.
func (m *Machine) paths() Paths {
	return slices.Concat(m.Name, m.idPaths(), m.InstanceUID, m.BootDisk, m.Reinstall, m.Zone, m.Login, m.Tags, m.Public, m.Private, m.IP, m.DNS, m.Static,
		m.Reported, m.Spare, m.Reads, m.Only.paths(), m.Stopped.paths(), m.Terminated.paths(), m.Template.paths(), m.Windows.paths())
}

// Describes reports whether r, a resource of m's type, is a machine.
func (m *Machine) Describes(r *tfstate.Resource) bool { return m.Only == nil || m.Only.holds(r) }

// HasAddresses reports whether the type has a place for an address, so that a machine without one lacks something.
func (m *Machine) HasAddresses() bool {
	paths := len(m.Public) + len(m.Private) + len(m.IP) + len(m.DNS) + len(m.Static) + len(m.Reported) + len(m.Spare)
	return paths > 0 || len(m.Joins) > 0 || m.Adjust != nil
}

var byID = Paths{"id"}

func (m *Machine) idPaths() Paths {
	if m.ID != nil {
		return m.ID
	}
	return byID
}
