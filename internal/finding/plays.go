package finding

import (
	"cmp"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// PlayWithoutHosts is the id of all that keeps a play from running on some host.
const PlayWithoutHosts = "play-without-hosts"

// Obstacles finds what keeps Ansible from loading a config, or the variables that belong to it.
func Obstacles(here *project.Project, inv *inventory.Inventory, c *config.Config) []Finding {
	target := cmp.Or(c.File, config.ExecutableName)
	var findings []Finding
	for _, o := range here.Obstacles(target, inv) {
		findings = append(findings, Finding{ID: PlayWithoutHosts, Subject: o.File, File: o.File, Message: o.Problem, Remedy: o.Remedy})
	}
	return findings
}

// PlaysWithoutHosts finds the plays that match no host of an inventory.
func PlaysWithoutHosts(book *playbook.Book, inv *inventory.Inventory, built *build.Outcome) []Finding {
	var findings []Finding
	for _, miss := range Misses(book, inv, built) {
		findings = append(findings, miss.Finding)
	}
	return findings
}

// A Miss is a play without hosts, and the terms of its pattern.
type Miss struct {
	Finding
	Terms []string
}

// Misses is PlaysWithoutHosts with the terms.
func Misses(book *playbook.Book, inv *inventory.Inventory, built *build.Outcome) []Miss {
	misses := book.Misses(inv, built.Config.MeantEmpty()...)
	if len(misses) == 0 {
		return nil
	}
	guesses := playbook.Guesses(playbook.Unknown(misses), inv, built.GroupOrigins)
	var found []Miss
	for _, miss := range misses {
		f := Finding{
			ID: PlayWithoutHosts, Subject: miss.Pattern, File: miss.File, Line: miss.Line,
			Message: fmt.Sprintf("Ansible would skip this play, as %q matches no host", "hosts: "+miss.Pattern),
			Remedy:  "correct the pattern",
		}
		if len(miss.Unknown) > 0 {
			group := miss.Unknown[0]
			f.Remedy = fmt.Sprintf(`fill the group, as in "members: {%s: [%s]}", or declare it empty with "members: {%[1]s: []}"`,
				yamlfile.FlowText(group), "'"+cmp.Or(guesses[group], "GLOB")+"'")
		}
		found = append(found, Miss{f, miss.Terms})
	}
	return found
}
