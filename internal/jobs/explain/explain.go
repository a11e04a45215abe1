// Package explain tells why an inventory is as it is, from the decisions that
// were recorded while it was built. It derives nothing again.
package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Account is a run and what was decided in it.
type Account struct {
	Job
	*build.Outcome
	Decisions       []mapping.Decision
	AnsibleSettings inventory.Surroundings

	text strings.Builder
}

// section prints a title and aligned rows, at most limit of them.
func (a *Account) section(title string, rows [][]string, limit int) {
	if len(rows) == 0 {
		return
	}
	if a.text.Len() > 0 {
		a.text.WriteString("\n")
	}
	a.text.WriteString(words.Paint(a.Colour, words.Bold, words.Line(title)) + "\n")
	if a.All {
		limit = len(rows)
	}
	for _, line := range words.Columns(rows[:min(limit, len(rows))]) {
		a.text.WriteString("  " + line + "\n")
	}
	if len(rows) > limit {
		fmt.Fprintf(&a.text, "  and %d more (--all lists them)\n", len(rows)-limit)
	}
}

// Overview returns the sources, and what became of every machine and output.
func (a *Account) Overview() string {
	a.text.WriteString("Config: " + words.Line(cmp.Or(a.Config.File, "none")) + "\n")
	var sources, passed [][]string
	for _, s := range a.Stacks {
		sources = append(sources, []string{s.Location, describe(s)})
		passed = append(passed, column(s.PassedOver)...)
	}
	a.section("Sources", sources, 10)
	a.section("Skipped, as they have no state", passed, 10)

	inv := a.Inventory
	reach := connection.ByHost(inv, a.AnsibleSettings)
	rows := map[mapping.Verdict][][]string{}
	order := []mapping.Verdict{mapping.IsHost}
	total, types := 0, map[string]bool{}
	for _, d := range a.Decisions {
		if d.About != "" {
			continue
		}
		if !slices.Contains(order, d.Verdict) {
			order = append(order, d.Verdict)
		}
		row := []string{a.subject(d), d.Reason}
		switch d.Verdict {
		case mapping.IsHost:
			row = []string{d.Host, reach[d.Host].Address, a.subject(d)}
		case mapping.UnknownType: // one line to paste serves all of a type
			if types[d.Reason] {
				continue
			}
			types[d.Reason] = true
		default:
			if d.Host != "" {
				row = append([]string{d.Host}, row...)
			}
		}
		rows[d.Verdict] = append(rows[d.Verdict], row)
		total++
	}
	limit := total
	if total > 60 {
		limit = max(40/len(order), 3)
	}
	if len(inv.Hosts) == 0 {
		a.text.WriteString("\n" + words.Paint(a.Colour, words.Bold, "No hosts") + "\n")
	}
	for _, verdict := range order {
		a.section(fmt.Sprintf("%s (%d)", title(verdict), len(rows[verdict])), rows[verdict], limit)
	}
	a.section("Hosts that share an address and port", shared(inv, reach), 5)
	a.section("Warnings", column(a.Warnings), 5)
	a.refusals()
	return a.text.String()
}

func (a *Account) refusals() {
	var rows [][]string
	for _, refusal := range a.Refusals {
		rows = append(rows, column(strings.Split(refusal.Error(), "\n"))...)
	}
	a.section("Errors that stop a listing", rows, 10)
}

func column(lines []string) [][]string { return slices.Collect(slices.Chunk(lines, 1)) }

func title(v mapping.Verdict) string {
	switch v {
	case mapping.IsHost:
		return "Hosts"
	case mapping.NameOnly:
		return "Hosts reached by name only"
	case mapping.Merged:
		return "Outputs and declarations merged into a host"
	case mapping.Unmatched:
		return "Keys and rules that apply to no host"
	case mapping.Value:
		return "Values of state_vars"
	default:
		return "Not a host: " + string(v)
	}
}

func (a *Account) subject(d mapping.Decision) string {
	if len(a.Stacks) > 1 && d.Verdict != mapping.Unmatched {
		return d.Subject + " in " + d.Source
	}
	return d.Subject
}

func describe(s stack.Stack) string {
	parts := []string{map[tfstate.Format]string{
		tfstate.FormatState: "state", tfstate.FormatShow: "show -json", tfstate.FormatPlan: "the prior state of a plan",
		tfstate.FormatOutputs: "outputs", tfstate.FormatValue: "one output's value",
	}[s.State.Format]}
	if s.Backend != "" {
		parts[0] = s.Backend + " backend"
	}
	if s.Workspace != "" {
		parts = append(parts, "workspace "+s.Workspace)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Wildcards)) {
		parts = append(parts, name+"="+s.Wildcards[name])
	}
	if s.State.Format == tfstate.FormatState {
		parts = append(parts, fmt.Sprint("serial ", s.State.Serial))
	}
	return strings.Join(append(parts, words.Count(len(s.State.Resources), "resource"), words.Count(len(s.State.Outputs), "output")), ", ")
}

// shared finds hosts that a playbook would configure twice over.
func shared(inv *inventory.Inventory, reach map[string]connection.Connection) [][]string {
	endpoint := func(h *inventory.Host) string {
		c := reach[h.Name]
		if !c.IsSSH() || jsonvar.LooksLikeTemplate(c.Address) {
			return ""
		}
		return strings.TrimSuffix(c.Address+" port "+cmp.Or(c.Port, "22")+" via "+h.Via, " via ")
	}
	var rows [][]string
	for _, hosts := range lists.Partition(inv.Hosts, endpoint) {
		if at := endpoint(hosts[0]); at != "" && len(hosts) > 1 {
			rows = append(rows, []string{at, words.List(lists.Map(hosts, func(h *inventory.Host) string { return h.Name }), 6)})
		}
	}
	return rows
}
