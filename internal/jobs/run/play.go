package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/fingerprint"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/runner"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// arguments returns those of ansible-playbook, after its inventories.
func (r *run) arguments(ansible *runner.Runner) ([]string, error) {
	limit, err := r.limit(ansible)
	if err != nil {
		return nil, err
	}
	var changes inventory.Map
	for _, kind := range []string{diff.Added, diff.Replaced, diff.Changed, diff.Removed} {
		changes.Set(kind, jsonvar.List(r.changes(kind)...))
	}
	path, err := ansible.Write("changes.json", jsonvar.Append(nil, inventory.Map{{Key: "tf_changes", Value: changes}}))
	playbooks := lists.Map(r.Playbooks, func(path string) string {
		if strings.HasPrefix(path, "-") { // it must not pass for an option
			return "./" + path
		}
		return path
	})
	return slices.Concat(limit, []string{"--extra-vars=@" + path}, r.options.Words("limit", "inventory"), playbooks), err
}

// excluded returns the hosts that we leave out, and that the user's limit does not.
func (r *run) excluded() []string {
	return lists.Filter(r.graph.Hosts(), func(host string) bool { return r.selected[host] == "" && r.isAllowed(host) && !r.isImplicit(host) })
}

func (r *run) limit(ansible *runner.Runner) ([]string, error) {
	mustList := len(r.inventories.Dynamic) > 0 && !r.playsOnDynamicHosts()
	named := r.excluded()
	if mustList {
		named = slices.Collect(maps.Keys(r.playing()))
	}
	// Ansible matches a limit with the names of groups too.
	isNamed := lists.Set(named)
	matcher := playbook.NewMatcher(r.inventories.Whole)
	for _, g := range r.inventories.Whole.Groups {
		if isNamed[g.Name] && slices.ContainsFunc(matcher.Members(g.Name), func(host string) bool { return !isNamed[host] && r.isAllowed(host) }) {
			return nil, r.ambiguousLimit(g.Name)
		}
	}
	if mustList {
		return ansible.LimitTo(named)
	}
	return ansible.Limit(r.usersLimit, named)
}

func (r *run) ambiguousLimit(name string) error {
	err := hint.Errorf("a limit cannot distinguish the host %s from the group of that name", name)
	if r.built.Inventory.Host(name) == nil {
		return err.Hint("give the host another name in the inventory that lists it")
	}
	return err.Hint(`set "rename: {%s: %[1]s-host}"`, name)
}

// newMachines returns the selected hosts that were added or replaced.
func (r *run) newMachines() []string {
	if len(r.RemovedBy) > 0 {
		return nil
	}
	return lists.Filter(slices.Concat(r.changes(diff.Added), r.changes(diff.Replaced)), func(host string) bool { return r.selected[host] != "" })
}

func (r *run) ansibleJob() runner.Job {
	job := runner.Job{
		IsLimited:   len(r.excluded()) > 0,
		ForgetFacts: r.newMachines(),
		Gather:      r.graph.FactsToGather(r.playing(), r.playsOnDynamicHosts()),
		NoFacts:     r.NoFacts,
		Timeout:     r.Waiting.Timeout.Seconds(),
	}
	if !r.isUsersChoice() {
		job.Unchanged = r.excluded()
	}
	if !r.NoWait {
		job.Wait, job.WaitForAll = r.newMachines(), !r.hasBaseline()
	}
	for _, p := range r.project.Plays {
		if p.RunsSetup {
			path, _ := filepath.Abs(p.File)
			path, _ = filepath.EvalSymlinks(path)
			job.PlaysWithSetup = append(job.PlaysWithSetup, fmt.Sprintf("%s:%d", path, p.Node.Line))
		}
	}
	return job
}

// awaitHostsWithoutShell waits for the ports of WinRM hosts and network devices, as no command can probe those.
// One that stays late is left for Ansible to report.
func (r *run) awaitHostsWithoutShell(ctx context.Context) {
	if r.NoWait || len(r.RemovedBy) > 0 {
		return
	}
	ansibleSettings, _ := r.built.AnsibleSettings(r.book.Dirs()...) // Ansible reports a file that cannot be read
	view := inventory.NewView(r.built.Inventory, ansibleSettings)
	isNew := lists.Set(r.newMachines())
	isPlayed := lists.Set(playbook.NewMatcher(r.inventories.Whole).Hosts(playbook.Patterns(r.book.Plays)...))
	hosts := lists.Filter(r.built.Inventory.Hosts, func(h *inventory.Host) bool {
		isAwaited := isNew[h.Name] || (!r.hasBaseline() && r.selected[h.Name] != "")
		return isAwaited && isPlayed[h.Name] && slices.Contains([]string{"winrm", "psrp", "network_cli"}, connection.In(view, h).Plugin)
	})
	if len(hosts) == 0 {
		return
	}
	if err := r.Waiting.Await(ctx, r.built, hosts, r.book.Dirs()...); err != nil {
		r.Tell("warning: " + err.Error())
	}
}

// findUndone returns the hosts that get no fingerprint, each with the reason.
func (r *run) findUndone(report *runner.Report) map[string]string {
	playing := r.playing()
	undone := r.graph.Lacking(fingerprint.Outcome{Selected: playing, Due: r.due, Failed: report.Failed, LacksFacts: report.Ungathered})
	const stopped = "Ansible stopped before its plays ended"
	for _, pattern := range r.unstartedPatterns(report) {
		for _, host := range r.graph.Match(pattern) {
			undone[host] = stopped
		}
	}
	isKnown := lists.Set(r.graph.Hosts())
	for host, count := range report.Unfinished {
		reason := stopped
		if report.Failed[host] {
			reason = "failed or unreachable"
		} else if count == 0 {
			continue
		}
		undone[host] = reason
		if !isKnown[host] { // it has no fingerprint to lose, so the host that added it does
			for _, adder := range r.graph.Adders() {
				undone[adder] = cmp.Or(undone[adder], "a host that it added did not finish")
			}
		}
	}
	maps.DeleteFunc(undone, func(host, _ string) bool { return playing[host] == "" })
	return undone
}

// unstartedPatterns returns those of the plays that Ansible did not reach.
func (r *run) unstartedPatterns(report *runner.Report) []string {
	anyHost := []string{"{{ any }}"}
	if !report.HasPlayed {
		return anyHost
	}
	rest, err := playbook.ReadBook(r.ansible, r.Playbooks[min(report.Playbooks, len(r.Playbooks)):])
	if err != nil || !rest.IsWhole() {
		return anyHost
	}
	return append(lists.Map(rest.Plays, func(p playbook.Play) string { return p.Pattern }), report.Unstarted...)
}

func (r *run) reportOutcome(report *runner.Report, undone map[string]string) {
	if len(report.RefusedKeys) > 0 {
		remedy := `set "host_keys: per_machine" to accept the first key of each new machine, or add the keys to known_hosts`
		if r.built.Config.Rules.HostKeys != "" {
			remedy = `with "host_keys: per_machine", the machine or its bastion has another key than before, or ssh's config demands a known one. ` +
				`If you changed it, remove the machine's HostKeyAlias from the record's host_keys, and with ssh-keygen -R`
		}
		r.Tell("ssh did not accept the host key of " + words.List(lists.Distinct(report.RefusedKeys), 10) + hint.Next + remedy)
	}
	if len(report.GatheringFailed) > 0 {
		r.Tell("the plays lacked the facts of " + words.List(lists.Distinct(report.GatheringFailed), 10) + ", which could not be gathered")
	}
	if r.Save != "" && len(undone) > 0 && report.HasPlayed {
		r.Tell("the next run selects these again" + r.byReason(undone))
	}
}

// unreachableCode is Ansible's exit code for a host that is down.
const unreachableCode = 4

// exitError adds to Ansible's own failure what only our callback knows.
func exitError(report *runner.Report, failure error) error {
	switch {
	case failure != nil:
		return failure
	case !report.HasPlayed || len(report.Unstarted) > 0:
		return errNoReport
	case len(report.GatheringFailed) > 0:
		return &child.ExitError{Code: unreachableCode}
	}
	return nil
}

var errNoReport = hint.For(errors.New("tf-inventory's callback did not report every play, so no host counts as done")).
	Hint("look for Ansible's warning above. The callback is tested with ansible-core 2.14 and 2.20")
