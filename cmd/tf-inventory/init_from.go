package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/internal/jobs/adopt"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// An oldInventory is what init --from reads.
type oldInventory struct {
	*inventory.Inventory
	name  string
	home  string   // the folder whose group_vars it has
	files []string // none for a resource

	refusals []error // of the config that replaces it
}

// adopt is init --from.
func (s *session) adopt(from, target string) error {
	if file := pluginFileAt(from); file != nil {
		return s.convert(file, target)
	}
	old, err := readOldFiles(from)
	if err != nil {
		return cmp.Or(faultOfPluginFile(from), err)
	}
	target = cmp.Or(target, filepath.Join(old.home, config.ExecutableName))
	here := project.Find()
	paths, replaces, err := s.prepareAdoption(from, target, here)
	if err != nil {
		return err
	}
	states, err := s.States(s.ctx)
	if err != nil {
		return err
	}
	if old.Inventory == nil {
		if old.Inventory, err = readRendered(from, states); err != nil {
			return err
		}
	}
	var refusals []error
	adopted, err := adopt.Adopt(s.adoption(old, states, here, target, paths, &refusals))
	old.refusals = refusals
	if err != nil {
		return err
	}
	if err := s.writeConfig(target, adopted.Config, replaces); err != nil {
		return err
	}
	return reportAdoption(adopted, old, here, target, paths)
}

// prepareAdoption settles on the sources. target must be free, or hold what a plain init wrote, which may be replaced.
func (s *session) prepareAdoption(from, target string, here *project.Project) (paths []string, replaces bool, err error) {
	s.takeSourcesOf(target, config.ExecutableName)
	paths, plain, err := s.findSources(commandLine("tf-inventory", "init", "--from", from))
	if err != nil && !lacksHosts(err) || paths == nil {
		return nil, false, err
	}
	if err := s.checkNoSecrets(paths); err != nil {
		return nil, false, err
	}
	replaces = holds(target, s.configHead(target, paths))
	if plain != nil && plain.Result != nil && exists(target) {
		written := s.plainConfig(target, paths, here, plain.Inventory)
		replaces = replaces || holds(target, written) || holds(target, written+s.signInOffer(plain.Inventory))
	}
	if replaces {
		return paths, true, nil
	}
	return paths, false, checkFree(target, hiddenBeside(target))
}

func (s *session) writeConfig(target, text string, replaces bool) error {
	if replaces {
		return s.replace(target, []byte(text), configMode(target))
	}
	return create(target, text, configMode(target))
}

func holds(path, content string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := os.ReadFile(path)
	return string(text) == content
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
	return old, err
}

func readRendered(address string, states []tfinventory.State) (*inventory.Inventory, error) {
	for _, state := range states {
		for _, r := range state.State.Resources {
			if r.Address() == address || r.Address() == address+"[0]" {
				inv, err := static.Parse(rendered.Content(&r))
				if err != nil {
					return nil, yamlfile.In(address, err)
				}
				return inv, nil
			}
		}
	}
	known := renderedInventories(states)
	if len(known) == 0 {
		return nil, fmt.Errorf("%s is neither a file nor a resource of the state, which renders no inventory", address)
	}
	return nil, fmt.Errorf("%s is neither a file nor a resource of the state; these render an inventory: %s", address, words.List(known, 10))
}

// renderedInventories returns the resources that write an inventory.
func renderedInventories(states []tfinventory.State) []string {
	var addresses []string
	for _, state := range states {
		for _, r := range state.State.Resources {
			if rendered.IsInventory(&r) {
				addresses = append(addresses, r.Address())
			}
		}
	}
	return addresses
}

// takeSourcesOf lets the sources that an earlier init was given stand for arguments.
func (s *session) takeSourcesOf(configs ...string) {
	for _, path := range configs {
		if len(s.args) > 0 || !config.Is(path) {
			continue
		}
		earlier, err := tfinventory.LoadConfig(path)
		if err != nil || slices.ContainsFunc(earlier.Sources, func(source tfinventory.Source) bool { return source.Path == "" }) {
			continue
		}
		for _, source := range earlier.Sources {
			if !filepath.IsAbs(source.Path) && !strings.Contains(source.Path, "://") && filepath.Dir(path) != "." {
				source.Path = filepath.Join(filepath.Dir(path), source.Path)
			}
			s.args = append(s.args, source.Path)
		}
	}
}

func (s *session) adoption(old *oldInventory, states []tfinventory.State, here *project.Project, target string, paths []string, refusals *[]error) adopt.Job {
	folders := append([]string{old.home}, here.PlaybookFolders()...)
	job := adopt.Job{
		Name:     filepath.Base(old.name),
		Old:      old.Inventory,
		Head:     s.configHead(target, paths, "vars"),
		Vars:     s.Rules.Vars,
		Around:   setup.Surroundings(folders...),
		FileVars: setup.GroupVariables(folders...),
		Idle:     idleGroups(here, old.Inventory),
	}
	for _, state := range states {
		job.States = append(job.States, state.State)
	}
	job.Build = func(text string) (*mapping.Result, error) {
		draft, err := loadText(text)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be adopted, and nothing was written: %w", old.name, err)
		}
		draft.Rules.AllowEmpty = true
		draft.Rules.Surroundings = job.Around
		result, reasons, err := despiteRefusals(draft.Map(states, func(mapping.Decision) {}))
		*refusals = nil
		for _, reason := range reasons {
			*refusals = append(*refusals, withoutPlace(reason))
		}
		return result, err
	}
	return job
}

// idleGroups returns the groups that plays name and that an inventory does not have at all.
func idleGroups(here *project.Project, inv *inventory.Inventory) []string {
	var known []string
	for _, g := range inv.Groups {
		known = append(known, g.Name)
	}
	return playbook.Unknown(here.Book.Misses(inv, known...))
}

// loadText loads a config as it will be loaded from its file.
func loadText(text string) (*tfinventory.Config, error) {
	dir, err := os.MkdirTemp("", "tf-inventory-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, config.ExecutableName)
	if err := create(path, text, 0o600); err != nil {
		return nil, err
	}
	return tfinventory.LoadConfig(path)
}

func reportAdoption(adopted *adopt.Outcome, old *oldInventory, here *project.Project, target string, paths []string) error {
	var report strings.Builder
	fmt.Fprintf(&report, "Wrote %s, which reads '%s'.\n", shown(target), strings.Join(paths, "', '"))
	reportHosts(&report, adopted.Result)
	report.WriteString(adopted.Report)
	whole, _ := here.WithCompanions(target, adopted.Result.Inventory) // stepLeft speaks of the old one
	misses := here.Book.Misses(whole, adopted.MeantEmpty...)
	reportMisses(&report, misses, "In the config, members fills a group, or with [] says that it is meant to be empty.")
	return finishAdoption(&report, adopted.Result.Inventory, old, here, target)
}

// finishAdoption prints the report, with the steps that are left.
func finishAdoption(report *strings.Builder, inv *inventory.Inventory, old *oldInventory, here *project.Project, target string) error {
	if err := configureAnsible(report); err != nil {
		return err
	}
	if step := stepLeft(old, here.Ansible, target); step != "" {
		fmt.Fprintf(report, "\n%s\n", step)
	}
	explain := []string{"tf-inventory", "explain"}
	if target != config.ExecutableName {
		explain = append(explain, "--config", target)
	}
	if here.Playbook() != "" {
		explain = append(explain, "--playbook", here.Playbook())
	}
	fmt.Fprintf(report, "\nTo check: %s\n", commandLine(explain...))
	reportNext(report, here, target, append(asObstacles(old.refusals), here.Obstacles(target, inv)...))
	return write([]byte(words.Lines(report.String())))
}

// stepLeft says how to stop Ansible from loading the old inventory.
func stepLeft(old *oldInventory, ansible setup.Config, target string) string {
	for _, source := range ansible.Inventories() {
		switch {
		case len(old.files) > 0 && project.SameFile(source, old.home) && project.SameFile(source, filepath.Dir(target)):
			return fmt.Sprintf("Ansible loads all of %s, where the old addresses can override the state's. Move this out of it: %s",
				source, strings.Join(old.files, ", "))
		case project.SameFile(source, old.name) || project.SameFile(source, old.home):
			return fmt.Sprintf("Without -i, Ansible still loads %s. In %s, set: inventory = %s",
				old.name, cmp.Or(ansible.File, "its settings"), seenFrom(ansible.File, target))
		}
	}
	return ""
}
