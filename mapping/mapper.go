// Package mapping turns Terraform states into an Ansible inventory.
//
// [Compile] checks a set of [Rules]. The resulting [Mapper] tells tfstate.Read
// which attributes to keep, and then builds the inventory:
//
//	m, err := mapping.Compile(mapping.Rules{})
//	state, err := tfstate.Read(file, m.Keep)
//	result, err := m.Build([]mapping.Input{{State: state}}, nil)
//
// The package does no I/O and knows no provider by name. To load a config and
// read backends too, start with the module's root package.
package mapping

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/mapping/internal/construct"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/mapping/internal/find"
	"github.com/tf-inventory/tf-inventory/mapping/internal/merge"
	"github.com/tf-inventory/tf-inventory/mapping/internal/route"
)

// A Mapper applies one set of rules. It holds its own copy of them and nothing of
// any build, so it is safe for concurrent use if the rules' Style is.
type Mapper struct {
	finding    find.Options
	merging    merge.Options
	describing describe.Options
	program    *construct.Program
	routing    route.Options

	addressKinds []string
	allowEmpty   bool
}

// Keep reports whether Build needs an attribute. Pass it to tfstate.Read.
func (m *Mapper) Keep(resourceType, attribute string) bool {
	known := m.finding.Catalog
	if m.describing.Style != nil || declared.Reads(resourceType) || known.Suspects(resourceType) {
		return true
	}
	if declared.ReadsOfPlaybook(resourceType, attribute) {
		return true
	}
	isNamed := m.program.Uses(attribute) || m.describing.Attributes.Wants(attribute)
	if isNamed && known.Machine(resourceType) != nil {
		return true
	}
	return known.Keep(resourceType, attribute)
}

// OutputsOnly reports whether Build needs nothing but the states' outputs.
func (m *Mapper) OutputsOnly() bool { return slices.Equal(m.finding.HostsFrom, []string{"outputs"}) }
