// Package stack holds a state together with where it came from.
package stack

import (
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Stack is one state and where it came from.
type Stack struct {
	State     *tfstate.State
	Location  string            // safe to print
	Label     string            // the shortest name that tells its source from the others
	Backend   string            // empty for a file
	Workspace string            // empty if unknown
	Folder    string            // the directory that contains its source, to tell its neighbours by
	Wildcards map[string]string // the value of each {NAME} in its source

	Dir          string   // its working directory, if it has one
	Programs     []string // those that could run in Dir, the likeliest first
	RunsRemotely bool     // HCP Terraform or the like may run its plans

	PassedOver    []string // on the first stack: the directories that a glob matched and that have no state
	Narrowed      bool     // select or a workspace left out other states of its source, which a rule may be meant for
	IsPlanned     bool     // State is what a plan foresees, in which a computed value may be the old one
	EmptiedPools  []string // the addresses of the pools whose members a plan takes away, although State may list them
	Refusals      []error  // why it may not be the latest state, or not whole
	Warnings      []string
	UncheckedLock string // why it is not known whether an apply is under way; empty if that was checked, or was not asked for

	// Members has, by a pool's address, the machines that its cloud says are running. Only pools: live asks.
	Members map[string][]tfstate.Resource
}

// IsCalled reports whether a user's SOURCE, SOURCE@WORKSPACE or @WORKSPACE means this stack.
func (s *Stack) IsCalled(name string) bool {
	isSource := func(name string) bool {
		return name == s.Location || name == s.Label || samePath(name, s.Location) || (s.Dir != "" && samePath(name, s.Dir))
	}
	source, hasWorkspace := strings.CutSuffix(name, "@"+s.Workspace)
	return name != "" && (isSource(name) || (hasWorkspace && (source == "" || isSource(source))))
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// Refusals returns those of all the stacks.
func Refusals(stacks []Stack) []error {
	var all []error
	for _, s := range stacks {
		all = append(all, s.Refusals...)
	}
	return all
}

// UncheckedLocks returns a warning for each stack that may have been read during an apply.
func UncheckedLocks(stacks []Stack) []string {
	var warnings []string
	for _, s := range stacks {
		if s.UncheckedLock != "" {
			warnings = append(warnings, s.Location+": the lock was not checked, so a running apply would go unnoticed: "+s.UncheckedLock)
		}
	}
	return warnings
}
