package mapping

// A HostKind is the kind of thing that a host comes from.
type HostKind uint8

// The kinds of host.
const (
	FromResource    HostKind = iota // a resource that is one machine
	FromPool                        // one of the machines that a resource lists
	FromOutput                      // an entry of an output
	FromFile                        // a host of an inventory that a file resource renders
	FromDeclaration                 // a resource of an Ansible provider
	FromConfig                      // static_hosts
)

// IsMachine reports whether the state records the machine itself, and not only a description of it.
func (k HostKind) IsMachine() bool { return k == FromResource || k == FromPool }

// A Profile is where a host comes from and what the states say of it, whatever the rules make of it.
type Profile struct {
	// These three together tell it from every other host, under any rules.
	Source  string
	Subject string // a Terraform address, or output.NAME
	Entry   string // what that output or pool calls it

	Kind      HostKind
	IsMachine bool   // as its Kind is
	Block     string // the name of its resource or output
	Index     any    // its tf_index, or nil

	Name      string    // a machine's own, or ""
	NameFrom  string    // the path of the attribute that has it
	Addresses []Address // best first within each kind
	Forwarded Address   // the router's that leads to its SSH port; zero if there is none
}

// An Address is one of those that a host has.
type Address struct {
	Text string
	Kind string // public, private, ipv6, dns or forwarded
	From string // the attribute or resource that gave it
	Port int64  // of a forwarded one; zero under a static NAT
}

// A GroupKind is the kind of thing that a derived group is named after.
type GroupKind string

// The kinds of derived group. The first eight are the words of auto_groups.
const (
	ByResource  GroupKind = "resource"
	ByTag       GroupKind = "tags"
	ByType      GroupKind = "type"
	ByZone      GroupKind = "zone"
	ByModule    GroupKind = "module"
	ByWorkspace GroupKind = "workspace"
	ByLogin     GroupKind = "login"
	ByWindows   GroupKind = "windows"

	ByOutput   GroupKind = "output"   // an output's name, a key in it, or a record's field "group"
	ByWildcard GroupKind = "wildcard" // a named wildcard of a source
	ByState    GroupKind = "state"    // one of several states, which shares values with its hosts
	ByPlaybook GroupKind = "playbook" // an ansible_playbook resource
	ByCompat   GroupKind = "compat"   // the tool that a mode replaces
)

// A GroupOrigin is what a derived group is named after. A resource and a tag can give the same group.
type GroupOrigin struct {
	Kind  GroupKind
	Key   string // the tag's key, the output's name or the wildcard's name; empty for a tag that is only a word
	Value string // as the state spells it: the resource's name, the zone, the tag's value and so on
}
