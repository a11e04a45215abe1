package draft

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Source is a stack as the steps see it.
type Source struct {
	stack.Stack
	Environment []Wildcard   // its wildcards, by name
	Outputs     Outputs      // the state's, with a name for a bare value
	Secrets     secret.Known // the sensitive values, to recognise their unmarked copies by
	// Current has a copy of each machine whose own address is out of date, with the one that was attached to it.
	Current map[*tfstate.Resource]*tfstate.Resource
}

// Decide returns a verdict on something in the state.
func (s *Source) Decide(subject string, verdict mapping.Verdict, reason string) mapping.Decision {
	return mapping.Decision{Source: s.Location, Subject: subject, Verdict: verdict, Reason: reason}
}

// A Wildcard is a named part of a source's path or workspace.
type Wildcard struct{ Name, Value string }

// AgreesWith reports whether two states differ in no wildcard, nor in the workspace, that both have.
func (s *Source) AgreesWith(other *Source) bool {
	if s.Workspace != "" && other.Workspace != "" && s.Workspace != other.Workspace {
		return false
	}
	return !slices.ContainsFunc(s.Environment, func(mine Wildcard) bool {
		return slices.ContainsFunc(other.Environment, func(theirs Wildcard) bool { return theirs.Name == mine.Name && theirs != mine })
	})
}

// Agreeing returns the others that agree with s. If there is just one, s may take from it what it lacks itself.
func (s *Source) Agreeing(others []*Source) []*Source {
	return lists.Filter(others, func(other *Source) bool { return other.AgreesWith(s) })
}

// IsNear reports whether two states share a wildcard's value, or lie in one directory.
func (s *Source) IsNear(other *Source) bool {
	sharesValue := slices.ContainsFunc(s.Environment, func(mine Wildcard) bool { return slices.Contains(other.Environment, mine) })
	sharesDir := s.Folder != "" && s.Folder == other.Folder
	return sharesValue || sharesDir
}

// Outputs are some states' outputs.
type Outputs []tfstate.Output

// Pick returns the wanted outputs.
func (o Outputs) Pick(wanted Selection, secrets secret.Known) Picked {
	picked := Picked{Values: inventory.Map{}}
	for _, out := range o {
		picked.add(wanted, out.Name, out.Value, secret.Filter{Known: secrets, Marked: func([]string) bool { return out.Sensitive }})
	}
	return picked
}
