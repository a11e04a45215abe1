// Package tfstate reads the JSON that Terraform and OpenTofu write: state
// versions 1 to 4, "show -json", "output -json" and "output -json NAME".
//
// Start with [Read]. It tells the formats apart by content and ends each of
// them in one [State], so a version 3 flat map answers the same paths as a
// version 4 object. The input is streamed and validated to its last byte, and
// only the attributes that the caller asks for stay in memory.
package tfstate

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Format is the kind of document that a State was read from.
type Format int

// The formats that Read knows.
const (
	FormatState   Format = iota // a state file, or "state pull"
	FormatShow                  // "show -json" of a state
	FormatPlan                  // "show -json" of a plan, read as its prior state
	FormatOutputs               // "output -json"
	FormatValue                 // "output -json NAME": one output without a name
)

// State is the resources and root outputs of one Terraform state.
type State struct {
	Format    Format
	Version   int        // of a state file, 1 to 4; otherwise zero
	Serial    int64      // zero where the format has none
	Lineage   string     // the same in every version of one state; empty where the format has none
	Resources []Resource // sorted by module, mode, type, name and key
	Outputs   []Output   // sorted by name
	// Deposed are the objects that a failed create_before_destroy left behind.
	Deposed []Resource

	// Dropped names, for each resource type, the attributes that were not kept.
	Dropped map[string][]string

	// Plans has each plan of the input, if Keep asks for that. The rest of the State is the first one's.
	Plans []*Plan
}

// Unfinished returns the tainted and the deposed objects, which an apply that failed leaves behind.
func (s *State) Unfinished() []*Resource {
	var found []*Resource
	for i := range s.Resources {
		if s.Resources[i].Tainted {
			found = append(found, &s.Resources[i])
		}
	}
	for i := range s.Deposed {
		found = append(found, &s.Deposed[i])
	}
	return found
}

// Output is an output of the root module.
type Output struct {
	Name      string
	Value     Value
	Sensitive bool
}

// Resource is one instance of a managed resource or data source.
type Resource struct {
	Module string // such as `module.a["x"].module.b`; empty in the root module
	Type   string
	Name   string
	Key    Value // the count or for_each key; absent without one
	Data   bool  // a data source

	Tainted bool // its creation failed, or it was marked for replacement
	deposed bool

	Attributes []Attribute
	Sensitive  [][]string // the attribute paths that the state marks sensitive
}

// Attribute is a top-level attribute of a resource.
type Attribute struct {
	Name  string
	Value Value
}

// Get returns a top-level attribute, or the absent Value.
func (r *Resource) Get(name string) Value {
	for i := range r.Attributes {
		if r.Attributes[i].Name == name {
			return r.Attributes[i].Value
		}
	}
	return Value{}
}

// Texts yields every string in the attributes, at any depth.
func (r *Resource) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, a := range r.Attributes {
			if !a.Value.texts(yield) {
				return
			}
		}
	}
}

// Address returns the instance's address as Terraform prints it.
func (r *Resource) Address() string {
	var dot, data string
	if r.Module != "" {
		dot = "."
	}
	if r.Data {
		data = "data."
	}
	switch r.Key.Kind() {
	case Number:
		return r.Module + dot + data + r.Type + "." + r.Name + "[" + r.Key.raw + "]"
	case String:
		return r.Module + dot + data + r.Type + "." + r.Name + "[" + strconv.Quote(r.Key.Text()) + "]"
	default:
		return r.Module + dot + data + r.Type + "." + r.Name
	}
}

// Step is one module call on the way to a resource.
type Step struct {
	Name string
	Key  string // empty without count or for_each
}

// Path splits the resource's module address into its calls.
func (r *Resource) Path() []Step {
	var steps []Step
	for rest, ok := strings.CutPrefix(r.Module, "module."); ok; rest, ok = strings.CutPrefix(rest, ".module.") {
		end := strings.IndexAny(rest, ".[")
		if end < 0 {
			end = len(rest)
		}
		step := Step{Name: rest[:end]}
		if rest = rest[end:]; strings.HasPrefix(rest, "[") {
			if quoted, err := strconv.QuotedPrefix(rest[1:]); err == nil {
				step.Key, _ = strconv.Unquote(quoted)
				rest = strings.TrimPrefix(rest[1+len(quoted):], "]")
			} else {
				step.Key, rest, _ = strings.Cut(rest[1:], "]")
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// setAsideDeposed moves the deposed objects out of the resources.
func (s *State) setAsideDeposed() {
	for i := range s.Resources {
		if s.Resources[i].deposed {
			s.Deposed = append(s.Deposed, s.Resources[i])
		}
	}
	if s.Deposed != nil {
		s.Resources = slices.DeleteFunc(s.Resources, func(r Resource) bool { return r.deposed })
	}
}

// Sort makes the State independent of the order in which it was written.
func (s *State) Sort() {
	s.sortOutputs()
	slices.SortFunc(s.Resources, func(a, b Resource) int {
		switch {
		case a.Module != b.Module:
			return cmp.Compare(a.Module, b.Module)
		case a.Data && !b.Data:
			return -1
		case b.Data && !a.Data:
			return 1
		case a.Type != b.Type:
			return cmp.Compare(a.Type, b.Type)
		case a.Name != b.Name:
			return cmp.Compare(a.Name, b.Name)
		case a.Key.Kind() == Number && len(a.Key.raw) != len(b.Key.raw):
			return cmp.Compare(len(a.Key.raw), len(b.Key.raw))
		}
		return cmp.Compare(a.Key.raw, b.Key.raw)
	})
}

func (s *State) sortOutputs() {
	slices.SortFunc(s.Outputs, func(a, b Output) int { return cmp.Compare(a.Name, b.Name) })
}
