package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// Replace gives a file new content in one step. A link at path is replaced too, and not followed.
func Replace(ctx context.Context, path string, content []byte, mode os.FileMode) error {
	return write(ctx, path, content, mode, os.Rename)
}

// Create makes a file and its directories in one step. It fails if the path is taken.
func Create(ctx context.Context, path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil { //nolint:gosec // Ansible may read it as another user
		return err
	}
	return write(ctx, path, content, mode, func(temporary, path string) error {
		err := os.Link(temporary, path) // unlike a rename, it replaces nothing
		switch {
		case err == nil:
			return nil
		case IsTaken(path):
			return fmt.Errorf("%s: %w", path, fs.ErrExist)
		}
		return os.Rename(temporary, path) // this file system has no hard links
	})
}

func write(ctx context.Context, path string, content []byte, mode os.FileMode, publish func(temporary, path string) error) error {
	defer child.Hold()()
	temporary := filepath.Join(filepath.Dir(path), ".tf-inventory-"+rand.Text())
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(temporary)
	_, err = f.Write(content)
	if err := cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return child.Commit(ctx, func() error { return publish(temporary, path) })
}

// FollowLinks returns the file that a write to path would reach, which need not exist yet.
func FollowLinks(path string) (string, error) {
	const mostLinks = 40
	given := path
	for range mostLinks {
		parent, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(parent, "."))
		if err != nil {
			return "", fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), cmp.Or(errors.Unwrap(err), err))
		}
		if holdsDescriptors(dir) {
			return "", hint.Errorf("%s refers to a file that is already open", given).Hint("omit the flag, and redirect the output")
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is not a link
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target // not cleaned, as .. may follow a link
		}
	}
	return "", fmt.Errorf("%s: symbolic link loop", given)
}

func holdsDescriptors(dir string) bool {
	dir, _ = filepath.Abs(dir)
	return dir == "/dev/fd" || (strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd")
}
