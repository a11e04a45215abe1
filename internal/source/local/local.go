// Package local reads state from files.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
)

// Arguments are those that the backend takes.
const Arguments = "path workspace_dir"

// Backend is Terraform's local backend.
type Backend struct{ path, workspaceDir string }

// New returns the local backend with these arguments.
func New(_ context.Context, args backend.Args) (backend.Backend, error) {
	if err := args.Only(Arguments); err != nil {
		return nil, err
	}
	path, workspaceDir := Paths(args)
	return &Backend{path, workspaceDir}, nil
}

// Paths returns the default workspace's file, and the folder of the others.
func Paths(args backend.Args) (path, workspaceDir string) {
	return args.Path(cmp.Or(args.String("path"), "terraform.tfstate")), args.Path(cmp.Or(args.String("workspace_dir"), "terraform.tfstate.d"))
}

// File returns a backend whose every workspace is one file.
func File(path string) *Backend { return &Backend{path: path} }

// Location returns the workspace's file.
func (b *Backend) Location(workspace string) string {
	if workspace == backend.Default || b.workspaceDir == "" {
		return b.path
	}
	return filepath.Join(b.workspaceDir, workspace, "terraform.tfstate")
}

// Workspaces lists the workspaces whose file is not empty.
func (b *Backend) Workspaces(context.Context) ([]string, error) {
	entries, err := os.ReadDir(b.workspaceDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	candidates := []string{backend.Default}
	for _, entry := range entries {
		candidates = append(candidates, entry.Name())
	}
	var names []string
	for _, name := range candidates {
		// A first apply has an empty file and a lock, which must not go unnoticed.
		info, err := os.Stat(b.Location(name))
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		if err == nil && (info.Size() > 0 || isLocked(b.Location(name))) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Open returns the file. Closing it fails if the file changed meanwhile.
func (b *Backend) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	f, err := decode.Open(ctx, b.Location(workspace))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, backend.ErrNoState
	} else if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, errors.Join(err, f.Close())
	case !info.Mode().IsRegular():
		return f, nil // a pipe
	case info.Size() == 0:
		f.Close()
		return nil, fmt.Errorf("%w: the file is empty", backend.ErrNoState)
	}
	return watch(f, info), nil
}

// Holder tests the file's lock, and reads the record beside it.
func (b *Backend) Holder(_ context.Context, workspace string) (*backend.Lock, error) {
	path := b.Location(workspace)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // Open reports it
	}
	dir, name := filepath.Split(path)
	if name[0] != '.' {
		name = "." + name
	}
	// The record is written just after the lock is taken, and removed just before
	// it is released. So when the two disagree, look once more.
	for again := false; ; again = true {
		record, err := os.ReadFile(filepath.Join(dir, name+".lock.info"))
		recorded, held := err == nil && len(record) > 0, isLocked(path)
		switch {
		case !recorded && !held:
			return nil, nil
		case recorded && held || again:
			lock := backend.ParseLock(record)
			lock.Abandoned = !held
			return lock, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
}
