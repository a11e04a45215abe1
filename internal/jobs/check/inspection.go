package check

import (
	"context"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An inspection is all that the kinds of finding look at.
type inspection struct {
	*build.Outcome
	verdicts     []mapping.Decision
	whole        *inventory.Inventory // with the static inventories that Ansible loads beside it
	environments []environment

	project *project.Project
	book    *playbook.Book // of the playbooks that were named
	vars    []setup.VarsEntry

	unknowns unknowns
}

func (j Job) inspect(ctx context.Context, c *config.Config) (_ *inspection, err error) {
	in := &inspection{project: project.Find()}
	if in.book, err = playbook.ReadBook(in.project.Ansible, j.Playbooks); err != nil {
		return nil, err
	}
	in.project.Book.Files = append(in.project.Book.Files, j.Playbooks...)
	in.Outcome, err = j.build(ctx, c, func(d mapping.Decision) {
		if d.About == "" {
			in.verdicts = append(in.verdicts, d)
		}
	})
	if err != nil {
		return nil, err
	}
	if err := in.Refused(); err != nil {
		return nil, err
	}
	if len(in.Inventory.Hosts) == len(c.Rules.StaticHosts) && !c.Rules.AllowEmpty {
		return nil, hint.Errorf("%s would leave no hosts", strings.Join(j.Plans, " and ")).Hint(`if that is meant, set "allow_empty: true"`)
	}
	in.whole, _ = in.project.WithCompanions(c.File, in.Inventory)
	in.environments = in.splitEnvironments()
	if len(j.Plans) > 0 {
		in.unknowns = unknownsOf(in.Outcome)
	}
	in.vars, err = setup.VarsEntries(append([]string{c.Dir(), "."}, in.book.Dirs()...)...)
	return in, err
}

func (j Job) build(ctx context.Context, c *config.Config, tell func(mapping.Decision)) (*build.Outcome, error) {
	if len(j.Plans) == 0 {
		return build.ReadAndMap(ctx, c, tell)
	}
	input, err := diff.ReadPlans(ctx, c, build.Lean, "--plan", j.Plans)
	if err != nil {
		return nil, err
	}
	states, err := diff.StatesForPlans(ctx, c, j.PlanFor, input)
	if err != nil {
		return nil, err
	}
	return states.After(input.Plans, tell)
}

// at returns a finding at the line of a config key.
func (in *inspection) at(key, subject string) finding.Finding {
	f := finding.Finding{Subject: subject}
	if origin, _ := in.Config.Origins.Of(key); origin.Line > 0 {
		f.File, f.Line = origin.Name, origin.Line
	}
	return f
}

// isPartial reports whether a name in the config may be meant for hosts that were not asked for, or do not exist yet.
func (in *inspection) isPartial() bool {
	return len(in.Stacks) == 0 || slices.ContainsFunc(in.Stacks, func(s stack.Stack) bool { return s.Narrowed })
}

// sources returns the names and the expressions of which the config makes a group, at any depth, and the name itself.
func sources(rules *mapping.Rules, name string) (names, expressions []string) {
	names = []string{name}
	for i := 0; i < len(names); i++ {
		if condition, isRule := rules.Groups[names[i]]; isRule {
			expressions = append(expressions, condition)
		}
		for _, item := range slices.Concat(rules.Members[names[i]], rules.Children[names[i]]) {
			if item = strings.TrimPrefix(item, "!"); !slices.Contains(names, item) {
				names = append(names, item)
			}
		}
	}
	return names, expressions
}

// namesIn returns the hosts, groups and globs in a pattern's terms.
func namesIn(terms []string) []string {
	names := make([]string, len(terms))
	for i, term := range terms {
		names[i], _, _ = strings.Cut(strings.TrimLeft(term, "&!"), "[")
	}
	return names
}
