package options

import (
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Mode decides which machines are listed and what they look like. The built-in behaviour is
// one mode, and each tool that "compat" replaces is another. The steps never ask which one they have.
type Mode interface {
	// Reads reports whether the mode needs an attribute besides those that the catalogue and the rules name.
	Reads(resourceType, attribute string) bool
	// ListsUnknownType reports whether a type that the catalogue lacks may be a machine all the same.
	ListsUnknownType(resourceType string) bool
	// ListsPool reports whether the members of a type of pool may be hosts.
	ListsPool(resourceType string) bool
	// ListsContainers reports whether containers are hosts in a state that has other machines too.
	ListsContainers() bool

	// Describe gives machines their variables and groups. It may propose names for them, or leave them out.
	Describe(d *draft.Draft, machines []*draft.Host, o *Options) error
	// SharedVars returns the variables that every host of a state gets.
	SharedVars(source *draft.Source) inventory.Map

	// GroupName returns the valid name of a group that a rule makes.
	GroupName(name string) string
	// MayLack reports whether a machine may lack one of the mode's variables. A rule then must not see the attribute of that name instead.
	MayLack(variable string) bool
	// CheckPath fails if a rule reads a path that can have no value, as when it is mistyped.
	CheckPath(path Path) error
}

// A Path is a variable that a rule reads, and the keys below it.
type Path struct {
	Steps      []string
	HasDefault bool // the rule works without the variable
	// IsSet reports whether any host has the variable and, unless key is empty, that key in its value.
	IsSet func(key string) bool
}
