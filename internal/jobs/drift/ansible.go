package drift

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/runner"
)

// ansible-core has no callback of its own that prints JSON.
//
//go:embed callback.py
var callback []byte

// An event is a line that the callback prints.
type event struct{ Event, Host, Task string }

// Check adds the tasks of a playbook that would change a host.
func (r *Report) Check(ctx context.Context, built *build.Outcome, path string, args []string) error {
	book, err := playbook.ReadBook(setup.Load(), []string{path})
	if err != nil {
		return err
	}
	if err := finding.Refuse(finding.PlaysWithoutHosts(book, built.Inventory, built)); err != nil {
		return err
	}
	ansible, err := runner.New(built.Config, built.Inventory, []string{runner.InventoryPath(built.Config)})
	if err != nil {
		return err
	}
	defer ansible.Close()
	if err := ansible.AddPlugin("callback", "tf_inventory_drift", callback); err != nil {
		return err
	}
	ansible.Env = append(ansible.Env, "ANSIBLE_STDOUT_CALLBACK=tf_inventory_drift", "ANSIBLE_RETRY_FILES_ENABLED=false", "ANSIBLE_NOCOLOR=true")
	stdout, stderr, err := ansible.Capture(ctx, slices.Concat([]string{"--check"}, args, []string{"--", path})...)
	return r.addEvents(path, stdout, stderr, err)
}

// addEvents reads what the callback printed. err is how Ansible ended.
func (r *Report) addEvents(playbook string, stdout, stderr []byte, err error) error {
	var events []event
	for line := range bytes.Lines(stdout) {
		var e event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return lists.CompareNaturally(a.Host, b.Host) })
	explained := false
	for _, e := range slices.Compact(events) {
		switch {
		case e.Event == "changed":
			r.Drift, r.Tasks = true, append(r.Tasks, Task{playbook, e.Host, e.Task})
		case e.Event == "unreachable":
			r.Fail(fmt.Sprintf("%s: %s is unreachable", playbook, e.Host), nil)
			explained = true
		case e.Event == "failed" && err != nil: // otherwise it was rescued
			r.Fail(fmt.Sprintf("%s: %s: the task %q failed", playbook, e.Host, e.Task), nil)
			explained = true
		}
	}
	if err == nil || explained {
		return nil
	}
	for line := range strings.Lines(string(stderr)) {
		if strings.Contains(strings.ToUpper(line), "ERROR") {
			return fmt.Errorf("%w: %.300s", err, strings.TrimSpace(line))
		}
	}
	return err
}
