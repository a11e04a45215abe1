// Package drift asks Terraform and Ansible what they would change, and changes
// nothing. Its report names things and never holds their values.
package drift

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Report is what differs. Its JSON is a public layout.
type Report struct {
	Drift     bool       `json:"drift"`
	Resources []Resource `json:"resources"`
	Tasks     []Task     `json:"tasks"`
	Ignored   int        `json:"ignored,omitempty"` // changes to resources that were left out
	Errors    []Failure  `json:"errors,omitempty"`
}

// Resource is a resource or output that an apply would change.
type Resource struct {
	Source     string   `json:"source"`
	Workspace  string   `json:"workspace"`
	Address    string   `json:"address"`
	Action     string   `json:"action"`
	Attributes []string `json:"attributes,omitempty"`
	Outside    bool     `json:"changed_outside_terraform,omitempty"`
}

// Task is a task that would change a host.
type Task struct {
	Playbook string `json:"playbook"`
	Host     string `json:"host"`
	Task     string `json:"task"`
}

// Failure is something that could not be checked.
type Failure struct {
	What   string `json:"what"`
	Detail string `json:"detail,omitempty"` // another program's words, which stay out of the webhook
}

// NewReport returns a report of no drift.
func NewReport() *Report { return &Report{Resources: []Resource{}, Tasks: []Task{}} }

func (r *Report) add(changed Resource) {
	r.Drift = true
	r.Resources = append(r.Resources, changed)
}

// Fail records that something could not be checked.
func (r *Report) Fail(what string, err error) {
	f := Failure{What: what}
	if err != nil {
		f.Detail = err.Error()
	}
	r.Errors = append(r.Errors, f)
}

func (r *Report) headline() string {
	text := "No drift"
	if r.Drift {
		text = "Drift in " + words.Count(len(r.Resources), "resource") + " and " + words.Count(len(r.Tasks), "task")
	}
	if r.Ignored > 0 {
		text += " (" + words.Count(r.Ignored, "change") + " ignored)"
	}
	if len(r.Errors) > 0 {
		return "The drift check failed. " + text + " in what could be checked."
	}
	return text + "."
}

func (r *Report) lines(withDetail bool) []string {
	var lines []string
	for _, f := range r.Errors {
		line := "error: " + words.Line(f.What)
		if withDetail && f.Detail != "" { // a hint keeps its own line
			line += ": " + strings.ReplaceAll(words.Lines(f.Detail), "\n", "\n  ")
		}
		lines = append(lines, line)
	}
	for _, res := range r.Resources {
		line := fmt.Sprintf("%s (%s): %s: %s", res.Source, res.Workspace, res.Address, res.Action)
		if len(res.Attributes) > 0 {
			line += " (" + words.List(res.Attributes, 6) + ")"
		}
		if res.Outside {
			line += ", changed outside Terraform"
		}
		lines = append(lines, words.Line(line))
	}
	for _, t := range r.Tasks {
		lines = append(lines, words.Line(fmt.Sprintf("%s: %s: %s", t.Playbook, t.Host, t.Task)))
	}
	return lines
}

// Text returns the report for people.
func (r *Report) Text(colour bool) string {
	return strings.Join(append([]string{words.Paint(colour, words.Bold, r.headline())}, r.lines(true)...), "\n  ") + "\n"
}

// JSON returns the report for programs.
func (r *Report) JSON() string { return jsonvar.Report(r) }

// Post sends a summary to a Slack-compatible webhook. The URL is a credential, so no error holds it.
func (r *Report) Post(ctx context.Context, url string) error {
	const most = 30
	lines := r.lines(false)
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	text := strings.Join(append([]string{"tf-inventory: " + r.headline()}, lines...), "\n• ")
	client, err := backend.NewClient(backend.TLS{})
	if err != nil {
		return err
	}
	// Escaped, so that a name cannot mention @channel or pose as a link.
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	err = backend.Retry(ctx, func(ctx context.Context) error {
		answer, err := backend.Post(ctx, client, url, nil, map[string]any{"text": text, "mrkdwn": false})
		if err != nil {
			return err
		}
		return answer.Close()
	})
	switch {
	case err == nil:
		return nil
	case errors.Is(err, backend.ErrNoState):
		err = errors.New("the server has no such webhook")
	}
	return fmt.Errorf("posting to the webhook: %w", err)
}
