// Package mapper turns Terraform states into an Ansible inventory. It does no I/O, and knows no provider by name.
//
// Compile checks the rules once, and gives a Mapper. Keep tells the reader of states which attributes
// to keep, and Build runs these steps in this order, each once:
//
//	find      one state: the machines, the entries of outputs and the declarations that may be hosts
//	merge     all states: one host for each machine, however many things describe it
//	describe  its address, the variable tf and its derived groups, by the options.Mode
//	naming    a name of its own
//	rules     host_vars, compose, filter and the rules for groups
//	settle    static hosts and members, and which of a host's variables yield to its groups'
//	route     the bastion and the host keys
//	audit     what the states have and the hosts do not reflect
//
// From merge on, the steps work on one draft.Draft, which records where each host, group and variable
// came from. No later step, and no job, has to guess that from how a name is spelt. A second draft
// is made only to find a bastion that the filter has left out.
//
// A step that finds the inventory wrong records a refusal and goes on. Build then fails with all
// of them, and with the result, so that explain can describe an inventory that Ansible must not use.
package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/rules"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Mapper applies one set of rules. It holds nothing of any build.
type Mapper struct {
	options   *options.Options
	program   *rules.Program
	stateVars reference.Set
}

// Compile checks the rules and compiles their expressions. Its errors are of type *mapping.RuleError.
func Compile(given options.Options) (*Mapper, error) {
	if given.Mode == nil {
		given.Mode = describe.BuiltIn{}
	}
	o, err := options.Check(given)
	if err != nil {
		return nil, err
	}
	m := &Mapper{options: o}
	for _, v := range o.References {
		m.stateVars.Add(v.Reference)
	}
	m.program, err = rules.Compile(o)
	return m, err
}

// Keep says which attributes Build needs.
func (m *Mapper) Keep() *tfstate.Keep {
	return &tfstate.Keep{Attribute: m.keepsAttribute, Whole: m.stateVars.KeepsWhole, Sensitive: true}
}

// KeepForPlans is Keep for a plan and the states that it is compared with. Any resource
// may hold the address of a host from an output, and only a machine's are in known places.
func (m *Mapper) KeepForPlans() *tfstate.Keep {
	keep := m.Keep()
	keep.Plans = true
	keep.Attribute = func(resourceType, attribute string) bool {
		return attribute == "id" || m.options.Catalog.Machine(resourceType) == nil || m.keepsAttribute(resourceType, attribute)
	}
	return keep
}

func (m *Mapper) keepsAttribute(resourceType, attribute string) bool {
	known := m.options.Catalog
	isNamed := m.program.Uses(attribute) || m.options.WantedAttributes.Wants(attribute)
	return m.options.Mode.Reads(resourceType, attribute) ||
		find.ReadsDeclaration(resourceType) ||
		known.Suspects(resourceType) ||
		find.ReadsOfPlaybook(resourceType, attribute) ||
		catalog.ReadsOfFile(resourceType, attribute) ||
		(resourceType == "terraform_data" && attribute == "input") || // for the hint in noHosts
		sensitive.Reads(resourceType, attribute) ||
		(isNamed && known.Machine(resourceType) != nil) ||
		m.stateVars.Keeps(resourceType, attribute) ||
		known.Keep(resourceType, attribute)
}

// OutputsOnly reports whether Build needs nothing but the states' outputs.
func (m *Mapper) OutputsOnly() bool {
	return slices.Equal(m.options.HostsFrom, []string{"outputs"}) && !m.stateVars.NeedsResources()
}
