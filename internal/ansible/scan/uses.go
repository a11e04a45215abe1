package scan

import (
	"cmp"
	"slices"
)

// Uses is all that a play, or a set of variables, can use.
type Uses struct {
	Inputs   []*Input
	Volatile string // says what it uses that cannot be fingerprinted, and where
	Reads    []Read

	Sets      []string // the variables that its tasks set on their own host, as globs
	Shares    []string // those that they set on other hosts
	SetsFacts bool     // a task sets facts whose names the text does not show
	RunsSetup bool     // a task gathers the usual facts

	Writes  []string // the controller's files that it may write, as globs
	Fetches []string // those of Writes that come from its hosts
	Creates []string // those that it makes if they are missing, as the password lookup does

	RunsOnce   bool // a task runs only on the first host
	SharesOnce bool // and gives the others its result
	NeedsAll   bool // what a host gets depends on which others the play runs on

	AddsHosts bool
	Makes     []string // the groups and hosts that its tasks make, as globs

	words []map[string]bool // the names and strings in each of its files

	opens, computedOpens []string // the controller's files that it reads, as sorted globs
	mayRead              map[string]bool
}

// A Read is a use of other hosts.
type Read struct {
	Target
	Variable string // the glob of what it takes from them; empty if it only lists them
	Where    string // FILE:LINE
}

// A Target is the hosts that a Read names.
type Target struct {
	Kind TargetKind
	Name string
}

// TargetKind says what a Target's name is.
type TargetKind int

// The kinds of target. The last three have no name.
const (
	Group TargetKind = iota
	Host
	Pattern
	PlayHosts
	Everything
	itself
)

// HasCode reports whether it has any template, and so may use more than its own text.
func (u *Uses) HasCode() bool { return len(u.words) > 0 }

// Words returns the names and the strings in its text. Any of them may be a variable that it uses.
func (u *Uses) Words() []string {
	var words []string
	for _, set := range u.words {
		for word := range set {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (u *Uses) add(other *Uses) {
	u.Inputs = append(u.Inputs, other.Inputs...)
	u.Volatile = cmp.Or(u.Volatile, other.Volatile)
	u.Reads = append(u.Reads, other.Reads...)
	u.Sets = append(u.Sets, other.Sets...)
	u.Shares = append(u.Shares, other.Shares...)
	u.SetsFacts = u.SetsFacts || other.SetsFacts
	u.RunsSetup = u.RunsSetup || other.RunsSetup
	u.opens = append(u.opens, other.opens...)
	u.Writes = append(u.Writes, other.Writes...)
	u.Fetches = append(u.Fetches, other.Fetches...)
	u.Creates = append(u.Creates, other.Creates...)
	u.RunsOnce = u.RunsOnce || other.RunsOnce
	u.SharesOnce = u.SharesOnce || other.SharesOnce
	u.NeedsAll = u.NeedsAll || other.NeedsAll
	u.AddsHosts = u.AddsHosts || other.AddsHosts
	u.Makes = append(u.Makes, other.Makes...)
	u.words = append(u.words, other.words...)
}

// compact drops what is repeated. Of equal reads, it keeps the first.
func (u *Uses) compact() {
	slices.SortFunc(u.Inputs, func(a, b *Input) int { return cmp.Compare(a.Name, b.Name) })
	u.Inputs = slices.Compact(u.Inputs)
	for _, list := range []*[]string{&u.Sets, &u.Shares, &u.opens, &u.Writes, &u.Fetches, &u.Creates, &u.Makes} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	isKnown := map[Read]bool{}
	u.Reads = slices.DeleteFunc(u.Reads, func(r Read) bool {
		r.Where = ""
		isRepeated := isKnown[r]
		isKnown[r] = true
		return isRepeated
	})
}
