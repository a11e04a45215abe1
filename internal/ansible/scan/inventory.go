package scan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// readInventoryVariables returns the sources of each group's and each host's variables: the inventories, group_vars and host_vars.
func (s *scanner) readInventoryVariables(p *Project) (groups, hosts map[string][]*source) {
	groups = map[string][]*source{}
	hosts = map[string][]*source{}

	byTemplates := map[string]*source{} // most hosts have the same ones, or none
	plain := scope{source: s.newSource("the inventory", "")}
	read := func(vars inventory.Map) []*source {
		s.variables.inventories = append(s.variables.inventories, inventoryVars{plain, vars})
		templates := inventory.Map(lists.Filter(vars, func(f inventory.Field) bool { return jsonvar.Has(f.Value, isTemplateValue) }))
		if templates == nil {
			return nil
		}
		key := string(jsonvar.Append(nil, templates))
		if byTemplates[key] == nil {
			byTemplates[key] = s.newSource("the inventory", "")
			scope{source: byTemplates[key]}.readNode(nodeOf(templates))
			p.noteHostVariables(nodeOf(templates))
		}
		return []*source{byTemplates[key]}
	}
	for _, g := range s.Inventory.Groups {
		groups[g.Name] = read(g.Vars)
	}
	for _, h := range s.Inventory.Hosts {
		if sources := read(h.Vars); sources != nil {
			hosts[h.Name] = sources
		}
	}

	// The record has the variables of our own inventory. Those of the others are inputs, as a file's are.
	for _, file := range slices.Sorted(maps.Keys(s.Static)) {
		readStatic := func(owner string, vars inventory.Map) []*source {
			if len(vars) == 0 {
				return nil
			}
			src := s.newSource(fromHere(file), "")
			src.own.Inputs = []*Input{s.textInput(owner+" in "+shown(src.path), string(jsonvar.Append(nil, vars)))}
			return append(read(vars), src)
		}
		for _, g := range s.Static[file].Groups {
			groups[g.Name] = append(groups[g.Name], readStatic("group "+g.Name, g.Vars)...)
		}
		for _, h := range s.Static[file].Hosts {
			hosts[h.Name] = append(hosts[h.Name], readStatic("host "+h.Name, h.Vars)...)
		}
	}

	for _, dir := range lists.Distinct(slices.Concat(s.inventoryDirs, s.playbookDirs)) {
		s.readVarsDirectory(p, filepath.Join(dir, "group_vars"), groups)
		s.readVarsDirectory(p, filepath.Join(dir, "host_vars"), hosts)
	}
	return groups, hosts
}

func isTemplateValue(value any) bool {
	_, isTemplate := value.(inventory.Template)
	return isTemplate
}

// readVarsDirectory reads every entry, as a play may make the group or the host that one is for.
func (s *scanner) readVarsDirectory(p *Project, dir string, owners map[string][]*source) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		src := s.newSource(path, "")
		src.own.Inputs = []*Input{s.fileInput(path)}
		for _, file := range s.disk.filesIn(path) {
			if part := s.readFile(file, variablesFile, ""); part != nil {
				src.parts = append(src.parts, part)
				p.noteHostVariables(part.root)
			}
		}
		for _, name := range ownersOf(entry.Name()) {
			owners[name] = append(owners[name], src)
		}
	}
}

// ownersOf returns the names that an entry of group_vars or host_vars can be for.
func ownersOf(entry string) []string {
	names := []string{entry}
	if extension := filepath.Ext(entry); slices.Contains([]string{".yml", ".yaml", ".json"}, extension) {
		stem := strings.TrimSuffix(entry, extension)
		names = append(names, stem, strings.TrimSuffix(stem, ".sops"))
	}
	return slices.Compact(names)
}

func (p *Project) noteHostVariables(root *yaml.Node) {
	for _, pair := range pairsOf(root) {
		if hasTemplate(pair.Value) {
			p.hostVariables[pair.Key.Value] = append(p.hostVariables[pair.Key.Value], pair.Value)
		}
	}
}

func hasTemplate(n *yaml.Node) bool {
	return isTemplate(n) || slices.ContainsFunc(n.Content, hasTemplate)
}
