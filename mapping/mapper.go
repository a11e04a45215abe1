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
	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/mapping/internal/audit"
	"github.com/tf-inventory/tf-inventory/mapping/internal/construct"
	"github.com/tf-inventory/tf-inventory/mapping/internal/describe"
	"github.com/tf-inventory/tf-inventory/mapping/internal/find"
	"github.com/tf-inventory/tf-inventory/mapping/internal/merge"
	"github.com/tf-inventory/tf-inventory/mapping/internal/route"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Mapper applies one set of rules. It holds its own copy of them and nothing of
// any build, so it is safe for concurrent use if the rules' Style is.
type Mapper struct {
	finding    find.Options
	merging    merge.Options
	describing describe.Options
	program    *construct.Program
	routing    route.Options
	auditing   audit.Options

	addressKinds []string
	allowEmpty   bool
}

// Keep reports whether Build needs an attribute. Pass it to tfstate.Read.
func (m *Mapper) Keep(resourceType, attribute string) bool {
	return m.keepsAttribute(resourceType, attribute) || m.keepsWhole(&tfstate.Resource{Type: resourceType})
}

// Reader keeps what Build needs, as Keep does. Where state_vars name a whole resource, it keeps less of the others of its type.
func (m *Mapper) Reader() tfstate.Reader {
	return tfstate.Reader{Keep: m.keepsAttribute, KeepWhole: m.keepsWhole}
}

func (m *Mapper) keepsAttribute(resourceType, attribute string) bool {
	known := m.finding.Catalog
	style := m.describing.Style
	isNamed := m.program.Uses(attribute) || m.describing.Attributes.Wants(attribute)
	switch {
	case style != nil && (style.Reads == nil || style.Reads(resourceType, attribute)):
	case declared.Reads(resourceType), known.Suspects(resourceType):
	case declared.ReadsOfPlaybook(resourceType, attribute), rendered.Reads(resourceType, attribute):
	case isNamed && known.Machine(resourceType) != nil:
	case m.anyReference(func(r *reference.Reference) bool { return r.Keeps(resourceType, attribute) }):
	default:
		return known.Keep(resourceType, attribute)
	}
	return true
}

func (m *Mapper) keepsWhole(header *tfstate.Resource) bool {
	return m.anyReference(func(r *reference.Reference) bool { return r.KeepsWhole(header) })
}

func (m *Mapper) anyReference(holds func(*reference.Reference) bool) bool {
	return slices.ContainsFunc(m.describing.StateVars, func(v describe.StateVar) bool { return holds(v.Reference) })
}

// OutputsOnly reports whether Build needs nothing but the states' outputs.
func (m *Mapper) OutputsOnly() bool {
	needsResources := m.anyReference(func(r *reference.Reference) bool { return !r.IsOutput() })
	return slices.Equal(m.finding.HostsFrom, []string{"outputs"}) && !needsResources
}
