package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
)

// findSources settles on the sources and reads them. It returns them even if they have no hosts yet.
// command is what the user would type again.
func (s *session) findSources(command string) (paths []string, built *outcome, err error) {
	try := func(candidates []string) error {
		if err := s.configure(candidates); err != nil {
			return err
		}
		if s.isImplicit() {
			s.Sources = tfinventory.Paths(".")
		}
		paths = nil
		for _, spec := range s.Sources {
			paths = append(paths, spec.Path)
		}
		if built, err = s.survey(nil); err == nil {
			err = s.settle(built, command)
		}
		return s.withNeighbours(err)
	}
	if err = try(s.args); !lacksHosts(err) || !slices.Equal(paths, []string{"."}) || len(s.args) > 0 {
		return paths, built, err
	}
	nearby := terraformNearby()
	if workdir.HasTerraform(".") { // this one may just not be applied yet, and its own modules are no rivals
		nearby = slices.DeleteFunc(nearby, func(dir string) bool { return !workdir.HasState(dir) })
	}
	if len(nearby) == 1 {
		if err = try(nearby); err == nil {
			return paths, built, nil
		}
		// It has no hosts to give, so the right one may lie deeper.
		if nearby = terraformAmong(workdir.InRepository()); len(nearby) < 2 {
			return paths, nil, err
		}
	}
	switch {
	case len(nearby) > 1:
		return nil, nil, chooseAmong(nearby, command)
	case !workdir.HasTerraform(".") && workdir.IsBlank("terraform.tfstate"):
		return nil, nil, fmt.Errorf("there is no Terraform directory here or nearby; name a source, as in: %s PATH", command)
	}
	return paths, nil, err
}

func chooseAmong(dirs []string, command string) error {
	text := fmt.Sprintf("there are several Terraform directories nearby; name one or more, as in: %s %s\n  %s", command, dirs[0], strings.Join(dirs, "\n  "))
	if glob := withWildcard(dirs); glob != "" {
		text += fmt.Sprintf("\nOr take them all, each in a group of its own: %s '%s'", command, glob)
	}
	return errors.New(text)
}

// withWildcard returns the glob for folders whose paths differ in one name, or "". A second name that differs becomes *.
func withWildcard(dirs []string) string {
	parts := strings.Split(filepath.ToSlash(dirs[0]), "/")
	differs := make([]bool, len(parts))
	for _, dir := range dirs[1:] {
		others := strings.Split(filepath.ToSlash(dir), "/")
		if len(others) != len(parts) {
			return ""
		}
		for i := range parts {
			differs[i] = differs[i] || others[i] != parts[i]
		}
	}
	wildcard := "{env}"
	for i := range parts {
		if differs[i] && parts[i] == ".." {
			return ""
		}
		if differs[i] {
			parts[i], wildcard = wildcard, "*"
		}
	}
	return strings.Join(parts, "/")
}

// checkNoSecrets refuses what must not stand in a file that everyone can read.
func (s *session) checkNoSecrets(paths []string) error {
	if slices.Contains(paths, "-") {
		return errors.New("a config cannot read standard input; name a file or a directory")
	}
	if slices.ContainsFunc(paths, secret.Text) || slices.ContainsFunc(s.BackendConfig, isCredential) {
		return errors.New("init does not write credentials into a config; pass them in the backend's environment variables")
	}
	for _, f := range s.Rules.Vars {
		if secret.Variable(f.Key, f.Value) {
			return fmt.Errorf("init does not write secrets into a config, and %s looks like one; put it in group_vars/all, encrypted with ansible-vault", f.Key)
		}
	}
	return nil
}

// isCredential looks at a KEY=VALUE or FILE of --backend-config.
func isCredential(item string) bool {
	name, value, isPair := strings.Cut(item, "=")
	return isPair && (source.IsCredential(name) && name != "conn_str" || secret.Text(value))
}

// configHead returns the start of a config at target: its sources, and the settings that flags gave.
func (s *session) configHead(target string, paths []string, except ...string) string {
	var text strings.Builder
	if project.IsPluginFile(target) {
		text.WriteString("plugin: " + config.PluginName + "\n")
	} else {
		text.WriteString("#!/usr/bin/env tf-inventory\nplugin: tf-inventory\n")
	}
	if len(paths) > 0 {
		text.WriteString("sources:\n")
	}
	for _, path := range paths {
		fmt.Fprintf(&text, "  - %s\n", config.Quote(seenFrom(target, path)))
	}
	rebase := func(path string) string { return seenFrom(target, path) }
	text.WriteString(config.FlagsAsYAML(s.flags, rebase, except...))
	text.WriteString(s.settled)
	return text.String()
}

// seenFrom returns a path of the working directory as a config at target must spell it.
func seenFrom(target, path string) string {
	dir := filepath.Dir(target)
	if dir == "." || filepath.IsAbs(path) || strings.Contains(path, "://") || strings.HasPrefix(path, "~") {
		return path
	}
	from, errFrom := filepath.Abs(dir)
	to, errTo := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	if errors.Join(errFrom, errTo, err) != nil {
		return to
	}
	if onDisk, err := filepath.EvalSymlinks(from); err == nil && !project.SameFile(filepath.Join(onDisk, ".."), filepath.Dir(from)) {
		return to // through a link, .. leads elsewhere
	}
	return filepath.ToSlash(relative)
}

// configMode leaves the run bit off a plugin's file, or Ansible would try it as a script first.
func configMode(target string) os.FileMode {
	if project.IsPluginFile(target) {
		return 0o644
	}
	return 0o755
}
