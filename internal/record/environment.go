package record

import (
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

// An Environment has the workspaces of a run's states under "workspace", and the values of each named wildcard.
type Environment map[string][]string

// EnvironmentOf returns that of some states.
func EnvironmentOf(stacks []stack.Stack) Environment {
	e := Environment{}
	for _, s := range stacks {
		if s.Workspace != "" {
			e["workspace"] = append(e["workspace"], s.Workspace)
		}
		for name, value := range s.Wildcards {
			e[name] = append(e[name], value)
		}
	}
	for name := range e {
		e[name] = lists.Distinct(e[name])
	}
	return e
}

// Check fails if a record is of another environment than now. A run may have gained or lost
// a state, unless it is one of the chosen names that has other values.
func (e Environment) Check(now Environment, chosen []string) error {
	for _, name := range slices.Sorted(maps.Keys(e)) {
		was, is := e[name], now[name]
		hasLost, hasGained := lists.Without(was, is) != nil, lists.Without(is, was) != nil
		if len(is) > 0 && hasLost && (hasGained || slices.Contains(chosen, name)) {
			return hint.Errorf("it is the record of %s=%s, and this run is for %[1]s=%[3]s", name, strings.Join(was, ","), strings.Join(is, ",")).
				Hint("give each environment a record of its own")
		}
	}
	return nil
}
