package mapping

// Verdict is what became of a machine, an output or a declaration.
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
	Unmatched   Verdict = "unmatched" // a name or a rule of the config that applies to nothing
	Value       Verdict = "value"     // one of state_vars; Reason says where it is from
)

// Aspect is the part of a host that a Decision is about.
type Aspect string

// The aspects.
const (
	AboutName     Aspect = "name"
	AboutGroup    Aspect = "group"
	AboutVariable Aspect = "variable"
	AboutRule     Aspect = "rule"
)

// Decision is a verdict on a subject or, if About is set, the origin of one
// part of a host. It holds no secret.
type Decision struct {
	Source  string
	Subject string // a Terraform address, or output.NAME
	Host    string // its name in the inventory, or the name it would have had
	Verdict Verdict
	About   Aspect
	Key     string // the group, variable or rule
	Reason  string
}
