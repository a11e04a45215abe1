package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tf-inventory/tf-inventory/internal/child"
)

// replace gives a file new content in one step, readable by its owner alone.
func (s *session) replace(path string, built *outcome, content []byte) error {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if old, err := os.Stat(path); err == nil {
		inputs := []string{s.File}
		for _, l := range built.states {
			inputs = append(inputs, l.Location)
		}
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(old, info) {
				return fmt.Errorf("--out: %s is one of this run's inputs; choose another file", path)
			}
		}
		if !old.Mode().IsRegular() {
			return fmt.Errorf("--out: %s is not a regular file", path)
		}
	}
	defer child.Hold()()
	f, err := os.CreateTemp(filepath.Dir(path), ".tf-inventory-")
	if err != nil {
		return fmt.Errorf("--out: cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(f.Name()) // gone already, if all went well
	_, err = f.Write(content)
	if err = cmp.Or(err, f.Sync(), f.Close()); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return os.Rename(f.Name(), path)
}
