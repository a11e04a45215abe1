package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/config/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/config/convert"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// pluginFileAt returns the plugin's file that is named, or that a folder has as its only inventory. It may be nil.
func pluginFileAt(path string) *convert.File {
	files := static.FilesIn(path)
	if len(files) == 1 {
		path = files[0]
	}
	if !canBeReadTwice(path) {
		return nil
	}
	return convert.Open(path)
}

// canBeReadTwice is false for a pipe, which a look would use up.
func canBeReadTwice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// faultOfPluginFile says why a file with a plugin line cannot be converted. For any other it returns nil.
func faultOfPluginFile(path string) error {
	if !canBeReadTwice(path) {
		return nil
	}
	text, _ := decode.File(path, 1<<20)
	if !regexp.MustCompile(`(?m)^plugin:`).Match(text) {
		return nil
	}
	if _, err := yamlfile.Parse(text); err != nil {
		return yamlfile.In(path, err)
	}
	return fmt.Errorf("%s: only the files of %s and tfc_inv can be converted; for another plugin, "+
		"write its hosts and groups as a static inventory first", path, strings.Join(cloudplugin.Names(), ", "))
}

// convert is init --from for the file of another plugin.
func (s *session) convert(file *convert.File, target string) error {
	old := &oldInventory{name: file.Path, home: filepath.Dir(file.Path), files: []string{file.Path}}
	target = cmp.Or(target, filepath.Join(old.home, config.ExecutableName))
	here := project.Find()
	var paths []string
	var replaces bool
	var err error
	if file.IsCloud() || len(s.args) > 0 {
		paths, replaces, err = s.prepareAdoption(file.Path, target, here)
	} else { // it names its own source
		err = cmp.Or(s.configure(nil), s.checkNoSecrets(nil), checkFree(target, hiddenBeside(target)))
	}
	if err != nil {
		return err
	}
	head := s.configHead(target, paths)
	converted, err := file.Convert(head)
	if err != nil {
		return err
	}
	draft, err := loadText(head + converted.Keys)
	if err == nil {
		_, err = mapping.Compile(draft.Rules)
	}
	var built *mapping.Result
	if err == nil && paths != nil {
		draft.Sources = s.Sources
		draft.BackendConfig = s.BackendConfig
		draft.Binary = s.Binary
		built, err = draft.Build(s.ctx)
	}
	if err != nil && !lacksHosts(err) {
		return fmt.Errorf("%s cannot be converted, and nothing was written: %w", file.Path, withoutPlace(err))
	}
	if err := s.writeConfig(target, head+converted.Keys, replaces); err != nil {
		return err
	}
	var report strings.Builder
	fmt.Fprintf(&report, "Wrote %s from %s.\n", shown(target), file.Path)
	for _, note := range converted.Notes {
		fmt.Fprintf(&report, "  %s\n", note)
	}
	if err != nil {
		fmt.Fprintf(&report, "It gives no hosts yet: %v\n", err)
	}
	return reportSwitch(&report, built, old, here, target)
}

// withoutPlace drops the name of the draft's file from an error about a rule.
func withoutPlace(err error) error {
	var rule *mapping.RuleError
	if errors.As(err, &rule) {
		return rule
	}
	return err
}

// reportSwitch takes no result if the states were not read.
func reportSwitch(report *strings.Builder, built *mapping.Result, old *oldInventory, here *project.Project, target string) error {
	var inv *inventory.Inventory
	if built != nil {
		inv = built.Inventory
		reportHosts(report, built)
		whole, _ := here.WithCompanions(target, inv)
		reportMisses(report, here.Book.Misses(whole), "Check the rules that should make their groups.")
	}
	return finishAdoption(report, inv, old, here, target)
}
