package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

const (
	longestMarkdown = 59_000 // GitHub refuses a comment of over 65,536 characters
	longestSpan     = 120
	mostInCell      = 8
	mostNotes       = 20
)

// gravestFirst keeps what reviewers must see from being left out.
var gravestFirst = []string{Removed, Replaced, Added, Renamed, Changed}

// Markdown returns the report for a pull request. Text from a state stands only in code spans, where it cannot be markup.
func (r *Report) Markdown(warnings []string) string {
	head := "**" + cmp.Or(r.totals(), "No host differs") + ".**\n"
	if r.Empty() {
		head = "**No differences.**\n"
	}
	notes := r.markdownNotes(warnings)
	var table strings.Builder
	if len(r.Hosts) > 0 {
		table.WriteString("\n| Host | Change | What differs |\n|---|---|---|\n")
	}
	hosts := slices.Clone(r.Hosts)
	slices.SortStableFunc(hosts, func(a, b Host) int {
		return slices.Index(gravestFirst, a.Change) - slices.Index(gravestFirst, b.Change)
	})
	for i, h := range hosts {
		row := fmt.Sprintf("| %s | %s | %s |\n", cell(h.Name), h.Change, strings.Join(h.details(), "<br>"))
		if len(head)+table.Len()+len(row)+len(notes) > longestMarkdown {
			left := Report{Hosts: hosts[i:]}
			fmt.Fprintf(&table, "\nLeft out for length: %s. `tf-inventory diff` lists them all.\n", left.totals())
			break
		}
		table.WriteString(row)
	}
	return head + table.String() + notes
}

func (h *Host) details() []string {
	var lines []string
	if h.OldName != "" {
		lines = append(lines, "was "+cell(h.OldName))
	}
	if (h.Change == Added || h.Change == Removed) && h.Address != "" {
		lines = append(lines, "at "+cell(h.Address))
	}
	if len(h.Joined) > 0 {
		lines = append(lines, "joins "+strings.Join(atMost(lists.Map(h.Joined, cell), mostInCell), ", "))
	}
	if len(h.Left) > 0 {
		lines = append(lines, "leaves "+strings.Join(atMost(lists.Map(h.Left, cell), mostInCell), ", "))
	}
	side := func(value []byte) string {
		if value == nil {
			return "unset"
		}
		return cell(string(value))
	}
	changes := lists.Map(collapsed(h.Variables), func(v Variable) string { return cell(v.Name) + ": " + side(v.Old) + " → " + side(v.New) })
	return append(lines, atMost(changes, mostInCell)...)
}

func (r *Report) markdownNotes(warnings []string) string {
	var notes []string
	for _, warning := range warnings {
		notes = append(notes, "Warning: "+span(warning, 4*longestSpan))
	}
	for _, name := range r.Unknown {
		notes = append(notes, span("output."+name, longestSpan)+" is not wholly known until the plan is applied.")
	}
	for _, f := range r.FirstHosts {
		notes = append(notes, fmt.Sprintf("The first host of %s was %s and is %s.", span(f.Group, longestSpan), span(f.Old, longestSpan), span(f.New, longestSpan)))
	}
	if notes == nil {
		return ""
	}
	return "\n- " + strings.Join(atMost(notes, mostNotes), "\n- ") + "\n"
}

func atMost(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// cell is span for a table, which looks for its bars first. Renderers disagree on a bar that follows a backslash.
func cell(text string) string {
	return strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`).Replace(span(text, longestSpan))
}

// span returns a code span of about so many bytes at most.
func span(text string, longest int) string {
	text = words.Line(plan.ShowUnknown(text))
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
