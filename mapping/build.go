package mapping

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
	"github.com/tf-inventory/tf-inventory/internal/text/natural"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Input is one state and where it came from.
type Input struct {
	State     *tfstate.State
	Source    string // for messages
	Label     string // the source's folder or file name, which tells hosts of one name apart
	Workspace string // empty if unknown
}

// Result is an inventory and what its user should know about it.
type Result struct {
	Inventory *inventory.Inventory
	Warnings  []string
}

// Build makes one inventory of the inputs. trace, which may be nil, is told
// every decision. Without AllowEmpty, no hosts is a *NoHostsError.
func (m *Mapper) Build(in []Input, trace func(Decision)) (*Result, error) {
	b := &build{
		Mapper: m, tracing: trace != nil,
		groups: map[string]*group{}, derived: map[string]*group{}, declared: map[string]*host{},
		constructed: map[string]*group{}, adopted: map[[2]string]bool{}, scope: scope{groupsBefore: -1},
	}
	for _, input := range in {
		b.inputs = append(b.inputs, &state{Input: input})
	}
	for _, stage := range []func() error{
		b.selectMachines, b.mergeOutputs, b.mergeDeclared, b.addConfigGroups, b.describe,
		b.chooseNames, b.applyRules, b.separateNamesFromGroups, b.fillMembers, b.linkGroups,
		b.yieldToGroups,
	} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	inv := b.assemble()
	if err := b.route(inv); err != nil {
		return nil, err
	}
	b.remarkOnResources()
	if trace != nil {
		b.report(inv, trace)
	}
	if len(b.hosts) == 0 && !m.rules.AllowEmpty {
		return nil, b.noHosts()
	}
	return &Result{Inventory: inv, Warnings: b.warnings}, nil
}

// A build is the work of one call of Build. Each stage has a file.
type build struct {
	*Mapper
	tracing bool
	inputs  []*state

	candidates   []*host // every machine, and every entry or declaration that is a host of its own
	hosts        []*host // those that are in the inventory, once they are known
	declared     map[string]*host
	groups       map[string]*group
	derived      map[string]*group // by name before cleaning
	clashes      []clash
	taken        map[string]*host // host names
	numbers      map[string]int   // the last number given to a name
	namesSettled bool             // all groups are known, so their names are taken too
	lastRank     int

	scope       scope
	constructed map[string]*group  // by name before cleaning
	adopted     map[[2]string]bool // the keyed groups that are in their parents

	scratch []byte
	module  string // the last machine's, which is usually the next one's too
	steps   []tfstate.Step

	remarks  []Decision // on what is no candidate: outputs, pools and unknown types
	warnings []string
}

// A state is an input with what has been learnt about it.
type state struct {
	Input
	uses     struct{ declared, resources, outputs bool }
	machines []*host
	entries  map[string]*host // hosts of their own, by name
	finder   *finder
	group    *group // holds its shared variables
}

// A host is a candidate for the inventory.
type host struct {
	name    string
	plain   string // the name before any suffix
	state   *state
	verdict Verdict
	reason  string

	resource *tfstate.Resource // the machine, or the first declaration
	machine  *catalog.Machine  // nil unless it is a machine
	facts    catalog.Facts
	output   string        // the first output that describes it
	record   tfstate.Value // the record that describes it

	written     bool // the user wrote its name
	pinned      bool // and it must not change
	hasRecord   bool // an explicit one
	ownAddress  bool // its record's address is not one to swap for the private one
	unreachable bool // it has nothing in the user's address list
	address     address.Address

	derived inventory.Map // variables that yield to those of its groups
	vars    inventory.Map // variables that the user wrote
	ranks   map[string]int
	groups  []membership

	notes []Decision
}

func (h *host) included() bool { return h.verdict == "" }

// subject returns what Terraform calls the thing that the host comes from.
func (h *host) subject() string {
	if h.resource != nil {
		return h.resource.Address()
	}
	return outputSubject(h.output)
}

func outputSubject(name string) string {
	if name == "" {
		return "output"
	}
	return "output." + name
}

func (b *build) warn(format string, args ...any) {
	b.warnings = append(b.warnings, fmt.Sprintf(format, args...))
}

func (b *build) sortHosts() {
	natural.Sort(b.hosts, func(h *host) string { return h.name })
}

func (b *build) assemble() *inventory.Inventory {
	inv := &inventory.Inventory{Hosts: make([]*inventory.Host, len(b.hosts))}
	hosts := make([]inventory.Host, len(b.hosts))
	for i, h := range b.hosts {
		hosts[i] = inventory.Host{Name: h.name, Vars: h.variables()}
		inv.Hosts[i] = &hosts[i]
	}
	for _, g := range b.groups {
		if g.dropped || len(g.hosts) == 0 && g.derived || g.name == inventory.All && len(g.vars)+len(g.children) == 0 {
			continue
		}
		out := &inventory.Group{Name: g.name, Vars: g.vars, Hosts: make([]string, len(g.hosts))}
		for i, m := range g.hosts {
			out.Hosts[i] = m.host.name
		}
		for _, child := range g.children {
			out.Children = append(out.Children, child.name)
		}
		inv.Groups = append(inv.Groups, out)
	}
	slices.SortFunc(inv.Groups, func(x, y *inventory.Group) int { return cmp.Compare(x.Name, y.Name) })
	return inv
}

// variables returns the host's own variables.
func (h *host) variables() inventory.Map {
	vars := slices.Clip(h.derived)
	if len(h.vars) > 0 {
		vars = make(inventory.Map, 0, len(h.derived)+len(h.vars))
		for _, f := range h.derived {
			if _, overridden := h.vars.Get(f.Key); !overridden {
				vars = append(vars, f)
			}
		}
		vars = append(vars, h.vars...)
	}
	return vars
}
