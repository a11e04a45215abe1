package mapping

import (
	"errors"

	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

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
	Pools          string // "live" takes each Input's Members
	AllowEmpty     bool
	ResourceTypes  map[string]*ResourceType // nil declares that a type is no machine

	Address        []string
	AutoGroups     []string // nil means all, and empty means none
	GroupNames     string
	Attributes     []string
	OutputVars     []string
	Vars           inventory.Map
	GroupVars      map[string]inventory.Map
	HostVars       map[string]inventory.Map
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

	SSHFromState []string // "key" needs each Input's Locate
	Bastion      string
	HostKeys     string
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

// RuleError is a fault in Rules.
type RuleError struct {
	Key string // the config key and the path below it, such as "groups.web" or "keyed_groups.0"
	Err error
}

func (e *RuleError) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *RuleError) Unwrap() error { return e.Err }

// asRuleError gives a stage's fault the public type.
func asRuleError(err error) error {
	var fault *trace.Fault
	if errors.As(err, &fault) {
		return &RuleError{Key: fault.Key, Err: fault.Err}
	}
	return err
}
