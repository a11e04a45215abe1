package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

func table(p *page) error {
	view := p.view()
	rows := [][]string{{"HOST", "ADDRESS", "PORT", "USER", "VIA", "GROUPS"}}
	for _, h := range p.inv.Hosts {
		c := connection.In(view, h)
		via := jump(h)
		if !c.IsSSH() {
			via = c.Plugin
		}
		var groups []string
		for _, g := range view.Groups(h.Name)[1:] {
			groups = append(groups, g.Name)
		}
		slices.Sort(groups)
		rows = append(rows, []string{h.Name, c.Address, c.Port, c.User, via, strings.Join(groups, ", ")})
	}
	// A column with nothing in it is left out.
	used := make([]bool, len(rows[0]))
	for _, row := range rows[1:] {
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	used[0] = true
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			if used[i] {
				cells = append(cells, cmp.Or(words.Line(cell), "-"))
			}
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	err := w.Flush()
	header, body, _ := strings.Cut(aligned.String(), "\n")
	p.printf("%s\n%s", words.Paint(p.Colour, words.Bold, header), body)
	return err
}
