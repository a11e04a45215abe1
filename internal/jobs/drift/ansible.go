package drift

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/text/natural"
)

// ansible-core has no callback of its own that prints JSON.
//
//go:embed callback.py
var callback []byte

// Inventory is an inventory in the YAML layout, and the folder whose
// group_vars and host_vars belong to it.
type Inventory struct {
	YAML []byte
	Dir  string
}

// An event is a line that the callback prints.
type event struct{ Event, Host, Task string }

// Check adds the tasks of a playbook that would change a host.
func (r *Report) Check(ctx context.Context, inv Inventory, playbook string, args []string) error {
	scratch, remove, err := child.TempDir("")
	if err != nil {
		return err
	}
	defer remove()
	file := filepath.Join(scratch, "inventory.yml")
	err = cmp.Or(os.WriteFile(file, inv.YAML, 0o600), os.WriteFile(filepath.Join(scratch, "tf_inventory_drift.py"), callback, 0o600))
	for _, name := range []string{"group_vars", "host_vars"} {
		theirs, _ := filepath.Abs(filepath.Join(inv.Dir, name))
		if _, missing := os.Stat(theirs); missing == nil {
			err = cmp.Or(err, os.Symlink(theirs, filepath.Join(scratch, name)))
		}
	}
	if err != nil {
		return err
	}
	cmd := child.Command(ctx, []string{
		"ANSIBLE_CALLBACK_PLUGINS=" + strings.TrimSuffix(scratch+":"+os.Getenv("ANSIBLE_CALLBACK_PLUGINS"), ":"),
		"ANSIBLE_STDOUT_CALLBACK=tf_inventory_drift", "ANSIBLE_INVENTORY_ENABLED=yaml", "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true",
		"ANSIBLE_RETRY_FILES_ENABLED=false", "ANSIBLE_NOCOLOR=true",
	}, "ansible-playbook", slices.Concat([]string{"--check", "-i", file}, args, []string{"--", playbook})...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err = child.Run(ctx, cmd)

	var events []event
	for line := range bytes.Lines(stdout.Bytes()) {
		var e event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	slices.SortStableFunc(events, func(a, b event) int { return natural.Compare(a.Host, b.Host) })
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
	for line := range strings.Lines(stderr.String()) {
		if strings.Contains(strings.ToUpper(line), "ERROR") {
			return fmt.Errorf("%w: %.300s", err, strings.TrimSpace(line))
		}
	}
	return err
}
