package compat

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// ProviderPlugin is a file for cloud.terraform.terraform_provider.
type ProviderPlugin struct {
	Dir                string // of the file
	ProjectPaths       []string
	StateFile          string
	SearchChildModules bool
}

// theirPath starts a path at the working directory, as the plugins do, unless nothing is there.
func theirPath(dir, path string) string {
	if files.Exists(files.Resolve("", path)) {
		dir = ""
	}
	return files.Resolve(dir, path)
}

// Apply adjusts s to the file.
func (p ProviderPlugin) Apply(s *Settings) {
	s.Rules.HostsFrom, s.RootModuleOnly = []string{"declared"}, !p.SearchChildModules
	if len(p.ProjectPaths) == 0 && p.StateFile != "" {
		p.ProjectPaths = []string{"."}
	}
	for _, project := range p.ProjectPaths {
		s.Sources = append(s.Sources, source.Spec{Path: theirPath(p.Dir, files.Resolve(files.Resolve("", project), cmp.Or(p.StateFile, ".")))})
	}
}

// StatePlugin is a file for cloud.terraform.terraform_state.
type StatePlugin struct {
	Dir                string // of the file
	BackendType        string
	BackendConfig      map[string]any
	BackendConfigFiles []string
	SearchChildModules bool
	Types              []string // from provider_mapping
	Hostnames          []Hostname
}

// Hostname is an entry of its hostnames.
type Hostname struct{ Name, Prefix, Separator string }

// Apply adjusts s to the file.
func (p StatePlugin) Apply(s *Settings) error {
	if p.BackendType == "" {
		return errors.New("backend_type is missing")
	}
	spec := source.Spec{Backend: strings.ToLower(p.BackendType), Config: p.BackendConfig, Dir: p.Dir}
	for _, file := range p.BackendConfigFiles {
		spec.BackendConfig = append(spec.BackendConfig, theirPath(p.Dir, file))
	}
	s.Sources, s.RootModuleOnly = append(s.Sources, spec), !p.SearchChildModules
	lists := func(resourceType string) bool {
		return slices.Contains(p.Types, resourceType) || slices.Contains([]string{
			"aws_instance", "google_compute_instance", "azurerm_virtual_machine", "azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine",
		}, resourceType)
	}
	listMachines(s, describe.StateTool{OtherTypes: lists, KeepsOrder: true, Present: func(m describe.Machine) (describe.Listing, bool) {
		name := cmp.Or(p.hostname(m.Attributes), m.Resource.Type+"_"+m.Resource.Name)
		return describe.Listing{Name: name, Vars: m.Attributes}, lists(m.Resource.Type)
	}})
	return nil
}

func (p StatePlugin) hostname(attributes inventory.Map) string {
	for _, h := range p.Hostnames {
		name := nameFrom(h.Name, attributes)
		if prefix := nameFrom(h.Prefix, attributes); name != "" && prefix != "" {
			name = prefix + h.Separator + name
		}
		if strings.Contains(name, ":") { // Ansible would read a port into it
			return strings.NewReplacer(":", "_", "-", "_", ".", "_", "/", "_", " ", "_").Replace(name)
		} else if name != "" {
			return name
		}
	}
	return ""
}

// nameFrom reads tag:KEY or tag:KEY=VALUE (of several, the last that holds), an attribute, or else a literal.
func nameFrom(spec string, attributes inventory.Map) (name string) {
	wanted, isTag := strings.CutPrefix(spec, "tag:")
	if !isTag {
		if value, ok := attributes.Get(spec); !ok {
			return spec
		} else if value != nil {
			return expr.Text(value)
		}
		return ""
	}
	tags := jsonvar.Member[inventory.Map](attributes, "tags")
	for tag := range strings.SplitSeq(wanted, ",") {
		if key, value, hasValue := strings.Cut(tag, "="); !hasValue {
			name = cmp.Or(tags.Text(key), name)
		} else if tags.Text(key) == value {
			name = key + "_" + value
		}
	}
	return name
}
