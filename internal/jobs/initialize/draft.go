package initialize

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A draft is a job with the sources that it settled on, which are read once.
type draft struct {
	Job
	stacks  []stack.Stack
	choices []choice
	named   []any // the config's sources, if they are not just the paths of Sources

	built   *build.Outcome // of the plain config; nil if that has no hosts
	noHosts error          // why
}

// read returns a draft of these sources, even if they have no hosts yet. command is what the user would type again.
func (j Job) read(ctx context.Context, sources []string, command string) (*draft, error) {
	c, err := j.config(sources)
	if err != nil {
		return nil, err
	}
	d := &draft{Job: j}
	d.Sources = nil
	for _, spec := range build.Sources(c) {
		d.Sources = append(d.Sources, spec.Path)
	}
	if err := checkNoSecrets(d.Sources, c); err != nil {
		return nil, err
	}
	d.stacks, err = build.Read(ctx, c, build.Whole)
	if err == nil {
		err = d.settle(c, command+" "+commandLine(sources...))
	}
	if build.LacksHosts(err) {
		d.built, d.noHosts = nil, build.WithAdvice(c, err)
		return d, nil
	}
	return d, err
}

// config takes from the TF_INVENTORY_* variables only how to read. The rules must work without them.
func (j Job) config(sources []string) (*config.Config, error) {
	overrides := slices.Clip(j.Flags)
	if len(sources) > 0 {
		overrides = append(overrides, config.Override{Key: "sources", Values: sources})
	}
	withVariables, err := config.Load("", overrides)
	if err != nil {
		return nil, err
	}
	c, err := config.Parse(nil, "", config.Environ().WithoutSettings(), overrides)
	if err != nil {
		return nil, err
	}
	c.Sources, c.Options = withVariables.Sources, withVariables.Options
	return c, nil
}

// document starts the config with its sources, the settings that flags gave, and the choices.
func (d *draft) document(except ...string) *config.Document {
	document := config.NewDocument(!project.IsPluginFile(d.Target))
	rebase := func(path string) string { return seenFrom(d.Target, path) }
	if d.named != nil {
		document.Set("sources", d.named, "")
	} else if len(d.Sources) > 0 {
		document.SetFlag(config.Override{Key: "sources", Values: d.Sources}, rebase)
	}
	for _, flag := range d.Flags {
		if !slices.Contains(except, flag.Key) {
			document.SetFlag(flag, rebase)
		}
	}
	for _, c := range d.choices {
		c.writeTo(document)
	}
	document.Pin()
	return document
}

// parse reads a document as it will be read from its file.
func (d *draft) parse(document *config.Document) (*config.Config, error) {
	c, err := config.Parse([]byte(document.String()), d.Target, config.Environ().WithoutSettings(), nil)
	// The user cannot look at its lines yet.
	if rule, isRule := errors.AsType[*mapping.RuleError](err); isRule {
		return nil, rule
	}
	if err != nil {
		return nil, err
	}
	c.Origins = nil
	return c, nil
}

// build returns what a document gives for the draft's states.
func (d *draft) build(document *config.Document) (*build.Outcome, error) {
	c, err := d.parse(document)
	if err != nil {
		return nil, err
	}
	return build.Map(c, d.stacks, nil)
}

// checkNoSecrets refuses what must not stand in a file that everyone can read.
func checkNoSecrets(sources []string, c *config.Config) error {
	if slices.Contains(sources, "-") {
		return hint.Errorf("a config cannot read standard input").Hint("name a file or a directory")
	}
	isFlagged := c.Origins["backend_config"].Name != ""
	if slices.ContainsFunc(sources, secret.Text) || (isFlagged && slices.ContainsFunc(c.Options.BackendConfig, isCredential)) {
		return hint.Errorf("init does not write credentials into a config").Hint("pass them in the backend's environment variables")
	}
	for _, f := range c.Rules.Vars {
		if secret.Variable(f.Key, f.Value) {
			return hint.Errorf("init does not write secrets into a config, and %s looks like one", f.Key).
				Hint("put it in group_vars/all, encrypted with ansible-vault")
		}
	}
	return nil
}

// isCredential looks at a KEY=VALUE or FILE of --backend-config.
func isCredential(item string) bool {
	name, value, isPair := strings.Cut(item, "=")
	isNamedSo := source.IsCredential(name) && name != "conn_str"
	return isPair && (isNamedSo || secret.Text(value))
}
