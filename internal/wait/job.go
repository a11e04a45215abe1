package wait

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Job waits for the state's lock and then for hosts, within one time limit.
type Job struct {
	Timeout time.Duration
	Status  func(line string) // shows what it waits for, in place of the line before

	start time.Time
}

// Config starts the clock, and returns the config that waits for a lock.
func (j *Job) Config(c *config.Config) *config.Config {
	j.start = time.Now()
	j.Status("Waiting for the state")
	return c.With(func(c *config.Config) {
		c.Options.LockTimeout = j.Timeout
		c.Options.Status = j.Status
		c.Options.Timeout = cmp.Or(min(source.WithDefaults(c.Options).Timeout, j.Timeout), -1)
	})
}

// Await returns once some hosts of an inventory answer. Ansible also reads the group_vars and host_vars in dirs.
func (j *Job) Await(ctx context.Context, built *build.Outcome, hosts []*inventory.Host, dirs ...string) error {
	defer j.Status("")
	ansibleSettings, err := built.AnsibleSettings(dirs...)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithDeadline(ctx, j.start.Add(j.Timeout))
	defer cancel()
	total := words.Count(len(hosts), "host")
	isReady := map[string]bool{}
	reasons := map[string]string{}
	first := 0 // all hosts before this one are ready
	show := func() {
		var late []string
		for first < len(hosts) && isReady[hosts[first].Name] {
			first++
		}
		for i := first; i < len(hosts) && len(late) < 3; i++ {
			if !isReady[hosts[i].Name] {
				late = append(late, hosts[i].Name+reasons[hosts[i].Name])
			}
		}
		j.Status(fmt.Sprintf("%d of %s ready; waiting for %s", len(isReady), total, words.Line(strings.Join(late, ", "))))
	}
	show()
	late := Wait(ctx, built.Inventory, hosts, ansibleSettings, func(host string, err error) {
		if err == nil {
			isReady[host] = true
		} else {
			reasons[host] = " (" + err.Error() + ")"
		}
		show()
	})
	if len(late) == 0 {
		return nil
	}
	var lines strings.Builder
	for _, l := range late {
		fmt.Fprintf(&lines, "\n  %s: %s", words.Line(l.Host), words.Line(l.Err.Error()))
	}
	return fmt.Errorf("%d of %s did not answer within %s:%s", len(late), total, j.Timeout, &lines)
}
