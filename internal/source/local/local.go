// Package local reads state from files.
package local

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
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

// Paths returns the default workspace's file, and the directory of the others.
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

// Workspaces lists the workspaces that have a file, or a trace of one.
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
		_, err := os.Stat(b.Location(name))
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		if err == nil || files.Exists(lockRecord(b.Location(name))) || hasBackup(b.Location(name)) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Open returns the file. Closing it fails if the file changed meanwhile.
func (b *Backend) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	f, err := decode.Open(ctx, b.Location(workspace))
	switch {
	case errors.Is(err, fs.ErrNotExist) && hasBackup(b.Location(workspace)):
		return nil, backend.ErrLost
	case errors.Is(err, fs.ErrNotExist):
		return nil, backend.ErrNoState
	case err != nil:
		return nil, err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, errors.Join(err, f.Close())
	case !info.Mode().IsRegular():
		return f, nil // a pipe
	case info.Size() == 0: // Terraform has such a file only while it holds the lock
		f.Close()
		if files.Exists(lockRecord(f.Name())) && !hasBackup(f.Name()) {
			return nil, backend.ErrNoState
		}
		return nil, backend.ErrLost
	}
	return watch(f, info), nil
}

func hasBackup(path string) bool {
	info, err := os.Stat(path + ".backup")
	return err == nil && info.Size() > 0
}

func lockRecord(path string) string {
	dir, name := filepath.Split(path)
	return filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+".lock.info")
}

// Holder tests the file's lock, and reads the record beside it.
func (b *Backend) Holder(_ context.Context, workspace string) (*backend.Lock, error) {
	path := b.Location(workspace)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	// The record is written just after the lock is taken, and removed just before
	// it is released. So when the two disagree, look once more.
	for again := false; ; again = true {
		record, err := os.ReadFile(lockRecord(path))
		recorded, held := err == nil && len(record) > 0, isLocked(path)
		switch {
		case !recorded && !held:
			return nil, nil
		case recorded && held, again:
			lock := backend.ParseLock(record)
			lock.Abandoned = !held
			return lock, nil
		}
		time.Sleep(20 * time.Millisecond)
	}
}
