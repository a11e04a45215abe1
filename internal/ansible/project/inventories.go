package project

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Inventories are all that Ansible loads in a run with a config.
type Inventories struct {
	Sources []string // for -i
	// Whole has the hosts and the groups of the config and of the static inventories, in Ansible's order.
	Whole   *inventory.Inventory
	Static  map[string]*inventory.Inventory // by file
	Dynamic []string                        // the files that only Ansible can read
	// Regroups is set if one of those builds groups from the hosts of the others.
	Regroups bool

	inOrder []*inventory.Inventory // with nil for the config's
}

// LoadInventories returns those of a config, whose own is ours. As in Ansible, the sources after -i replace those of ansible.cfg.
func LoadInventories(ansible setup.Config, config string, ours *inventory.Inventory, given []string) (*Inventories, error) {
	all := &Inventories{Sources: []string{config}, Static: map[string]*inventory.Inventory{}}
	switch {
	case includes(given, config):
		all.Sources = slices.Clone(given)
	case len(given) > 0:
		all.Sources = append(all.Sources, given...)
	case includes(ansible.Inventories(), config):
		all.Sources = slices.DeleteFunc(ansible.Inventories(), func(source string) bool { return !files.Exists(source) })
	}
	for i, source := range all.Sources {
		switch {
		case source == config:
			all.inOrder = append(all.inOrder, nil)
			continue
		case !files.Exists(source) && strings.Contains(source, ","):
			listed, err := static.Parse([]byte(strings.ReplaceAll(source, ",", "\n")))
			if err != nil {
				return nil, yamlfile.In("-i", err)
			}
			all.Static["-i "+source] = listed
			all.inOrder = append(all.inOrder, listed)
			continue
		case !files.Exists(source):
			return nil, hint.Errorf("the inventory %s does not exist", source).Hint("correct the path after -i")
		}
		all.Sources[i] = files.Absolute(source)
		for _, file := range filesOf([]string{source}) {
			if files.Same(file, config) {
				all.inOrder = append(all.inOrder, nil)
			} else if other := all.load(file); other != nil {
				all.inOrder = append(all.inOrder, other)
			}
		}
	}
	all.Whole = all.With(ours)
	return all, nil
}

// With returns Whole as it would be with another inventory of the config.
func (all *Inventories) With(ours *inventory.Inventory) *inventory.Inventory {
	if len(all.inOrder) == 1 {
		return ours
	}
	return Join(lists.Map(all.inOrder, func(inv *inventory.Inventory) *inventory.Inventory { return cmp.Or(inv, ours) })...)
}

// load returns nil for a file that is not a static inventory. A pipe is left for Ansible to read.
func (all *Inventories) load(file string) *inventory.Inventory {
	if !files.IsRegular(file) {
		all.Dynamic = append(all.Dynamic, file)
		return nil
	}
	loaded, err := static.Load(file)
	if err == nil {
		all.Static[file] = loaded.Inventory
		return loaded.Inventory
	}
	all.Dynamic = append(all.Dynamic, file)
	if root, err := yamlfile.Read(file); err == nil && yamlfile.Get(root, "plugin") != nil {
		all.Regroups = all.Regroups || strings.HasSuffix(yamlfile.Get(root, "plugin").Value, "constructed")
	}
	return nil
}

// includes reports whether Ansible loads a config from some sources.
func includes(sources []string, config string) bool {
	return slices.ContainsFunc(filesOf(sources), func(file string) bool { return files.Same(file, config) })
}

func filesOf(sources []string) []string {
	var paths []string
	for _, source := range sources {
		info, err := os.Stat(source)
		switch {
		case err != nil:
			continue
		case info.IsDir():
			paths = append(paths, static.FilesIn(source)...)
		default:
			paths = append(paths, source)
		}
	}
	return paths
}
