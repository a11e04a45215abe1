package mapping

import (
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Rules say how states become an inventory. The zero value needs no set-up.
// Each field is the config key of the same name; docs/config.md describes them.
type Rules struct {
	HostsFrom      []string
	Outputs        []string
	RequireTags    []string // nil means each type's default, and empty means none
	IncludeStopped bool
	AllowEmpty     bool
	ResourceTypes  map[string]*ResourceType // nil declares that a type is no machine

	Address        []string
	AutoGroups     []string // nil means all, and empty means none
	GroupNames     string
	Attributes     []string
	OutputVars     []string
	Vars           inventory.Map
	GroupVars      map[string]inventory.Map
	AllowTemplates bool
	JSONVars       bool

	Hostnames        []string
	Compose          map[string]string
	Filter           string
	Groups           map[string]string
	KeyedGroups      []KeyedGroup
	LeadingSeparator *bool // nil means true
	Strict           bool
	Children         map[string][]string
	Members          map[string][]string

	Bastion  string
	HostKeys string
	// Surroundings let the jump through Bastion use the login, port and key
	// that Ansible finds outside the inventory.
	Surroundings inventory.Surroundings

	// Style, if set, names and describes machines in place of the built-in rules.
	Style *Style
}

// KeyedGroup makes a group for each value of an expression.
type KeyedGroup struct {
	Key               string
	Prefix            string
	Separator         *string // nil means "_"
	ParentGroup       string
	DefaultValue      *string
	TrailingSeparator *bool
}

// ResourceType describes a machine type by attribute paths, best first. For a
// built-in type, a field that is not nil replaces the built-in one.
type ResourceType struct {
	Name, ID, Zone, Login, Tags        []string
	PublicIP, PrivateIP, IP, IPv6, DNS []string
	Secret                             []string
	// Each maps a path to the values at which it holds.
	Stopped, Template, Windows map[string][]string
}

// A Style presents machines as another inventory tool does. Everything else,
// from reading sources to keeping names apart, stays as it is.
type Style struct {
	// Adopts reports whether to offer Describe a type that is no known machine. It may be nil.
	Adopts func(resourceType string) bool
	// Describe returns the look of a machine, or false if it is no host.
	Describe func(Machine) (Look, bool)
	// Shared turns a state's outputs, less the secrets, into variables of all its hosts. It may be nil.
	Shared func(outputs inventory.Map) inventory.Map
	// KeepOrder orders a group's hosts as their resources are, not by name.
	KeepOrder bool
}

// Machine is what a Style is shown.
type Machine struct {
	Resource   *tfstate.Resource
	State      *tfstate.State
	Attributes inventory.Map // less the secrets
	Name       string        // its own, or ""
	Address    string        // its best, or ""
	Options    inventory.Map // host variables that the user wrote on the machine itself
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map
}

// RuleError is a fault in Rules.
type RuleError struct {
	Key string // the config key and the path below it, such as "groups.web" or "keyed_groups.0"
	Err error
}

func (e *RuleError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *RuleError) Unwrap() error { return e.Err }
