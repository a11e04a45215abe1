package scan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// harmlessSetting matches the settings that change nothing on a host: how Ansible reports, how fast it goes, what it asks for,
// and where it finds keys and inventories. A name is a variable without ANSIBLE_, or a key of ansible.cfg.
var harmlessSetting = words.LazyRegexp(`(?i)^(verbosity|verbose_to_stderr|debug|forks|no_?color|force_color|colors?_.*|nocows|cow_.*|diff_.*` +
	`|(become_)?ask_.*|private_key_file|.*_password_file|vault_identity_list|stdout_callback|callbacks_enabled|display_.*|log_path` +
	`|retry_files_.*|.*_warnings|config|inventory|local_te?mp|(ssh_)?control_path(_dir)?)$`)

// readSettings notes what applies to every play.
func (s *scanner) readSettings() {
	add := func(name string, lines ...string) {
		if len(lines) > 0 {
			s.common.own.Inputs = append(s.common.own.Inputs, s.textInput(name, WithoutCheckout().Replace(strings.Join(lines, "\n"))))
		}
	}
	add("Ansible's arguments", s.Arguments...)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if setting, isAnsibles := strings.CutPrefix(name, "ANSIBLE_"); isAnsibles && !harmlessSetting().MatchString(setting) {
			add(name, variable)
		}
	}
	var lines []string
	settings := s.Ansible.Settings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		section, key, _ := strings.Cut(name, ".")
		if section != "colors" && section != "diff" && !harmlessSetting().MatchString(key) {
			lines = append(lines, name+"="+settings[name])
		}
	}
	add("ansible.cfg", lines...)

	for _, dir := range s.playbookDirs {
		s.addPluginsBeside(dir)
	}
	for _, dir := range slices.Concat(s.ModulePaths, s.Ansible.ModulePaths()) {
		s.addPlugins(dir, "modules")
	}
	for _, kind := range pluginKinds {
		for _, dir := range s.Ansible.PluginPaths(kind) {
			s.addPlugins(dir, kind)
		}
	}
	for _, file := range s.Dynamic {
		s.common.own.Inputs = append(s.common.own.Inputs, s.fileInput(fromHere(file)))
	}
	for plugin := range strings.SplitSeq(s.Ansible.Value("ANSIBLE_VARS_ENABLED", "defaults.vars_plugins_enabled"), ",") {
		// These two read group_vars and host_vars, which are fingerprinted.
		if plugin = shortName(strings.TrimSpace(plugin)); plugin != "" && plugin != "host_group_vars" && plugin != "community.sops.sops" {
			s.common.own.Volatile = "variables come from the plugin " + plugin
		}
	}
}

// WithoutCheckout takes the working directory out of a text, as that differs between two checkouts.
func WithoutCheckout() *strings.Replacer {
	here, err := os.Getwd()
	if err != nil || here == "/" {
		return strings.NewReplacer()
	}
	return strings.NewReplacer(here, anchor)
}

var pluginKinds = strings.Fields(`action become cache callback cliconf connection filter httpapi lookup netconf shell strategy terminal test vars`)

func (s *scanner) addPluginsBeside(dir string) {
	s.addPlugins(filepath.Join(dir, "library"), "modules")
	s.addPlugins(filepath.Join(dir, "module_utils"), "module_utils")
	for _, kind := range pluginKinds {
		s.addPlugins(filepath.Join(dir, kind+"_plugins"), kind)
	}
}

func (s *scanner) addPlugins(dir, kind string) {
	dir = relative(dir)
	paths := s.disk.filesIn(dir)
	if len(paths) == 0 {
		return
	}
	s.common.own.Inputs = append(s.common.own.Inputs, s.fileInput(dir))
	if kind == "vars" {
		s.common.own.Volatile = "variables come from a plugin in " + shown(dir)
	}
	if kind != "modules" && kind != "action" {
		return
	}
	for _, path := range paths {
		code, _ := os.ReadFile(path)
		s.plugins[strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))] += string(code)
	}
}

func (s *scanner) noteCollection(module string) {
	if parts := strings.Split(module, "."); len(parts) >= 3 {
		s.namedCollections[parts[0]+"."+parts[1]] = true
	}
}

func (s *scanner) collectionRoots() []string {
	if s.roots != nil {
		return s.roots
	}
	beside := lists.Map(s.playbookDirs, func(dir string) string { return filepath.Join(dir, "collections") })
	for _, root := range slices.Concat(beside, s.Ansible.CollectionPaths()) {
		s.roots = append(s.roots, relative(filepath.Join(strings.TrimSuffix(root, "ansible_collections"), "ansible_collections")))
	}
	return s.roots
}

// findCollection returns the directory of a collection such as community.general, or nothing.
func (s *scanner) findCollection(name string) []string {
	for _, root := range s.collectionRoots() {
		if dirs := s.disk.matches(filepath.Join(root, strings.ReplaceAll(name, ".", "/"))); dirs != nil {
			return dirs
		}
	}
	return nil
}

// readCollections counts every installed collection, as a short name can lead to any. Its manifest stands for one
// that ansible-galaxy installed and no task names. Its roles count for the plays that use them.
func (s *scanner) readCollections() {
	isSeen := map[string]bool{}
	for _, root := range s.collectionRoots() {
		for _, dir := range lists.Filter(s.disk.matches(filepath.Join(root, unknown, unknown)), s.disk.isDir) {
			name := filepath.Base(filepath.Dir(dir)) + "." + filepath.Base(dir)
			if isSeen[name] || strings.Count(name, ".") > 1 {
				continue
			}
			isSeen[name] = true
			parts := []string{filepath.Join(dir, "MANIFEST.json")}
			if s.namedCollections[name] || !files.Exists(parts[0]) {
				parts = append(parts, filepath.Join(dir, "meta"), filepath.Join(dir, "plugins"))
			}
			s.common.own.Inputs = append(s.common.own.Inputs, s.treeInput("collection "+name, parts...))
		}
	}
}

// readExtraVars takes each -e: @FILE, YAML, or NAME=VALUE pairs.
func (s *scanner) readExtraVars(p *Project) {
	at := scope{source: s.newSource("--extra-vars", "")}
	s.common.parts = append(s.common.parts, at.source)
	for _, text := range s.ExtraVars {
		if path, isFile := strings.CutPrefix(text, "@"); isFile {
			s.readExtraVarsFile(p, relative(expandHome(path)))
			continue
		}
		root := &yaml.Node{Kind: yaml.MappingNode, Content: flatten(callOf("", textNode(text, 0), nil).args)}
		if parsed, err := yamlfile.Parse([]byte(text)); err == nil && strings.HasPrefix(text, "{") {
			root = parsed
		}
		at.readVariablesFile(root)
		p.noteHostVariables(root)
	}
}

func (s *scanner) readExtraVarsFile(p *Project, path string) {
	if s.disk.isPipe(path) {
		s.common.own.Volatile = "variables come from a pipe"
		return
	}
	s.common.own.Inputs = append(s.common.own.Inputs, s.fileInput(path))
	if src := s.readFile(path, variablesFile, ""); src != nil {
		s.common.parts = append(s.common.parts, src)
		p.noteHostVariables(src.root)
	}
}
