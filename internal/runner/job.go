package runner

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

var (
	//go:embed run_callback.py
	runCallback []byte
	//go:embed wait_callback.py
	waitCallback []byte
)

// A Job is what our callbacks do within Ansible's process.
type Job struct {
	IsLimited      bool     `json:"is_limited"`
	Unchanged      []string `json:"unchanged"`        // the hosts that only our limit leaves out, as they need no play
	ForgetFacts    []string `json:"forget_facts"`     // a cache may have those of an earlier machine
	Gather         []string `json:"gather"`           // the hosts and patterns whose facts are read
	PlaysWithSetup []string `json:"plays_with_setup"` // FILE:LINE, without links
	NoFacts        bool     `json:"no_facts"`         // only report what would have been gathered

	Wait       []string `json:"wait"`
	WaitForAll bool     `json:"wait_for_all"`
	Timeout    float64  `json:"timeout"` // in seconds
}

// A Report is what the callbacks saw.
type Report struct {
	Playbooks int      // how many Ansible started
	Unstarted []string // the patterns of their plays that it did not reach
	HasPlayed bool

	Failed          map[string]bool // or were unreachable, even if that was ignored
	Unfinished      map[string]int  // by host, how many plays it started and did not end
	Ungathered      map[string]bool // because of NoFacts
	GatheringFailed []string
	RefusedKeys     []string // the hosts whose key ssh did not accept
}

// Run is Play with our callbacks. status shows which hosts Ansible waits for.
func (r *Runner) Run(ctx context.Context, job Job, status func(line string), args ...string) (*Report, error) {
	text, _ := json.Marshal(job) // it has only text and numbers
	_, err := r.Write("job.json", text)
	err = cmp.Or(err, r.AddPlugin("callback", "tf_inventory_run", runCallback))
	if job.WaitForAll || len(job.Wait) > 0 {
		err = cmp.Or(err, r.AddPlugin("callback", "tf_inventory_wait", waitCallback))
	}
	if err != nil {
		return readReport(nil), err
	}
	stop := r.showWaits(status)
	err = r.Play(ctx, args...)
	stop()
	events, _ := os.ReadFile(filepath.Join(r.Dir, "events.json")) // without it, no play counts as run
	return readReport(events), err
}

func readReport(events []byte) *Report {
	r := &Report{Failed: map[string]bool{}, Unfinished: map[string]int{}, Ungathered: map[string]bool{}}
	for line := range bytes.Lines(events) {
		var e struct {
			Event  string
			Values []string
		}
		if json.Unmarshal(line, &e) != nil { // Ansible was killed in the middle of it
			break
		}
		switch e.Event {
		case "playbook":
			r.Playbooks++
			r.Unstarted = append(r.Unstarted, e.Values...)
		case "play":
			r.HasPlayed = true
			r.Unstarted = r.Unstarted[min(1, len(r.Unstarted)):]
		case "gathering failed":
			r.GatheringFailed = append(r.GatheringFailed, e.Values...)
		case "host key":
			r.RefusedKeys = append(r.RefusedKeys, e.Values...)
		}
		for _, host := range e.Values {
			switch e.Event {
			case "play":
				r.Unfinished[host]++
			case "batch":
				r.Unfinished[host]--
			case "failed", "gathering failed":
				r.Failed[host] = true
			case "ungathered":
				r.Ungathered[host] = true
			}
		}
	}
	return r
}

// showWaits reports the files of the wait's callback until stop is called.
func (r *Runner) showWaits(status func(line string)) (stop func()) {
	done, hasStopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(hasStopped)
		defer status("")
		for {
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
				status(describeWaits(filepath.Join(r.Dir, "waiting")))
			}
		}
	}()
	return func() {
		close(done)
		<-hasStopped
	}
}

func describeWaits(dir string) string {
	var waits []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if text, _ := os.ReadFile(filepath.Join(dir, entry.Name())); len(text) > 0 {
			waits = append(waits, words.Line(string(text)))
		}
	}
	const most = 3
	switch {
	case len(waits) == 0:
		return ""
	case len(waits) > most:
		waits = append(waits[:most], fmt.Sprintf("and %d more", len(waits)-most))
	}
	return "Waiting for " + strings.Join(waits, "; ")
}
