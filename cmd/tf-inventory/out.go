package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// writeOut is --out.
func (s *session) writeOut(path string, built *outcome, content []byte) error {
	target, err := followLinks(path)
	if err == nil {
		err = s.checkReplaceable(target, built)
	}
	if err == nil {
		err = s.replace(target, content, 0o600)
	}
	if err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

// followLinks returns the file that a write to path would reach, which need not exist yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	given := path
	for range mostLinks {
		folder, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return "", fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), cmp.Or(errors.Unwrap(err), err))
		}
		if holdsDescriptors(dir) {
			return "", fmt.Errorf("%s stands for a file that is open already; leave --out away, and redirect the output", given)
		}
		path = filepath.Join(dir, name)
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is no link
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target // not cleaned, as .. may follow a link
		}
	}
	return "", fmt.Errorf("the links at %s go round in a circle", given)
}

func holdsDescriptors(dir string) bool {
	dir, _ = filepath.Abs(dir)
	return dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd"
}

func (s *session) checkReplaceable(path string, built *outcome) error {
	old, err := os.Stat(path)
	switch {
	case strings.HasSuffix(path, ".tfstate"): // even one that is still to be made
		return fmt.Errorf("%s is the name of a Terraform state; choose another file", path)
	case err != nil:
		return nil //nolint:nilerr // there is nothing to lose
	case slices.ContainsFunc(s.inputs(built), func(input os.FileInfo) bool { return os.SameFile(old, input) }):
		return fmt.Errorf("%s is one of this run's inputs; choose another file", path)
	case !old.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case workdir.IsState(path):
		return fmt.Errorf("%s holds a Terraform state; choose another file", path)
	}
	return nil
}

func (s *session) inputs(built *outcome) []os.FileInfo {
	var inputs []os.FileInfo
	add := func(info os.FileInfo, err error) {
		if err == nil {
			inputs = append(inputs, info)
		}
	}
	add(os.Stdin.Stat())
	add(os.Stat(s.File))
	for _, state := range built.states {
		add(os.Stat(state.Location))
	}
	for _, item := range s.BackendConfig {
		add(os.Stat(item))
	}
	return inputs
}

// replace gives a file new content in one step.
func (s *session) replace(path string, content []byte, mode os.FileMode) error {
	defer child.Hold()()
	f, err := os.CreateTemp(filepath.Dir(path), ".tf-inventory-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(f.Name()) // gone already, if all went well
	_, err = f.Write(content)
	if err := cmp.Or(err, f.Sync(), f.Close(), os.Chmod(f.Name(), mode)); err != nil {
		return err
	}
	return s.finish.with(s.ctx, func() error { return os.Rename(f.Name(), path) })
}
