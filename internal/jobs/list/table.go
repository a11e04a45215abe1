package list

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func table(p *page) error {
	view := p.view()
	rows := [][]string{{"HOST", "ADDRESS", "PORT", "USER", "VIA", "GROUPS"}}
	var groups [][]string
	for _, h := range p.inv.Hosts {
		c := connection.In(view, h)
		via := jump(h)
		if !c.IsSSH() {
			via = c.Plugin
		}
		names := groupNames(view.Groups(h.Name)[1:], p.job.Width > 0)
		groups = append(groups, names)
		rows = append(rows, []string{h.Name, c.Address, c.Port, c.User, via, strings.Join(names, ", ")})
	}
	lines := words.Columns(withoutEmptyColumns(rows))
	p.printf("%s\n", words.Paint(p.job.Colour, words.Bold, lines[0]))
	start, hasGroups := strings.CutSuffix(lines[0], "GROUPS")
	for i, line := range lines[1:] {
		if hasGroups && p.job.Width > 0 && words.Width(line) > p.job.Width {
			line = strings.TrimSuffix(line, words.Line(strings.Join(groups[i], ", "))) + shortened(groups[i], p.job.Width-len(start))
		}
		p.printf("%s\n", line)
	}
	return nil
}

// groupNames sorts by name. For a terminal, it puts first the groups that the user wrote, and last those such as type_aws_instance.
func groupNames(groups []*inventory.Group, isForTerminal bool) []string {
	rank := func(g *inventory.Group) int {
		switch {
		case !isForTerminal || !g.Derived:
			return 0
		case !strings.Contains(g.Name, "_"):
			return 1
		}
		return 2
	}
	var names []string
	for _, g := range slices.SortedFunc(slices.Values(groups), func(a, b *inventory.Group) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) }) {
		names = append(names, g.Name)
	}
	return names
}

// shortened lists as many names as fit, at least one, and counts the rest.
func shortened(names []string, room int) string {
	for shown := len(names) - 1; shown > 0; shown-- {
		text := words.Line(fmt.Sprintf("%s, +%d", strings.Join(names[:shown], ", "), len(names)-shown))
		if shown == 1 || words.Width(text) <= room {
			return text
		}
	}
	return words.Line(strings.Join(names, ", "))
}

// withoutEmptyColumns also puts a dash in each empty cell that is left. The first row is the header.
func withoutEmptyColumns(rows [][]string) [][]string {
	kept := make([][]string, len(rows))
	for column := range rows[0] {
		if column > 0 && !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		for i, row := range rows {
			kept[i] = append(kept[i], cmp.Or(row[column], "-"))
		}
	}
	return kept
}
