// Package plugin installs the Ansible collection, and serves its inventory plugin.
package plugin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tf-inventory/tf-inventory/collection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Protocol is the version of what the plugins and the binary say to each other.
const Protocol = 2

const (
	home      = "collections/ansible_collections/tf_inventory/core"
	shortName = "plugins/inventory/tf-inventory.py"
	plugin    = "plugins/inventory/state.py"
	signature = "# A plugin of tf-inventory."
)

// CheckProtocol fails unless the collection speaks this binary's protocol.
func CheckProtocol(theirs int) error {
	switch {
	case theirs > Protocol:
		return hint.Errorf("this binary is too old for the collection %s", config.CollectionName).Hint("upgrade it")
	case theirs < Protocol:
		return hint.Errorf("the collection %s is too old for this binary", config.CollectionName).Hint("run tf-inventory install-plugin")
	}
	return nil
}

// Install writes the collection and the short name under dir, which is laid out as ~/.ansible
// is, and may be "" for that. It replaces only its own files, and returns what to tell the user.
func Install(ctx context.Context, dir string) (string, error) {
	ansible := setup.Load()
	isHome := dir == ""
	dir = cmp.Or(dir, ansible.Home())
	if err := checkIsOurs(dir); err != nil {
		return "", err
	}
	err := fs.WalkDir(collection.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return copyOut(ctx, name, filepath.Join(dir, home, name))
	})
	if err == nil {
		err = copyOut(ctx, plugin, filepath.Join(dir, shortName))
	}
	report := fmt.Sprintf("Installed the collection %s and the short name tf-inventory under %s.\n", config.CollectionName, dir)
	if isHome && !ansible.HasCollection(config.CollectionName) {
		report += fmt.Sprintf("Ansible looks for collections elsewhere. For the lookup and the long name, add %s to collections_path.\n",
			filepath.Join(dir, "collections"))
	}
	return words.Lines(report), err
}

// checkIsOurs looks at every plugin before any is written. The collection's other files are ours if its plugins are.
func checkIsOurs(dir string) error {
	refuse := func(path string) error {
		return hint.Errorf("%s was not installed by tf-inventory", path).Hint("move it away first")
	}
	root := filepath.Join(dir, home)
	if info, err := os.Lstat(root); err == nil && !info.IsDir() { // such as a link to someone's checkout
		return refuse(root)
	}
	for _, name := range []string{shortName, home + "/" + plugin, home + "/plugins/lookup/value.py"} {
		path := filepath.Join(dir, name)
		text, _ := os.ReadFile(path) // one that cannot be read is not known to be ours
		if files.IsTaken(path) && !bytes.HasPrefix(text, []byte(signature)) {
			return refuse(path)
		}
	}
	for _, name := range []string{"galaxy.yml", "README.md", "meta/runtime.yml"} {
		path := filepath.Join(root, name)
		text, _ := os.ReadFile(path)
		own, _ := collection.Files.ReadFile(name)
		if files.IsTaken(path) && !bytes.Equal(text, own) && !files.IsTaken(filepath.Join(root, plugin)) {
			return refuse(path)
		}
	}
	return nil
}

func copyOut(ctx context.Context, name, target string) error {
	content, err := collection.Files.ReadFile(name)
	if err != nil {
		return err
	}
	if files.IsTaken(target) {
		return files.Replace(ctx, target, content, 0o644)
	}
	return files.Create(ctx, target, content, 0o644)
}
