package find

import (
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Candidates are all that may be a host in one state. Which of them are the same host is not settled here.
type Candidates struct {
	Source *draft.Source
	Uses   Kinds // that give hosts; machines are listed even if they give none
	// OutputsAlone is set where the source can hold nothing but outputs.
	OutputsAlone bool
	// ManagesNothing is set where its resources are only local helpers, so its outputs must speak of machines made elsewhere.
	ManagesNothing bool

	Machines        []Machine
	MachinesSkipped []mapping.Decision
	Others          []*tfstate.Resource // the managed resources that are not machines
	Warnings        []string
	Refusals        []error

	Entries        []Entry
	OutputGroups   []Group
	OutputsSkipped []mapping.Decision

	Declarations   []Declaration
	DeclaredGroups []Group

	Mentions []Mention
}

// Kinds is a choice among the kinds of host.
type Kinds struct {
	Machines, Outputs, Declarations, Files bool
}

// A Machine is a resource of a machine type.
type Machine struct {
	Origin    draft.Origin
	Facts     catalog.Facts
	Exclusion draft.Exclusion
}

// An Entry is a host as an output or a rendered file describes it.
type Entry struct {
	*outputs.Entry
	Output    string
	File      *tfstate.Resource
	HostName  string // its Name, cleaned
	Tags      []catalog.Tag
	Exclusion draft.Exclusion // holds if it becomes a host of its own
	Service   string          // the cluster, gateway, load balancer or database that has its address
	Sensitive bool            // its output is
}

// A Declaration is a host as the user declared it for Ansible.
type Declaration struct {
	Origin    draft.Origin
	Name      string
	Address   string // its ansible_host, if that is a scalar
	Groups    []string
	Vars      inventory.Map
	Priority  int // of Vars; the higher wins
	Sensitive [][]string
}

// A Group is a group as the user wrote it in Terraform.
type Group struct {
	Subject   string // what declares it
	Name      string
	Children  []string
	Vars      inventory.Map
	Priority  int
	Sensitive [][]string
}

// A Mention puts a host that comes from something else in groups.
type Mention struct {
	Subject string
	Host    string // its name or address
	Groups  []string
}
