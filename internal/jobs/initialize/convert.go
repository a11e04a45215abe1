package initialize

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jobs/initialize/convert"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// pluginFileAt returns the plugin's file that is named, or that a directory has as its only inventory. It may be nil.
func pluginFileAt(path string) *convert.File {
	if inside := static.FilesIn(path); len(inside) == 1 {
		path = inside[0]
	}
	if !files.IsRegular(path) {
		return nil
	}
	return convert.Open(path)
}

// pluginFileError says why a file with a plugin line cannot be converted. For any other it returns nil.
func pluginFileError(path string) error {
	if !files.IsRegular(path) {
		return nil
	}
	text, _ := decode.File(path, 1<<20)
	if !regexp.MustCompile(`(?m)^plugin:`).Match(text) {
		return nil
	}
	if _, err := yamlfile.Parse(text); err != nil {
		return yamlfile.In(path, err)
	}
	return fmt.Errorf("%s: only the files of %s and tfc_inv can be converted"+hint.Next+"for another plugin, "+
		"write its hosts and groups as a static inventory first", path, strings.Join(cloudplugin.Names(), ", "))
}

// convert is init --from for the file of another plugin.
func (j Job) convert(ctx context.Context, file *convert.File, report *report) error {
	old := &oldInventory{name: file.Path, home: filepath.Dir(file.Path), Loaded: static.Loaded{Files: []string{file.Path}}}
	j.From = file.Path
	j.Target = cmp.Or(j.Target, filepath.Join(old.home, config.ExecutableName))
	here := project.Find()
	d, err := j.prepareConversion(ctx, file)
	if err != nil {
		return err
	}
	earlier, err := d.earlierConfigs(here)
	if err != nil {
		return err
	}
	document := d.document()
	notes, err := file.Convert(document)
	if err != nil {
		return err
	}
	built, err := d.build(document)
	if err != nil && !build.LacksHosts(err) {
		return fmt.Errorf("%s cannot be converted, and nothing was written: %w", file.Path, err)
	}
	noHosts := err
	if d.stacks == nil {
		noHosts = d.noHosts
	}
	if err != nil || d.stacks == nil {
		built = nil
	}
	if err := j.write(ctx, document, earlier.isAtTarget); err != nil {
		return err
	}

	report.printf("Wrote %s from %s.\n", shown(j.Target), file.Path)
	for _, note := range notes {
		report.printf("  %s\n", note)
	}
	if noHosts != nil {
		report.printf("It finds no hosts yet: %v\n", noHosts)
	}
	if built != nil {
		report.hosts(built.Result)
		whole, _ := here.WithCompanions(j.Target, built.Inventory)
		report.misses(here.Book.Misses(whole), "Check the rules that should make their groups.")
	}
	return j.finishAdoption(ctx, report, built, old, earlier, here)
}

func (j Job) prepareConversion(ctx context.Context, file *convert.File) (*draft, error) {
	if file.IsCloud() || len(j.Sources) > 0 {
		return j.readForAdoption(ctx)
	}
	// It names its own source, which is not read.
	c, err := j.config(nil)
	if err != nil {
		return nil, err
	}
	return &draft{Job: j}, checkNoSecrets(nil, c)
}
