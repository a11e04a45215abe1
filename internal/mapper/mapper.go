// Package mapper turns Terraform states into an Ansible inventory, by the stages in the packages below it.
// It does no I/O and knows no provider by name.
package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/hosts/reference"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/internal/mapper/audit"
	"github.com/tf-inventory/tf-inventory/internal/mapper/construct"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/route"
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

	stateVars      *reference.Set
	addressKinds   []string
	allowEmpty     bool
	staticHosts    int
	rootModuleOnly bool
	locate         Locator
}

// Keep says which attributes Build needs.
func (m *Mapper) Keep() *tfstate.Keep {
	return &tfstate.Keep{Attribute: m.keepsAttribute, Whole: m.stateVars.KeepsWhole}
}

func (m *Mapper) keepsAttribute(resourceType, attribute string) bool {
	known := m.finding.Catalog
	if tool := m.describing.Style; tool != nil && (tool.Plugin == nil || tool.Plugin.Reads(resourceType, attribute)) {
		return true
	}
	isNamed := m.program.Uses(attribute) || m.describing.Attributes.Wants(attribute)
	return declared.Reads(resourceType) ||
		known.Suspects(resourceType) ||
		declared.ReadsOfPlaybook(resourceType, attribute) ||
		rendered.Reads(resourceType, attribute) ||
		(isNamed && known.Machine(resourceType) != nil) ||
		m.stateVars.Keeps(resourceType, attribute) ||
		known.Keep(resourceType, attribute)
}

// OutputsOnly reports whether Build needs nothing but the states' outputs.
func (m *Mapper) OutputsOnly() bool {
	return slices.Equal(m.finding.HostsFrom, []string{"outputs"}) && !m.stateVars.NeedsResources()
}
