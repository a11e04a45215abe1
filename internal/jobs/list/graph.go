package list

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// tree returns every group by name, with "all" and "ungrouped" as Ansible completes them.
func tree(inv *inventory.Inventory) map[string]*inventory.Group {
	all, ungrouped := &inventory.Group{Name: inventory.All, Children: []string{"ungrouped"}}, &inventory.Group{Name: "ungrouped"}
	groups := map[string]*inventory.Group{all.Name: all, ungrouped.Name: ungrouped}
	isChild, isGrouped := map[string]bool{ungrouped.Name: true}, map[string]bool{}
	for _, g := range inv.Groups {
		for _, child := range g.Children {
			isChild[child] = true
		}
		switch g.Name {
		case all.Name:
			all.Children = append(all.Children, slices.DeleteFunc(slices.Clone(g.Children), func(c string) bool { return c == ungrouped.Name })...)
		case ungrouped.Name:
			continue
		default:
			groups[g.Name] = g
			for _, host := range g.Hosts {
				isGrouped[host] = true
			}
		}
	}
	for _, g := range inv.Groups {
		if !isChild[g.Name] && g.Name != all.Name {
			all.Children = append(all.Children, g.Name)
		}
	}
	for _, h := range inv.Hosts {
		if !isGrouped[h.Name] {
			ungrouped.Hosts = append(ungrouped.Hosts, h.Name)
		}
	}
	return groups
}

const maxGraph = 256 << 20

// A drawing is the size of a group's part of the graph. It can double at each level, beyond any integer.
type drawing struct{ lines, bytes float64 }

func measure(g *inventory.Group, groups map[string]*inventory.Group, known map[string]drawing) drawing {
	const indent = 3
	size, isKnown := known[g.Name]
	if isKnown {
		return size
	}
	size = drawing{lines: 1, bytes: float64(len("--@:\n") + len(g.Name))}
	for _, host := range g.Hosts {
		size.lines++
		size.bytes += float64(indent + len("--\n") + len(host))
	}
	for _, name := range g.Children {
		child := measure(groups[name], groups, known)
		size.lines += child.lines
		size.bytes += child.bytes + indent*child.lines
	}
	known[g.Name] = size
	return size
}

// graph draws what "ansible-inventory --graph" does.
func graph(p *page) error {
	groups := tree(p.inv)
	if measure(groups[inventory.All], groups, map[string]drawing{}).bytes > maxGraph {
		return fmt.Errorf("these groups: a shared child is drawn under each parent, which would exceed the limit of %d MiB", maxGraph>>20)
	}
	line := func(depth int, text string) {
		if depth > 0 {
			p.WriteString(strings.Repeat("  |", depth) + "--")
		}
		p.printf("%s\n", text)
	}
	var draw func(g *inventory.Group, depth int)
	draw = func(g *inventory.Group, depth int) {
		line(depth, words.Paint(p.job.Colour, words.Bold, "@"+words.Line(g.Name)+":"))
		for _, child := range g.Children {
			draw(groups[child], depth+1)
		}
		for _, host := range g.Hosts {
			line(depth+1, words.Line(host))
		}
	}
	draw(groups[inventory.All], 0)
	return nil
}

// mermaid draws a flowchart. Nodes have made-up ids, so names are only ever labels.
func mermaid(p *page) error {
	label := func(name string) string {
		var b strings.Builder
		for _, r := range name {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._- ", r) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
		return b.String()
	}
	p.printf("flowchart LR\n")
	hostIDs, groupIDs := map[string]int{}, map[string]int{}
	for i, g := range p.inv.Groups {
		groupIDs[g.Name] = i
		p.printf("  g%d([\"%s\"])\n", i, label(g.Name))
	}
	for i, h := range slices.Concat(p.inv.Hosts, p.inv.Bastions) {
		hostIDs[h.Name] = i
		p.printf("  h%d[\"%s\"]\n", i, label(h.Name))
	}
	for i, g := range p.inv.Groups {
		for _, child := range g.Children {
			p.printf("  g%d --> g%d\n", i, groupIDs[child])
		}
		for _, host := range g.Hosts {
			p.printf("  g%d --> h%d\n", i, hostIDs[host])
		}
	}
	for i, h := range p.inv.Hosts {
		if h.Via != "" {
			p.printf("  h%d -.->|jump| h%d\n", hostIDs[h.Via], i)
		}
	}
	return nil
}
