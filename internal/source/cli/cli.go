// Package cli reads state through terraform, tofu or terragrunt, for what is
// not read natively. It changes nothing in the user's directory.
package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
)

// Terraform is a program and a directory to run it in.
type Terraform struct {
	Binary, Dir string
	Limit       int64 // of its output
	env         []string
}

// Run returns what a command prints. The workspace is chosen by TF_WORKSPACE,
// which leaves the user's selection alone.
func (t *Terraform) Run(ctx context.Context, workspace string, args ...string) ([]byte, error) {
	cmd := child.Command(ctx, append([]string{
		"TF_WORKSPACE=" + workspace, "TF_INPUT=0", "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1", "TG_NON_INTERACTIVE=true", "TG_TF_FORWARD_STDOUT=true",
		// A log would copy the state to disk, and common arguments do not fit every command.
		"TF_LOG=", "TF_LOG_CORE=", "TF_LOG_PROVIDER=", "TF_LOG_PATH=", "TF_CLI_ARGS=",
	}, t.env...), t.Binary, args...)
	stdout, stderr := &capped{limit: t.Limit}, &capped{limit: 1 << 20}
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, stdout, stderr
	err := child.Run(ctx, cmd)
	switch {
	case stdout.full:
		return nil, &decode.TooLargeError{Limit: t.Limit}
	case err != nil:
		return nil, fmt.Errorf("%s %s: %w%s", filepath.Base(t.Binary), args[0], err, headline(stderr.text.String()))
	}
	return stdout.text.Bytes(), nil
}

type capped struct {
	text  bytes.Buffer
	limit int64
	full  bool
}

func (c *capped) Write(p []byte) (int, error) {
	if c.full = c.full || int64(c.text.Len()+len(p)) > c.limit; c.full {
		return 0, io.ErrShortWrite
	}
	return c.text.Write(p)
}

// headline returns the first line of Terraform's complaint. What follows may quote values.
func headline(stderr string) string {
	var first string
	for line := range strings.Lines(stderr) {
		for {
			before, rest, found := strings.Cut(line, "\x1b[")
			if !found {
				break
			}
			_, after, _ := strings.Cut(rest, "m")
			line = before + after
		}
		line = strings.Trim(line, "│╷╵ \t\r\n")
		if _, message, found := strings.Cut(line, "Error: "); found {
			first = message
			break
		}
		if first == "" && line != "" && !strings.Contains(line, "CLI configuration") {
			first = line
		}
	}
	if first == "" {
		return ""
	}
	return fmt.Sprintf(": %.300s", first)
}

// Backend is any backend, read through the program.
type Backend struct {
	Terraform
	Name        string // for Location
	OutputsOnly bool

	// If Type is set, the backend is configured in a directory of its own, in place of Dir.
	Type string
	Args map[string]any

	mu      sync.Mutex
	scratch string
	remove  func()
	listed  []string
}

// Location names the source and the workspace.
func (b *Backend) Location(workspace string) string { return b.Name + " (workspace " + workspace + ")" }

// Close removes the backend's own directory.
func (b *Backend) Close() error {
	if b.remove != nil {
		b.remove()
	}
	return nil
}

func (b *Backend) initialise(ctx context.Context, workspace string) (err error) {
	if b.Type == "" || b.scratch != "" {
		return nil
	}
	settings := map[string]any{"backend": map[string]any{b.Type: literal(b.Args)}}
	if b.Type == "cloud" {
		settings = map[string]any{"cloud": literal(b.Args)}
	}
	config, err := json.Marshal(map[string]any{"terraform": settings})
	if err != nil {
		return err
	}
	if b.scratch, b.remove, err = child.TempDir(""); err != nil {
		return err
	}
	b.Dir, b.env = b.scratch, []string{"TF_DATA_DIR=" + filepath.Join(b.scratch, ".terraform"), "TF_CLI_ARGS_init="}
	if err := os.WriteFile(filepath.Join(b.scratch, "main.tf.json"), config, 0o600); err != nil {
		return err
	}
	// After the backend, init fetches the state's providers. Reading needs none,
	// so it is given none to find, and that failure is ignored.
	_, err = b.Run(ctx, workspace, "init", "-no-color", "-plugin-dir="+b.scratch)
	if _, missing := os.Stat(filepath.Join(b.scratch, ".terraform", "terraform.tfstate")); missing == nil && ctx.Err() == nil {
		return nil
	}
	return err
}

// literal drops unset arguments.
func literal(args map[string]any) map[string]any {
	set := map[string]any{}
	for name, value := range args {
		if inner, ok := value.(map[string]any); ok {
			value = literal(inner)
		}
		if value != nil {
			set[name] = value
		}
	}
	return set
}

// Workspaces lists the workspaces.
func (b *Backend) Workspaces(ctx context.Context) ([]string, error) { return b.list(ctx, "") }

func (b *Backend) list(ctx context.Context, current string) ([]string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.listed != nil {
		return b.listed, nil
	}
	if err := b.initialise(ctx, current); err != nil {
		return nil, err
	}
	out, err := b.Run(ctx, "", "workspace", "list")
	if err != nil && strings.Contains(err.Error(), "workspaces not supported") {
		out, err = []byte(backend.Default), nil
	}
	for line := range strings.Lines(string(out)) {
		if name := strings.Trim(line, "* \r\n"); name != "" && !strings.ContainsAny(name, " \x1b") {
			b.listed = append(b.listed, name)
		}
	}
	return b.listed, err
}

// Open pulls a workspace's state, or its outputs.
func (b *Backend) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	if workspace == backend.Default {
		b.mu.Lock()
		err := b.initialise(ctx, workspace)
		b.mu.Unlock()
		if err != nil {
			return nil, err
		}
	} else if names, err := b.list(ctx, workspace); err != nil {
		return nil, err
	} else if !slices.Contains(names, workspace) {
		return nil, backend.ErrNoState // most backends would create it on being asked
	}
	command := []string{"state", "pull"}
	if b.OutputsOnly {
		command = []string{"output", "-json"}
	}
	out, err := b.Run(ctx, workspace, command...)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(out)) == 0 {
		return nil, backend.ErrNoState
	}
	return io.NopCloser(bytes.NewReader(out)), nil
}
