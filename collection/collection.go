// Package collection holds the Ansible collection tf_inventory.core, for the binary to install.
package collection

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Protocol is the version of what the plugins and the binary say to each other.
const Protocol = 1

//go:embed galaxy.yml README.md meta/runtime.yml plugins/*/*.py
var files embed.FS

const (
	home      = "collections/ansible_collections/tf_inventory/core"
	shortName = "plugins/inventory/tf-inventory.py"
	plugin    = "plugins/inventory/state.py"
	signature = "# A plugin of tf-inventory."
)

// Install writes the collection and the short name under dir, which is laid out as ~/.ansible is.
// It replaces only its own files.
func Install(dir string) error {
	short := filepath.Join(dir, shortName)
	old, err := os.ReadFile(short)
	if err == nil && !bytes.HasPrefix(old, []byte(signature)) {
		return fmt.Errorf("%s is not tf-inventory's own; move it away first", short)
	}
	root := filepath.Join(dir, home)
	info, err := os.Lstat(root)
	if err == nil && !info.IsDir() { // such as a link to someone's checkout
		return fmt.Errorf("%s is not a folder that tf-inventory made; move it away first", root)
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return copyOut(name, filepath.Join(root, name))
	})
	if err != nil {
		return err
	}
	return copyOut(plugin, short)
}

// copyOut replaces a file in one step, and a link in place of what it leads to.
func copyOut(name, target string) error {
	content, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil { //nolint:gosec // every user's Ansible reads it
		return err
	}
	next := fmt.Sprintf("%s.%d", target, os.Getpid())
	defer os.Remove(next)
	if err := os.WriteFile(next, content, 0o644); err != nil { //nolint:gosec // likewise
		return err
	}
	return os.Rename(next, target)
}
