package project

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An Obstacle keeps Ansible from running the plays on a config as its user expects.
type Obstacle struct{ File, Problem, Remedy string }

func (o Obstacle) String() string { return o.Problem + hint.Next + o.Remedy }

// Obstacles returns those of a config. inv, which may be nil, is its inventory.
func (p *Project) Obstacles(config string, inv *inventory.Inventory) []Obstacle {
	var obstacles []Obstacle
	if !p.Ansible.Enables("script") && (!p.enablesPlugin() || !IsPluginFile(config)) {
		remedy := "add script to " + p.Ansible.EnabledIn()
		if p.enablesPlugin() {
			remedy += ", or use the plugin: tf-inventory install-plugin && tf-inventory init --config " + config + ".yml"
		}
		obstacles = append(obstacles, Obstacle{config, "Ansible cannot load the config", remedy})
	}
	if problem, remedy := scriptError(config); problem != "" {
		obstacles = append(obstacles, Obstacle{config, "Ansible cannot run the config, which " + problem, remedy})
	}
	for _, stray := range p.strayVariables(config, inv) {
		obstacles = append(obstacles, Obstacle{
			File:    stray,
			Problem: "Ansible will not read " + stray + ", which is not beside the config or a playbook",
			Remedy:  "move it there, or put the config beside it: tf-inventory init --config " + filepath.Join(filepath.Dir(stray), "tf-inventory"),
		})
	}
	return obstacles
}

// scriptError says why the system would not start a config, and what to do.
func scriptError(config string) (problem, remedy string) {
	info, err := os.Stat(config)
	if err != nil || !info.Mode().IsRegular() || IsPluginFile(config) {
		return "", ""
	}
	text, _ := os.ReadFile(config)
	firstLine, _, _ := strings.Cut(string(text), "\n")
	switch {
	case slices.ContainsFunc([]string{"\ufeff", "\xff\xfe", "\xfe\xff"}, func(mark string) bool { return strings.HasPrefix(firstLine, mark) }):
		return "starts with a byte order mark", "save it as UTF-8 without one"
	case bytes.IndexByte(text, 0) >= 0: // the program itself
		return "", ""
	case !strings.HasPrefix(firstLine, "#!"):
		return "has no #! line", "start it with: #!/usr/bin/env tf-inventory"
	case strings.HasSuffix(firstLine, "\r"):
		return "has CRLF line endings", "save it with LF"
	case info.Mode()&0o111 == 0 && runtime.GOOS != "windows":
		return "is not executable", "run chmod +x " + config
	}
	return "", ""
}

// IsPluginFile reports whether Ansible would offer a config to the plugin.
func IsPluginFile(config string) bool {
	return filepath.Ext(config) == ".yml" || filepath.Ext(config) == ".yaml"
}

func (p *Project) enablesPlugin() bool {
	return p.Ansible.Enables("auto", "tf_inventory.core.state", "tf-inventory")
}

// PluginObstacles says what to do before Ansible can load a config through the plugin.
func (p *Project) PluginObstacles() []string {
	var obstacles []string
	if !p.enablesPlugin() {
		obstacles = append(obstacles, "Add auto to "+p.Ansible.EnabledIn()+".")
	}
	if !p.Ansible.HasCollection("tf_inventory.core") {
		obstacles = append(obstacles, "Install the plugin: tf-inventory install-plugin")
	}
	return obstacles
}

// strayVariables returns the group_vars and host_vars that are meant for these hosts, and out of Ansible's reach.
func (p *Project) strayVariables(config string, inv *inventory.Inventory) []string {
	home := filepath.Dir(config)
	inReach := p.Book.Dirs()
	isIn := func(dirs []string, dir string) bool {
		return slices.ContainsFunc(dirs, func(other string) bool { return files.Same(other, dir) })
	}
	if len(variablesIn(home, nil)) > 0 && !isIn(inReach, home) {
		return nil // it has its own, so the others are other inventories'
	}
	inReach = append(inReach, home)
	for _, source := range p.loadedWith(config) {
		inReach = append(inReach, source, filepath.Dir(source))
	}
	var strays []string
	for _, dir := range p.dirs {
		if found := variablesIn(dir, inv); len(found) > 0 && !isIn(inReach, dir) {
			strays = append(strays, found...)
		}
	}
	return strays
}

// variablesIn returns dir's group_vars and host_vars, if they have a file for something in inv.
func variablesIn(dir string, inv *inventory.Inventory) []string {
	var found []string
	for _, kind := range []string{"group_vars", "host_vars"} {
		entries, _ := os.ReadDir(filepath.Join(dir, kind))
		applies := func(entry os.DirEntry) bool {
			name := entry.Name()
			isHidden := strings.HasPrefix(name, ".")
			isHost := inv == nil || inv.Host(name) != nil || inv.Host(strings.TrimSuffix(name, filepath.Ext(name))) != nil
			return !isHidden && (kind == "group_vars" || isHost)
		}
		if slices.ContainsFunc(entries, applies) {
			found = append(found, filepath.Join(dir, kind))
		}
	}
	return found
}

// loadedWith returns the sources that Ansible's config names, if they include the config or its directory.
func (p *Project) loadedWith(config string) []string {
	if sources := p.Ansible.Inventories(); includes(sources, config) {
		return sources
	}
	return nil
}

// WithCompanions returns inv together with the static inventories that Ansible loads with the config.
// One that shares hosts with inv is left out, with a warning.
func (p *Project) WithCompanions(config string, inv *inventory.Inventory) (whole *inventory.Inventory, warnings []string) {
	inventories := []*inventory.Inventory{inv}
	isOurs := map[string]bool{}
	for _, h := range inv.Hosts {
		isOurs[h.Name] = true
	}
	for _, file := range p.companions(config) {
		other, err := static.Load(file)
		if err != nil { // a program, a plugin's file, or no inventory
			continue
		}
		shared := slices.IndexFunc(other.Hosts, func(h *inventory.Host) bool { return isOurs[h.Name] })
		switch {
		case shared >= 0:
			warnings = append(warnings, fmt.Sprintf("Ansible loads %s with the config, and both have %s, so it can override the state's addresses. "+
				"Remove those hosts from it", file, other.Hosts[shared].Name))
		case filepath.Ext(file) != ".ini" || p.isNamed(file): // in a directory, Ansible 2.14 passes over *.ini
			inventories = append(inventories, other.Inventory)
		}
	}
	return Join(inventories...), warnings
}

// Join returns the hosts and the groups of several inventories, without the groups' variables.
func Join(inventories ...*inventory.Inventory) *inventory.Inventory {
	whole := &inventory.Inventory{}
	groups := map[string]*inventory.Group{}
	isListed := map[string]bool{}
	for _, inv := range inventories {
		for _, h := range inv.Hosts {
			if !isListed[h.Name] {
				isListed[h.Name] = true
				whole.Hosts = append(whole.Hosts, h)
			}
		}
		for _, g := range inv.Groups {
			if groups[g.Name] == nil {
				groups[g.Name] = &inventory.Group{Name: g.Name}
				whole.Groups = append(whole.Groups, groups[g.Name])
			}
			groups[g.Name].Hosts = append(groups[g.Name].Hosts, g.Hosts...)
			groups[g.Name].Children = append(groups[g.Name].Children, g.Children...)
		}
	}
	return whole
}

func (p *Project) isNamed(file string) bool { return slices.Contains(p.Ansible.Inventories(), file) }

func (p *Project) companions(config string) []string {
	return slices.DeleteFunc(filesOf(p.loadedWith(config)), func(file string) bool { return files.Same(file, config) })
}
