package initialize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An oldInventory is what init --from reads.
type oldInventory struct {
	*inventory.Inventory
	name  string
	home  string   // the directory whose group_vars it has
	files []string // none for a resource
}

// readOldFiles leaves the Inventory nil for a name that may be a resource's.
func readOldFiles(name string) (*oldInventory, error) {
	info, err := os.Stat(name)
	if err != nil && (strings.Contains(name, "local_file.") || strings.Contains(name, "local_sensitive_file.")) {
		return &oldInventory{name: name, home: "."}, nil
	}
	old := &oldInventory{name: name, home: filepath.Dir(name)}
	if err == nil && info.IsDir() {
		old.home = name
	}
	old.Inventory, old.files, err = static.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.For(err).Hint("--from takes the path that you give to ansible-playbook -i, or the resource that renders it")
	}
	return old, err
}

func readRendered(address string, stacks []stack.Stack) (*inventory.Inventory, error) {
	for _, s := range stacks {
		for _, r := range s.State.Resources {
			if r.Address() == address || r.Address() == address+"[0]" {
				inv, err := static.Parse(rendered.Content(&r))
				if err != nil {
					return nil, yamlfile.In(address, err)
				}
				return inv, nil
			}
		}
	}
	known := renderedInventories(stacks)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s is neither a file nor a resource of the state, which renders no inventory", address)
	}
	return nil, fmt.Errorf("%s is neither a file nor a resource of the state; these render an inventory: %s", address, words.List(known, 10))
}

// renderedInventories returns the resources that write an inventory.
func renderedInventories(stacks []stack.Stack) []string {
	var addresses []string
	for _, s := range stacks {
		for _, r := range s.State.Resources {
			if rendered.IsInventory(&r) {
				addresses = append(addresses, r.Address())
			}
		}
	}
	return addresses
}

// stepLeft says how to stop Ansible from loading the old inventory.
func stepLeft(old *oldInventory, ansible setup.Config, target string) string {
	for _, source := range ansible.Inventories() {
		isOld := files.Same(source, old.name) || files.Same(source, old.home)
		isEarlierConfig := config.Is(source) && !files.Same(source, target)
		switch {
		case len(old.files) > 0 && files.Same(source, old.home) && files.Same(source, filepath.Dir(target)):
			return fmt.Sprintf("Ansible loads all of %s, where the old addresses can override the state's. Move this out of it: %s",
				source, strings.Join(old.files, ", "))
		case isOld || isEarlierConfig:
			loaded := old.name
			if !isOld {
				loaded = source
			}
			return fmt.Sprintf("Without -i, Ansible still loads %s. In %s, set: inventory = %s",
				loaded, cmp.Or(ansible.File, "its settings"), seenFrom(ansible.File, target))
		}
	}
	return ""
}
