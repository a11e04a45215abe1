// Package trace holds the words in which the stages record their decisions and their faults.
package trace

// Verdict is what became of a machine, an output or a declaration.
// Package mapping has the same values for its callers.
type Verdict string

// The verdicts. The first three lead to a host.
const (
	IsHost      Verdict = "host"
	NameOnly    Verdict = "reached by name only"
	Merged      Verdict = "merged"
	Stopped     Verdict = "stopped"
	Terminated  Verdict = "terminated"
	Template    Verdict = "template"
	Untagged    Verdict = "untagged"
	Filtered    Verdict = "filtered"
	Container   Verdict = "container"
	NotChosen   Verdict = "not chosen"
	Sensitive   Verdict = "sensitive"
	NoAddress   Verdict = "no address"
	NoMachine   Verdict = "no machine"
	Pool        Verdict = "pool"
	UnknownType Verdict = "unknown type"
	Unmatched   Verdict = "unmatched" // a key of the config that names no host
	Value       Verdict = "value"     // one of state_vars, and where it is from
)

// An Exclusion says why something is no host. The zero value excludes nothing.
type Exclusion struct {
	Verdict Verdict
	Reason  string
}

// A Remark is a verdict on something in a state.
type Remark struct {
	Source  string
	Subject string // a Terraform address, or output.NAME
	Verdict Verdict
	Reason  string
}

// Aspect is a part of a host.
type Aspect string

// The aspects.
const (
	Name     Aspect = "name"
	Group    Aspect = "group"
	Variable Aspect = "variable"
	Rule     Aspect = "rule"
)

// A Note says where one part of a host came from. It holds no secret.
type Note struct {
	About  Aspect
	Key    string // the group, variable or rule
	Reason string
}

// A Fault is an error in the rule at a config key.
type Fault struct {
	Key string
	Err error
}

func (f *Fault) Error() string { return f.Key + ": " + f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// Blame returns err as a fault in the rule at key.
func Blame(key string, err error) error { return &Fault{Key: key, Err: err} }
