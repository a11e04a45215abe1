package run

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/runner"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/diff"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A selection is the hosts to play on.
type selection struct {
	built   *build.Outcome
	matcher *playbook.Matcher

	isPartial bool              // --since or --removed-by made it
	differs   bool              // anything does, even if that selects no host
	reasons   map[string]string // by host

	usersLimit []string        // its terms; nil if there is none
	isInLimit  map[string]bool // likewise
}

func (j *Job) selectHosts(ctx context.Context, c *config.Config) (*selection, error) {
	s := &selection{reasons: map[string]string{}, isPartial: j.Since != "" || j.RemovedBy != ""}
	var err error
	switch {
	case j.Since != "":
		err = s.since(ctx, c, j)
	case j.RemovedBy != "":
		err = s.removedBy(ctx, c, j)
	default:
		s.built, err = build.Inventory(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	s.matcher = playbook.NewMatcher(s.built.Inventory)
	return s, nil
}

// read takes an input and the present inventory. With plans, its hosts have profiles.
func (s *selection) read(ctx context.Context, c *config.Config, arg, planFor string) (*diff.Input, *diff.Estate, error) {
	in, err := diff.ReadInput(ctx, c, arg)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.For(err).Hint("for the first run, omit --since and keep --save")
	}
	if err != nil {
		return nil, nil, err
	}
	estate, err := diff.ReadEstate(ctx, c, planFor, in)
	if err != nil {
		return nil, nil, err
	}
	var tell func(mapping.Decision)
	if in.Plans != nil {
		tell = func(mapping.Decision) {}
	}
	if s.built, err = build.Map(c, estate.Stacks, tell); err != nil {
		return nil, nil, build.WithAdvice(c, err)
	}
	return in, estate, s.built.Refused()
}

func (s *selection) since(ctx context.Context, c *config.Config, j *Job) error {
	older, estate, err := s.read(ctx, c, j.Since, j.PlanFor)
	if err != nil {
		return err
	}
	replaced := map[string]bool{}
	for _, p := range older.Plans {
		applied, err := locate(p, estate, s.built)
		if err != nil {
			return err
		}
		if err := applied.checkApplied(); err != nil {
			return err
		}
		maps.Copy(replaced, applied.replacedHosts())
	}
	before, err := estate.Before(older, nil)
	if err != nil {
		return err
	}
	report := diff.Compare(before.Inventory, s.built.Inventory)
	report.MarkReplaced(replaced) // a new machine may have the old one's id
	s.differs = !report.Empty()
	report.Only(j.Only)
	for _, h := range report.Hosts {
		if h.NeedsPlay(j.Only) {
			s.reasons[h.Name] = h.Change
		}
	}
	return nil
}

func (s *selection) removedBy(ctx context.Context, c *config.Config, j *Job) error {
	in, estate, err := s.read(ctx, build.AllowingEmpty(c), j.RemovedBy, j.PlanFor)
	if err != nil {
		return err
	}
	if err := in.RequirePlans("--removed-by", j.RemovedBy); err != nil {
		return err
	}
	before, err := estate.Before(in, func(mapping.Decision) {})
	if err != nil {
		return err
	}
	after, err := estate.After(in.Plans, nil)
	if err != nil {
		return err
	}
	report := diff.Compare(before.Inventory, after.Inventory)
	s.differs = !report.Empty()
	for _, p := range in.Plans {
		pending, err := locate(p, estate, s.built)
		if err != nil {
			return err
		}
		doomed, err := pending.doomedHosts(before, report)
		if err != nil {
			return err
		}
		maps.Copy(s.reasons, doomed)
	}
	s.differs = s.differs || len(s.reasons) > 0
	maps.DeleteFunc(s.reasons, func(_, kind string) bool { return len(j.Only) > 0 && !slices.Contains(j.Only, kind) })
	return nil
}

func (s *selection) addAlso(patterns []string) error {
	for _, pattern := range patterns {
		terms := playbook.Terms(pattern)
		if len(terms) == 0 || (!s.matcher.Any(terms...) && len(s.built.Inventory.Hosts) > 0) {
			return fmt.Errorf("--also: %q matches no host", pattern)
		}
		for _, host := range s.matcher.Hosts(terms) {
			if s.differs && s.reasons[host] == "" {
				s.reasons[host] = "named by --also"
			}
		}
	}
	return nil
}

// narrow applies the user's own limit. As in Ansible, the last one counts.
func (s *selection) narrow(options []runner.Option) error {
	var limit *runner.Option
	for _, o := range options {
		if o.Name == "limit" {
			limit = &o
		}
	}
	if limit == nil {
		return nil
	}
	s.usersLimit = playbook.Terms(limit.Value)
	var terms []string
	for _, term := range s.usersLimit {
		path, isFile := strings.CutPrefix(term, "@")
		if !isFile {
			terms = append(terms, term)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("--limit: %w", err)
		}
		terms = append(terms, strings.Fields(string(text))...)
	}
	// Ansible would take an empty limit for every host.
	if len(terms) == 0 || (!s.matcher.Any(terms...) && !has(options, "inventory")) {
		return fmt.Errorf("--limit: %q matches no host", limit.Value)
	}
	s.isInLimit = lists.Set(s.matcher.Hosts(terms))
	return nil
}

func (s *selection) has(host string) bool {
	return (!s.isPartial || s.reasons[host] != "") && (s.isInLimit == nil || s.isInLimit[host])
}

// selected returns the hosts in the inventory's order.
func (s *selection) selected() []string {
	var names []string
	for _, h := range s.built.Inventory.Hosts {
		if s.has(h.Name) {
			names = append(names, h.Name)
		}
	}
	return names
}

// played returns the selected hosts that a play matches. A pattern with a template may match any that were chosen for a reason.
func (s *selection) played(book *playbook.Book) []*inventory.Host {
	isPlayed := lists.Set(s.matcher.Hosts(playbook.Patterns(book.Plays)...))
	mayBeAny := s.isPartial && slices.ContainsFunc(book.Plays, playbook.Play.IsTemplated)
	return lists.Filter(s.built.Inventory.Hosts, func(h *inventory.Host) bool { return s.has(h.Name) && (isPlayed[h.Name] || mayBeAny) })
}

func (s *selection) limit(ansible *runner.Runner) ([]string, error) {
	isWanted := func(host string) bool { return !s.isPartial || s.reasons[host] != "" }
	return limitTo(ansible, s.built.Inventory, s.usersLimit, isWanted)
}

func limitTo(ansible *runner.Runner, inv *inventory.Inventory, usersTerms []string, isWanted func(host string) bool) ([]string, error) {
	var excluded []string
	isExcluded := map[string]bool{}
	for _, h := range inv.Hosts {
		if !isWanted(h.Name) {
			excluded = append(excluded, h.Name)
			isExcluded[h.Name] = true
		}
	}
	// Ansible matches a limit with the names of groups too.
	for _, g := range inv.Groups {
		if isExcluded[g.Name] && slices.ContainsFunc(inventory.NewView(inv, inventory.Surroundings{}).Members(g.Name), isWanted) {
			return nil, hint.Errorf("a limit cannot distinguish the host %s from the group of that name", g.Name).Hint(`set "rename: {%s: %[1]s-host}"`, g.Name)
		}
	}
	return ansible.Limit(usersTerms, excluded)
}

// summary says which hosts were selected, and why.
func (s *selection) summary(selected []string) string {
	total := words.Count(len(s.built.Inventory.Hosts), "host")
	if len(selected) == 0 {
		return "nothing to do: selected 0 of " + total
	}
	if !s.isPartial {
		return fmt.Sprintf("selected %d of %s: %s", len(selected), total, words.List(selected, 10))
	}
	byReason := map[string][]string{}
	for _, host := range selected {
		byReason[s.reasons[host]] = append(byReason[s.reasons[host]], host)
	}
	text := fmt.Sprintf("selected %d of %s", len(selected), total)
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		text += fmt.Sprintf("\n  %s: %s", reason, words.List(byReason[reason], 10))
	}
	return text
}
