//go:build unix

package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tf-inventory/tf-inventory/internal/child"
)

// TryLock takes the lock of a file, which need not exist. It returns nil if another process has it.
// The lock is on a second file, as Replace makes a new one. It ends with the process, however that ends.
func TryLock(path string) (unlock func(), err error) {
	dir, name := filepath.Split(path)
	path = filepath.Join(dir, ".tf-inventory-lock-"+name)
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		f.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, nil
		}
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	locked, _ := f.Stat()
	if named, _ := os.Stat(path); !os.SameFile(locked, named) { // its last holder has just removed it
		f.Close()
		return nil, nil
	}
	release := child.Hold()
	return func() {
		defer release()
		_ = os.Remove(path) // one that stays does no harm
		f.Close()
	}, nil
}
