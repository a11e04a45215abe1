// Package config finds, reads and checks the settings: the config file, then
// the environment, then the flags, each beating the one before.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// The names of a config that is found without being named.
const (
	ExecutableName = "tf-inventory"
	HiddenName     = ".tf-inventory.yml"
)

// Config is every setting of one run.
type Config struct {
	compat.Settings
	File   string // empty if there is none
	Compat string

	origins map[string]string // where each key, and each path below one, was set
}

// Load returns the settings. file may be empty; called is the program's own name.
func Load(file, called string, flags *pflag.FlagSet) (*Config, error) {
	c := &Config{File: file, Compat: compat.ByLink(called), origins: map[string]string{}}
	c.Options = source.Defaults()
	if file != "" {
		var at *yamlfile.Error
		var path *os.PathError
		switch err := c.readFile(); {
		case errors.As(err, &at):
			return nil, fmt.Errorf("%s:%d: %s", file, at.Line, at.Text)
		case errors.As(err, &path):
			return nil, fmt.Errorf("%s: %w", file, path.Err)
		case err != nil:
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return c, c.override(flags)
}

// Locate adds to an error about a rule the place where that rule was set.
func (c *Config) Locate(err error) error {
	var rule *mapping.RuleError
	if errors.As(err, &rule) {
		for key := rule.Key; key != ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
			switch origin := c.origins[key]; {
			case origin == "":
			case key == rule.Key && !strings.HasPrefix(origin, c.File+":"): // a flag or variable, which names the key
				return fmt.Errorf("%s: %w", origin, rule.Err)
			default:
				return fmt.Errorf("%s: %w", origin, err)
			}
		}
	}
	return err
}

// Find returns the config in effect when none is named on the command line, or "".
func Find(called string) string {
	if file := os.Getenv("TF_INVENTORY_CONFIG"); file != "" {
		return file
	}
	if filepath.Base(called) == called {
		called, _ = exec.LookPath(called)
	}
	if beside := filepath.Join(filepath.Dir(called), HiddenName); called != "" && exists(beside) {
		return beside
	}
	if Is(ExecutableName) {
		return ExecutableName
	}
	if exists(HiddenName) {
		return HiddenName
	}
	return ""
}

func exists(path string) bool { _, err := os.Lstat(path); return err == nil }

// Is reports whether path is a config, as against a state or the program itself.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a look would use up a pipe
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	text, err := decode.Reader(f, 1<<20)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(text, 16<<10))
	for line := range bytes.Lines(head) {
		if bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte(ExecutableName)) {
			return true
		}
		key, value, _ := bytes.Cut(bytes.TrimLeft(line, "{ \t\"'"), []byte(":"))
		if value = bytes.TrimLeft(value, " \t\"'"); string(bytes.TrimRight(key, " \"'")) == "plugin" &&
			(line[0] == 'p' || bytes.HasPrefix(value, []byte(ExecutableName)) || bytes.HasPrefix(value, []byte("cloud.terraform."))) {
			return !bytes.Contains(head, []byte{0})
		}
	}
	extension := filepath.Ext(path)
	return (extension == ".yml" || extension == ".yaml") && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
}
