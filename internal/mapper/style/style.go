// Package style describes how another inventory tool presents machines. Everything
// else, from reading sources to keeping names apart, stays as it is.
package style

import (
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Style names and describes machines in place of the built-in rules.
type Style struct {
	// Adopts reports whether to offer Describe a type that is not a known machine. It may be nil.
	Adopts func(resourceType string) bool
	// Describe returns the look of a machine, or false if it is not a host.
	Describe func(Machine) (Look, bool)
	// Shared turns a state's outputs, less the secrets, into variables of all its hosts. It may be nil.
	Shared func(outputs inventory.Map) inventory.Map
	// KeepOrder orders a group's hosts as their resources are, not by name.
	KeepOrder bool
	// KeepsNamesakes keeps a group that contains only the host of its name, as every Plugin does.
	KeepsNamesakes bool
	// Groups exist even if they have no hosts.
	Groups []string
	// Plugin is set if the tool is a cloud's inventory plugin, and nil if it reads states too.
	Plugin *Plugin
}

// A Plugin asks a cloud, and so sees no machine that is left out. Its Describe gets no
// Attributes, which are costly, and is called for several machines at once.
type Plugin struct {
	// Reads names the attributes that Describe needs besides those of the built-in rules.
	Reads func(resourceType, attribute string) bool
	// Records are the variables whose keys are the plugin's own. Optional has globs over the variables, and
	// RECORD.KEY, that a machine may really lack. A rule that needs any other that no host has is an error.
	Records, Optional []string
	// SkippedPools are the types of pool whose members it does not list.
	SkippedPools []string
	// CleanGroup, if set, spells the names of the groups that rules make.
	CleanGroup func(name string) string
}

// Machine is what a Style is shown.
type Machine struct {
	Resource   *tfstate.Resource
	State      *tfstate.State
	Attributes inventory.Map // less the secrets
	Name       string        // its own, or ""
	Address    string        // its best, or ""
	Options    inventory.Map // host variables that the user wrote on the machine itself

	Addresses        []mapping.Address // all that it has now, best first within each kind
	Tags             []catalog.Tag
	Stopped, Windows bool
	// IsSecret reports whether a path in Resource is marked as secret. It is nil if none is.
	IsSecret func(path []string) bool
}

// Look is how a Style presents a machine.
type Look struct {
	Name   string
	Groups []string
	Vars   inventory.Map

	RuleVars inventory.Map // that expressions see, and plays do not
	Filtered string        // why a machine is not a host, if the tool's own filter is the cause
	Err      error         // fails the build
}
