package backend

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// Args are a backend's arguments, under Terraform's names, as JSON would decode them.
type Args struct {
	Values map[string]any
	Dir    string // where relative paths start
	IsTofu bool   // OpenTofu is the likelier to run that directory

	IgnoresUnknown bool // Only accepts every argument
}

// String returns an argument, or else the first of the variables that is set.
func (a Args) String(name string, variables ...string) string {
	switch v := a.Values[name].(type) {
	case string:
		if v != "" {
			return v
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool, int, int64:
		return fmt.Sprint(v)
	}
	return Env(variables...)
}

// Env returns the first of the variables that is set.
func Env(variables ...string) string {
	for _, name := range variables {
		if value := os.Getenv(name); value != "" {
			return value
		}
	}
	return ""
}

// Bool is String for a switch.
func (a Args) Bool(name string, variables ...string) bool {
	on, _ := strconv.ParseBool(a.String(name, variables...))
	return on
}

// Strings returns a list argument; one value is a list of one.
func (a Args) Strings(name string) []string {
	var texts []string
	if one := a.String(name); one != "" {
		return []string{one}
	}
	list, _ := a.Values[name].([]any)
	for _, item := range list {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

// Block returns a nested block or object.
func (a Args) Block(name string) Args {
	v := a.Values[name]
	if list, ok := v.([]any); ok && len(list) > 0 {
		v = list[0]
	}
	values, _ := v.(map[string]any)
	a.Values = values
	return a
}

// Path resolves a file name from the arguments.
func (a Args) Path(name string) string { return files.Resolve(a.Dir, name) }

// File returns the content of the file that an argument names, or "" if it names none.
func (a Args) File(name string, variables ...string) (string, error) {
	path := a.String(name, variables...)
	if path == "" {
		return "", nil
	}
	content, err := os.ReadFile(a.Path(path))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return string(content), nil
}

// Only returns an *UnsupportedError if an argument is set that is not among
// names, a list with spaces between.
func (a Args) Only(names string) error {
	known := strings.Fields(names)
	for _, name := range slices.Sorted(maps.Keys(a.Values)) {
		if IsSet(a.Values[name]) && !slices.Contains(known, name) && !a.IgnoresUnknown {
			return &UnsupportedError{"the argument " + name}
		}
	}
	return nil
}

// Without returns an *UnsupportedError if one of the environment variables is set.
func Without(variables ...string) error {
	for _, name := range variables {
		if Env(name) != "" {
			return &UnsupportedError{"the environment variable " + name}
		}
	}
	return nil
}

// IsSet reports whether a value says anything.
func IsSet(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, IsSet)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), IsSet)
	}
	return v != nil && v != any("") && v != any(false)
}

// Require takes pairs of a name and its value, and names those that are empty.
func Require(pairs ...string) error {
	var missing []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			missing = append(missing, pairs[i])
		}
	}
	if missing == nil {
		return nil
	}
	return hint.Errorf("the backend's configuration lacks %s", strings.Join(missing, ", ")).Hint("add --backend-config %s=VALUE, or --backend-config FILE", missing[0])
}
