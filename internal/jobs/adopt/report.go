package adopt

import (
	"fmt"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

// notes are the variables that were not copied.
type notes struct {
	secrets   mentions
	addresses mentions // they hold an address for which there is no reference
}

// mentions lists variables, each with the hosts and groups that have it.
type mentions struct {
	names  []string
	owners map[string][]string
}

func (m *mentions) add(name, owner string) {
	if m.owners == nil {
		m.owners = map[string][]string{}
	}
	if !m.has(name) {
		m.names = append(m.names, name)
	}
	m.owners[name] = append(m.owners[name], owner)
}

func (m *mentions) has(name string) bool { return m.owners[name] != nil }

func (m *mentions) lines() []string {
	var lines []string
	for _, name := range m.names {
		lines = append(lines, name+" of "+words.List(m.owners[name], 5))
	}
	return lines
}

func (p *plan) report(differences []string) string {
	var b strings.Builder
	paragraph := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "\n%s\n", heading)
		}
		for _, line := range lines {
			fmt.Fprintf(&b, "  %s\n", words.Line(line))
		}
	}
	fmt.Fprintf(&b, "The state has %d of the %s of %s.\n", len(p.pairOf), words.Count(len(p.Old.Hosts), "host"), p.Name)
	if len(differences) == 0 {
		b.WriteString("Their names, addresses, groups and variables are as before" + p.butForNotes() + ".\n")
	}
	paragraph("What differs:", differences)
	paragraph("These secrets were not copied. Move each to a vault in group_vars/ or host_vars/:", p.notes.secrets.lines())
	paragraph("These hold a machine's address where no reference fits, and were not copied. Rewrite each over hostvars:", p.notes.addresses.lines())
	paragraph("These hosts are not in the state. To keep one, copy its line and its groups' headings to a static file\n"+
		"beside the config, and give Ansible both: -i tf-inventory -i static-hosts", p.leftovers)
	paragraph(p.Name+" lacks these machines, so the config's filter leaves them out:", p.filteredOut())
	paragraph("These hosts have their group's name, so Ansible puts their variables on the group, where group_vars/ beats them:", p.namesakes())
	paragraph("A file sets these hosts' addresses, and beats the state. Remove that line from host_vars/:", p.pinnedByFiles())
	return b.String()
}

func (p *plan) butForNotes() string {
	if len(p.notes.secrets.names)+len(p.notes.addresses.names) == 0 {
		return ""
	}
	return ", except as follows"
}

func (p *plan) filteredOut() []string {
	var lines []string
	for _, m := range filter(p.extras, func(m *machine) bool { return m.host == nil }) {
		lines = append(lines, m.firstName+" ("+m.Subject+")")
	}
	return lines
}

func (p *plan) namesakes() []string {
	groups := p.oldGroups()
	var lines []string
	for _, pr := range filter(p.pairs, func(pr *pair) bool { return groups[pr.host.Name] != nil }) {
		var names []string
		for _, f := range pr.host.Vars {
			if f.Key != "tf" {
				names = append(names, f.Key)
			}
		}
		lines = append(lines, pr.host.Name+": "+strings.Join(names, ", "))
	}
	return lines
}

func (p *plan) pinnedByFiles() []string {
	var names []string
	for _, pr := range p.pairs {
		if p.templates.holdsAddress(p.Around.Hosts[pr.host.Name].Text("ansible_ssh_host", "ansible_host")) {
			names = append(names, pr.host.Name)
		}
	}
	return names
}
