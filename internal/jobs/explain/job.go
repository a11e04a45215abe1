package explain

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Job is what the user asked for.
type Job struct {
	Host      string // empty for the overview
	Playbooks []string
	All       bool // list everything, however long
	Colour    bool
}

// Run returns the explanation. It describes an inventory that is refused, or has no hosts, too.
func (j Job) Run(ctx context.Context, c *config.Config) (text string, warnings []string, err error) {
	stacks, err := build.Read(ctx, c, build.Whole)
	if err != nil {
		return "", nil, build.WithAdvice(c, err)
	}
	account := Account{Job: j}
	built, err := build.Map(build.AllowingEmpty(c), stacks, func(d mapping.Decision) {
		if d.About == "" || j.Host != "" {
			account.Decisions = append(account.Decisions, d)
		}
	})
	if err != nil {
		return "", nil, err
	}
	account.Outcome = built
	if account.AnsibleSettings, err = built.AnsibleSettings(); err != nil {
		return "", nil, err
	}
	unchecked := stack.UncheckedLocks(stacks)
	switch {
	case len(j.Playbooks) > 0:
		text, warnings, err = j.checkPlays(built)
		return text, append(warnings, unchecked...), err
	case j.Host != "":
		text, err = account.About(j.Host)
		return text, unchecked, err
	}
	built.Warnings = append(unchecked, built.Warnings...)
	text = account.Overview()
	if len(c.Sources) > 0 || len(built.Inventory.Hosts) > 0 {
		return text, nil, nil
	}
	if nearby := workdir.Nearby(); len(nearby) > 0 {
		text += "\nTerraform files are in: " + words.Line(words.List(nearby, 10)) + "\n"
	}
	return text, nil, nil
}

// checkPlays fails unless Ansible would run every play on some host, with its variables.
func (j Job) checkPlays(built *build.Outcome) (text string, warnings []string, err error) {
	here := project.Find()
	book, err := playbook.ReadBook(here.Ansible, j.Playbooks)
	if err = cmp.Or(built.Refused(), err); err != nil {
		return "", nil, err
	}
	here.Book.Files = append(here.Book.Files, j.Playbooks...)
	whole, warnings := here.WithCompanions(cmp.Or(built.Config.File, config.ExecutableName), built.Inventory)
	findings := append(finding.Obstacles(here, whole, built.Config), finding.PlaysWithoutHosts(book, whole, built)...)
	return words.Count(len(book.Plays), "play") + " checked, and all have hosts.\n", warnings, finding.Refuse(findings)
}

// SplitArguments tells the sources from a host, which stands first or last.
func SplitArguments(args []string) (sources []string, host string) {
	last := len(args) - 1
	switch {
	case last >= 0 && !isSource(args[last]):
		return args[:last], args[last]
	case last >= 0 && !isSource(args[0]):
		return args[1:], args[0]
	}
	return args, ""
}

// isSource tells a source from a host's name. A role's directory may share that name.
func isSource(arg string) bool {
	if info, err := os.Stat(arg); err == nil {
		return !info.IsDir() || workdir.HasTerraform(arg) || strings.ContainsAny(arg, "/.")
	}
	return arg == "-" || strings.ContainsAny(arg, "/*?{") || strings.HasSuffix(arg, ".tfstate") || strings.HasSuffix(arg, ".json")
}
