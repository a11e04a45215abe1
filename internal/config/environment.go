package config

import (
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// An Environment is the variables of a process.
type Environment map[string]string

const variablePrefix = "TF_INVENTORY_"

// Environ returns this process's environment.
func Environ() Environment {
	env := Environment{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return env
}

// WithoutSettings returns the environment less the variables that set keys.
func (env Environment) WithoutSettings() Environment {
	rest := maps.Clone(env)
	maps.DeleteFunc(rest, func(name, _ string) bool { return strings.HasPrefix(name, variablePrefix) })
	return rest
}

func (env Environment) overrides() ([]Override, error) {
	var overrides []Override
	known := []string{"CONFIG", "PASSPHRASE", "WEBHOOK_URL"}
	for k := range Keys {
		name := k.Variable()
		if name == "" {
			continue
		}
		known = append(known, strings.TrimPrefix(name, variablePrefix))
		if env[name] != "" {
			overrides = append(overrides, Override{Key: k.Name, Values: k.split([]string{env[name]}, false), From: name})
		}
	}
	return overrides, env.checkNames(known)
}

// checkNames refuses a variable that nearly has the name of one of ours, since
// ignoring it could give another environment's hosts. Any other name is the user's own.
func (env Environment) checkNames(known []string) error {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		rest, isOurs := strings.CutPrefix(name, variablePrefix)
		if !isOurs || env[name] == "" || slices.Contains(known, rest) {
			continue
		}
		if meant := words.Nearest(rest, known); words.IsTypo(rest, meant) {
			return hint.Errorf("the environment variable %s is not a setting", name).Hint("rename it to %s, or unset it", variablePrefix+meant)
		}
	}
	return nil
}

// expand evaluates the templates in the values of a key, whose node may be nil. No error quotes one, as it may be a password.
func (env Environment) expand(key string, n *yaml.Node) error {
	if n == nil || n.Tag == "!unsafe" {
		return nil
	}
	for _, child := range n.Content {
		if err := env.expand(key, child); err != nil {
			return err
		}
	}
	if !strings.Contains(n.Value, "{{") && !strings.Contains(n.Value, "{%") {
		return nil
	}
	var unset string
	text, err := expr.FromEnvironment(n.Value, func(name string) string {
		if env[name] == "" {
			unset = name
		}
		return env[name]
	})
	hasFallback := slices.ContainsFunc([]string{"default", " or ", " if "}, func(word string) bool { return strings.Contains(n.Value, word) })
	switch {
	case err != nil:
		return yamlfile.Errorf(n, "%w", hint.Errorf("%s: the only template that works here is lookup('env', NAME)", key).
			Hint("if the value is plain text, write !unsafe before it"))
	case unset != "" && !hasFallback: // the rest of a path or a glob could name another environment's state
		return yamlfile.Errorf(n, "%w", hint.Errorf("%s: the environment variable %s is not set", key, unset).
			Hint(`set it, or add "| default(VALUE, true)"`))
	}
	n.Value, n.Tag, n.Style = text, "!unsafe", yaml.TaggedStyle
	return nil
}
