package expr

import (
	"fmt"
	"regexp"
	"strings"
)

// FromEnvironment evaluates a template that needs nothing but lookup('env', NAME).
func FromEnvironment(template string, getenv func(name string) string) (string, error) {
	lookups := regexp.MustCompile(`lookup\(\s*['"](?:ansible\.builtin\.)?env['"]\s*,\s*['"](\w+)['"]\s*\)`)
	compiled, err := CompileTemplate(lookups.ReplaceAllString(template, "environment_$1"))
	if err != nil {
		return "", err
	}
	for _, path := range compiled.Paths {
		if !strings.HasPrefix(path[0], "environment_") {
			return "", fmt.Errorf("%s is undefined", path[0])
		}
	}
	value, err := new(Evaluator).Eval(compiled, func(name string) (any, bool) {
		return getenv(strings.TrimPrefix(name, "environment_")), true
	})
	return Text(value), err
}
