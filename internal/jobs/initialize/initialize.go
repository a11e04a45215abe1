// Package initialize writes a project's first config: a plain one, or one that replaces an old inventory.
//
// A draft is the job with the sources that it settled on. They are read once, and each setting that init
// considers is tried on them, so it writes or offers only what it has seen to work. An old inventory goes
// to package adopt, and a cloud plugin's file to package convert. The report ends with the one command to run next.
package initialize

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// A Job is what the user asked for.
type Job struct {
	Sources []string
	Flags   []config.Override
	From    string // the old inventory, if there is one
	Target  string // the config's path; empty for the default

	isTargetNamed bool
}

// Run writes the config, and returns what to tell the user.
func (j Job) Run(ctx context.Context) (string, error) {
	j.isTargetNamed = j.Target != ""
	var report report
	var err error
	switch plugin := pluginFileAt(j.From); {
	case j.From == "":
		err = j.writePlain(ctx, &report)
	case plugin != nil:
		err = j.convert(ctx, plugin, &report)
	default:
		err = j.adopt(ctx, &report)
	}
	return words.Lines(report.String()), err
}

func (j Job) writePlain(ctx context.Context, report *report) error {
	j.Target = cmp.Or(j.Target, config.ExecutableName)
	if err := checkFree(j.Target); err != nil {
		return err
	}
	d, err := j.findSources(ctx, "tf-inventory init")
	if err != nil {
		return err
	}
	if err := d.fixSuffixes(); err != nil {
		return err
	}
	here := project.Find()
	document := d.plainDocument(here)
	signIn, forwarded, hostKeys := d.signInOffer(), d.forwardedOffer(), d.hostKeysOffer()
	document.Trailer += signIn + forwarded + hostKeys
	if err := j.write(ctx, document, false); err != nil {
		return err
	}

	report.wrote(j.Target, d.Sources)
	if d.built == nil {
		report.printf("It finds no hosts yet: %v\n", d.noHosts)
	} else {
		report.hosts(d.built.Result)
		report.misses(here.Book.Misses(d.built.Inventory), "To fill their groups, check and uncomment the members lines in "+shown(j.Target)+".")
	}
	report.choices(d.choices)
	if forwarded != "" {
		report.printf("A router forwards ports to some hosts. To connect through it, uncomment address in %s.\n", shown(j.Target))
	}
	if signIn != "" {
		report.printf("The state shows the SSH user or key. To use that, uncomment ssh_from_state in %s.\n", shown(j.Target))
	}
	if hostKeys != "" && d.skipsHostKeys() {
		report.printf("The project turns host key checking off. It can stay on, also for new machines, if you uncomment host_keys in %s.\n", shown(j.Target))
	}
	if err := configureAnsible(ctx, j.Target, report); err != nil {
		return err
	}
	if d.built != nil {
		adoptions := report.oldInventories(here, d.stacks)
		if len(adoptions) > 0 && len(here.Book.Misses(d.built.Inventory)) > 0 {
			report.printf("\nNext: %s\n", adoptions[0])
			return nil
		}
	}
	report.next(here, j.Target, d.built)
	return nil
}

// plainDocument drafts members lines for the groups that plays lack.
func (d *draft) plainDocument(here *project.Project) *config.Document {
	document := d.document()
	if d.built == nil {
		return document
	}
	missing := playbook.Unknown(here.Book.Misses(d.built.Inventory))
	if len(missing) > 0 {
		document.Trailer = "\n# The playbooks name these groups. Fill each from globs over host and group names.\n# members:\n"
	}
	guesses := playbook.Guesses(missing, d.built.Inventory, d.built.GroupOrigins)
	for _, group := range missing {
		guess := guesses[group]
		if guess != "" {
			guess = yamlfile.Quote(guess)
		}
		document.Trailer += fmt.Sprintf("#   %s: [%s]\n", yamlfile.FlowText(group), guess)
	}
	return document
}

// checkFree also looks for the other name under which a config would be found in target's directory.
func checkFree(target string) error {
	paths := []string{target}
	if filepath.Base(target) == config.ExecutableName {
		paths = append(paths, filepath.Join(filepath.Dir(target), config.HiddenName))
	}
	for _, path := range paths {
		if files.IsTaken(path) {
			return hint.Errorf("%s already exists, and init does not overwrite files", shown(path)).Hint("edit it, or move it away first")
		}
	}
	return nil
}

func (j Job) write(ctx context.Context, document *config.Document, replaces bool) error {
	// A plugin's file has no executable bit, or Ansible would try it as a script first.
	mode := os.FileMode(0o755)
	if project.IsPluginFile(j.Target) {
		mode = 0o644
	}
	if replaces {
		return files.Replace(ctx, j.Target, []byte(document.String()), mode)
	}
	return files.Create(ctx, j.Target, []byte(document.String()), mode)
}
