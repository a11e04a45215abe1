package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// Backend is any backend, read through the program.
type Backend struct {
	Terraform
	Name string // for Location
	Only string // the one workspace of a cloud block that names it

	// HidesForbidden is set if the backend may have a state that the program takes for absent.
	HidesForbidden bool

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

// DefaultWorkspace is the one workspace of a cloud block that names it.
func (b *Backend) DefaultWorkspace() string { return cmp.Or(b.Only, backend.Default) }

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
	if err := b.initialise(ctx, cmp.Or(b.Only, current)); err != nil {
		return nil, err
	}
	out, err := b.runList(ctx)
	if err != nil && strings.Contains(err.Error(), "workspaces not supported") {
		out, err = []byte(backend.Default), nil
	}
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(out)) {
		if name := strings.Trim(line, "* \r\n"); name != "" && !strings.ContainsAny(name, " \x1b") {
			b.listed = append(b.listed, name)
		}
	}
	return b.listed, nil
}

func (b *Backend) runList(ctx context.Context) ([]byte, error) {
	if !strings.HasPrefix(filepath.Base(b.Binary), "terragrunt") {
		return b.Run(ctx, b.Only, "workspace", "list")
	}
	// Terragrunt from 0.88 on has no shortcut for this command, and its old releases have no run.
	out, err := b.Run(ctx, b.Only, "run", "--", "workspace", "list")
	if err == nil {
		return out, nil
	}
	out, oldErr := b.Run(ctx, b.Only, "workspace", "list")
	if oldErr != nil && !strings.Contains(oldErr.Error(), "workspaces not supported") {
		return nil, err
	}
	return out, oldErr
}

// Open pulls a workspace's state.
func (b *Backend) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	return b.read(ctx, workspace, "state", "pull")
}

// OpenOutputs asks for a workspace's outputs.
func (b *Backend) OpenOutputs(ctx context.Context, workspace string) (io.ReadCloser, error) {
	return b.read(ctx, workspace, "output", "-json")
}

func (b *Backend) read(ctx context.Context, workspace string, command ...string) (io.ReadCloser, error) {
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
		return nil, b.noState() // most backends would create it on being asked
	}
	out, err := b.Run(ctx, workspace, command...)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(out)) == 0 {
		return nil, b.noState()
	}
	return io.NopCloser(bytes.NewReader(out)), nil
}

func (b *Backend) noState() error {
	if b.HidesForbidden {
		return backend.ErrHidden
	}
	return backend.ErrNoState
}

// WorkingDir asks Terragrunt where it runs the unit, which is usually in its cache.
func (b *Backend) WorkingDir(ctx context.Context) (string, error) {
	out, err := b.Run(ctx, "", "info", "print")
	if err != nil { // older releases have another name for it
		out, _ = b.Run(ctx, "", "terragrunt-info")
	}
	dir := cmp.Or(gjson.GetBytes(out, "working_dir").Str, gjson.GetBytes(out, "WorkingDir").Str)
	if dir == "" {
		return "", cmp.Or(err, errors.New("terragrunt info print did not name the working directory"))
	}
	return files.Resolve(b.Dir, dir), nil
}
