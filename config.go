package tfinventory

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Config says which states to read, how to read them, and how they become an
// inventory. The zero value reads the working directory, with every default.
// Its methods do not change it, and may run at once.
type Config struct {
	Sources []Source
	Rules   mapping.Rules

	Workspace        string        // a name or a glob; it beats a Source's own
	DefaultWorkspace string        // for a Source without one
	Select           []string      // each NAME=VALUE: only the states whose wildcard {NAME} has that value
	BackendConfig    []string      // each KEY=VALUE or a file, as for terraform init
	Timeout          time.Duration // what a backend gets in all; zero is 30 seconds, and negative is no limit
	IgnoreLocks      bool          // read a state even while an apply holds it
	LockTimeout      time.Duration // how long to wait for that lock
	MaxSize          int64         // of a state, in bytes; zero is 1 GiB
	ViaCLI           bool          // read directories and backends through Terraform
	Binary           string        // the terraform, tofu or terragrunt to run
	InstallTerraform string        // the version to download if one is needed
	Stdin            io.Reader     // the source "-"; nil is os.Stdin

	File string // that the config was loaded from, if any

	origins        config.Origins
	rootModuleOnly bool
}

// Source is where to find states: a Path, or a Backend with its Config.
type Source struct {
	Path      string // a file, "-", a directory, a glob or a URL
	Workspace string

	Backend string // its type, as in a backend block
	Config  map[string]any
	// BackendConfig is applied before that of the Config.
	BackendConfig []string
	// Dir is where relative paths start; empty is the working directory.
	Dir string
}

// Paths returns a source for each path.
func Paths(paths ...string) []Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i] = Source{Path: path}
	}
	return sources
}

// An Override sets a config key, as a flag of the command does.
type Override struct {
	Key    string   // such as "address"; one that holds a map cannot be set
	Values []string // a list's items, or one value
	From   string   // what errors call it; empty is the Key
	// IsDefault makes it yield to the file and the environment, instead of beating them.
	IsDefault bool
}

// LoadConfig reads a config file, and then the TF_INVENTORY_* variables and the
// overrides, each of which beats what came before. An empty path is no file.
func LoadConfig(path string, overrides ...Override) (*Config, error) {
	var given []config.Override
	for _, o := range overrides {
		given = append(given, config.Override(o))
	}
	loaded, err := config.Load(path, given)
	if err != nil {
		return nil, err
	}
	options := loaded.Options
	c := &Config{
		Rules:            loaded.Rules,
		Workspace:        options.Workspace,
		DefaultWorkspace: options.DefaultWorkspace,
		Select:           options.Select,
		BackendConfig:    options.BackendConfig,
		Timeout:          cmp.Or(options.Timeout, noLimit),
		IgnoreLocks:      !options.Lock,
		LockTimeout:      options.LockTimeout,
		MaxSize:          options.MaxSize,
		ViaCLI:           options.ViaCLI,
		Binary:           options.Binary,
		InstallTerraform: options.InstallTerraform,
		File:             path,
		origins:          loaded.Origins,
		rootModuleOnly:   loaded.RootModuleOnly,
	}
	for _, spec := range loaded.Sources {
		c.Sources = append(c.Sources, Source(spec))
	}
	return c, nil
}

// Wildcards returns the names of the wildcards in the sources, such as env for envs/{env}/*.
func (c *Config) Wildcards() []string { return source.Wildcards(c.specs(), c.sourceOptions()) }

const noLimit time.Duration = -1

func (c *Config) specs() []source.Spec {
	if len(c.Sources) == 0 {
		return source.Specs(".")
	}
	specs := make([]source.Spec, len(c.Sources))
	for i, s := range c.Sources {
		specs[i] = source.Spec(s)
	}
	return specs
}

func (c *Config) sourceOptions() source.Options {
	defaults := source.Defaults()
	options := source.Options{
		Workspace:        c.Workspace,
		DefaultWorkspace: c.DefaultWorkspace,
		Select:           c.Select,
		BackendConfig:    c.BackendConfig,
		Timeout:          max(cmp.Or(c.Timeout, defaults.Timeout), 0),
		Lock:             !c.IgnoreLocks,
		LockTimeout:      c.LockTimeout,
		MaxSize:          cmp.Or(c.MaxSize, defaults.MaxSize),
		AllowEmpty:       c.Rules.AllowEmpty,
		ViaCLI:           c.ViaCLI,
		Binary:           c.Binary,
		InstallTerraform: c.InstallTerraform,
		Stdin:            c.Stdin,
		NameValues:       len(c.Rules.Outputs) != 1,
	}
	if options.Stdin == nil {
		options.Stdin = os.Stdin
	}
	return options
}
