package check

import (
	"cmp"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const playWithoutHosts = "play-without-hosts"

// playsWithoutHosts finds what keeps Ansible from running a play on some host, with its variables.
func playsWithoutHosts(in *inspection) []Finding {
	if len(in.book.Plays) == 0 {
		return nil
	}
	misses := in.inEach(func(inv *inventory.Inventory) []judgement { return missesIn(in.book, inv, in.Outcome) })
	return append(Obstacles(in.project, in.whole, in.Config), misses...)
}

// Obstacles finds what keeps Ansible from loading a config, or the variables that belong to it.
func Obstacles(here *project.Project, inv *inventory.Inventory, c *config.Config) []Finding {
	target := cmp.Or(c.File, config.ExecutableName)
	var findings []Finding
	for _, o := range here.Obstacles(target, inv) {
		findings = append(findings, Finding{ID: playWithoutHosts, Subject: o.File, File: o.File, Message: o.Problem, Remedy: o.Remedy})
	}
	return findings
}

// PlaysWithoutHosts finds the plays that match no host of an inventory.
func PlaysWithoutHosts(book *playbook.Book, inv *inventory.Inventory, built *build.Outcome) []Finding {
	var findings []Finding
	for _, miss := range missesIn(book, inv, built) {
		findings = append(findings, miss.Finding)
	}
	return findings
}

func missesIn(book *playbook.Book, inv *inventory.Inventory, built *build.Outcome) []judgement {
	misses := book.Misses(inv, built.Config.MeantEmpty()...)
	if len(misses) == 0 {
		return nil
	}
	guesses := playbook.Guesses(playbook.Unknown(misses), inv, built.GroupOrigins)
	var found []judgement
	for _, miss := range misses {
		f := Finding{
			ID: playWithoutHosts, Subject: miss.Pattern, File: miss.File, Line: miss.Line,
			Message: fmt.Sprintf("Ansible would skip this play, as %q matches no host", "hosts: "+miss.Pattern),
			Remedy:  "correct the pattern",
		}
		if len(miss.Unknown) > 0 {
			group := miss.Unknown[0]
			f.Remedy = fmt.Sprintf(`fill the group, as in "members: {%s: [%s]}", or declare it empty with "members: {%[1]s: []}"`,
				yamlfile.FlowText(group), "'"+cmp.Or(guesses[group], "GLOB")+"'")
		}
		found = append(found, judgement{f, namesIn(miss.Terms)})
	}
	return found
}
