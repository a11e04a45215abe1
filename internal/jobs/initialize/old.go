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
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An oldInventory is what init --from reads. For a resource or an output, nothing is loaded.
type oldInventory struct {
	static.Loaded
	name string
	home string // the directory whose group_vars it has
}

func readOldFiles(name string) (*oldInventory, error) {
	info, err := os.Stat(name)
	isInState := strings.HasPrefix(name, "output.") || strings.Contains(name, "local_file.") || strings.Contains(name, "local_sensitive_file.")
	if err != nil && isInState {
		return &oldInventory{name: name, home: "."}, nil
	}
	old := &oldInventory{name: name, home: filepath.Dir(name)}
	if err == nil && info.IsDir() {
		old.home = name
	}
	old.Loaded, err = static.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = hint.For(err).Hint("--from takes the path that you give to ansible-playbook -i, or the resource or the output.NAME that renders it")
	}
	return old, err
}

// inventory returns what was loaded, or else what the one state that has the resource or the output renders.
func (old *oldInventory) inventory(stacks []stack.Stack) (*inventory.Inventory, error) {
	if old.Inventory != nil {
		return old.Inventory, nil
	}
	var texts [][]byte
	for _, s := range stacks {
		texts = append(texts, renderedAt(old.name, s.State)...)
	}
	known := renderedInventories(stacks)
	switch {
	case len(texts) > 1:
		return nil, hint.Errorf("several states have %s", old.name).Hint("name one source, or choose one with --select or --workspace")
	case len(texts) == 0 && len(known) == 0:
		return nil, fmt.Errorf("%s is neither a file nor a resource or an output of the state, which renders no inventory", old.name)
	case len(texts) == 0:
		return nil, hint.Errorf("%s is neither a file nor a resource or an output of the state", old.name).Hint("these render an inventory: %s", words.List(known, 10))
	}
	var r static.Reader
	if err := r.Add(texts[0]); err != nil {
		return nil, yamlfile.In(old.name, err)
	}
	old.Inventory, old.Retyped = r.Inventory(), r.Retyped()
	return old.Inventory, nil
}

func renderedAt(address string, state *tfstate.State) [][]byte {
	for _, r := range state.Resources {
		if r.Address() == address || r.Address() == address+"[0]" {
			return [][]byte{catalog.FileContent(&r)}
		}
	}
	for _, o := range state.Outputs {
		if "output."+o.Name == address {
			return [][]byte{[]byte(cmp.Or(o.Value.Text(), o.Value.JSON()))} // a map in Ansible's layout is valid YAML
		}
	}
	return nil
}

// renderedInventories returns the resources and the outputs that render an inventory.
func renderedInventories(stacks []stack.Stack) []string {
	var addresses []string
	for _, s := range stacks {
		for _, r := range s.State.Resources {
			if catalog.RendersInventory(&r) {
				addresses = append(addresses, r.Address())
			}
		}
		for _, o := range s.State.Outputs {
			if text := o.Value.Text(); strings.Contains(text, "\n") && static.LooksLike([]byte(text)) && !o.Sensitive {
				addresses = append(addresses, "output."+o.Name)
			}
		}
	}
	return addresses
}

// stepsLeft says how to stop Ansible from loading the old inventory, and returns the commands that must come before a play.
func stepsLeft(old *oldInventory, ansible setup.Config, target string) (advice string, commands []string) {
	for _, source := range ansible.Inventories() {
		isOld := files.Same(source, old.name) || files.Same(source, old.home)
		isEarlierConfig := config.Is(source) && !files.Same(source, target)
		switch {
		case len(old.Files) > 0 && files.Same(source, old.home) && files.Same(source, filepath.Dir(target)):
			for _, file := range old.Files {
				commands = append(commands, commandLine("mv", file, backupName(file)))
			}
			return fmt.Sprintf("Ansible loads all of %s, where the old addresses would override the state's. It skips files that end in .bak.", source), commands
		case isOld || isEarlierConfig:
			loaded := old.name
			if !isOld {
				loaded = source
			}
			return fmt.Sprintf("Without -i, Ansible still loads %s. In %s, set: inventory = %s",
				loaded, cmp.Or(ansible.File, "its settings"), seenFrom(ansible.File, target)), nil
		}
	}
	return "", nil
}

func backupName(file string) string {
	name := file + ".bak"
	for files.IsTaken(name) {
		name += ".bak"
	}
	return name
}
