package mapping

import "github.com/tf-inventory/tf-inventory/inventory"

// Rules say how states become an inventory. The zero value needs no set-up.
// Each field is the config key of the same name; docs/config.md describes them.
//
// A variable may hold any Go value that JSON could: numbers, slices, maps and
// structs keep their types. Text is a template only as an [inventory.Template].
type Rules struct {
	HostsFrom      []string
	Outputs        []string
	RequireTags    []string // nil means each type's default, and empty means none
	IncludeStopped bool
	Pools          string
	AllowEmpty     bool
	ResourceTypes  map[string]*ResourceType // nil declares that a type is not a machine

	Address        []string
	AutoGroups     []string // nil means all, and empty means none
	GroupNames     string
	Attributes     []string
	OutputVars     []string
	Vars           inventory.Map
	GroupVars      map[string]inventory.Map
	HostVars       map[string]inventory.Map
	StaticHosts    map[string]inventory.Map
	StateVars      map[string]string
	AllowTemplates bool
	JSONVars       bool

	Hostnames        []string
	Rename           map[string]string
	Compose          map[string]string
	Filter           string
	Groups           map[string]string
	KeyedGroups      []KeyedGroup
	LeadingSeparator *bool // nil means true
	Strict           bool
	Children         map[string][]string
	Members          map[string][]string

	SSHFromState []string
	Bastion      string
	HostKeys     string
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
