package expr

import (
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

var versionOperators = map[string]string{
	"==": "==", "=": "==", "eq": "==", "!=": "!=", "<>": "!=", "ne": "!=",
	"<": "<", "lt": "<", "<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">=",
}

// versionTest is Ansible's test version, with its default, loose, kind of version.
func versionTest(r *Evaluator, v any, args []any) (any, error) {
	operator, isKnown := versionOperators[Text(or(args[1], "eq"))]
	switch {
	case !isKnown:
		return nil, unsupported("this operator of version")
	case Truthy(or(args[2], false)) || or(args[3], "loose") != "loose":
		return nil, unsupported("a version_type other than loose")
	case !Truthy(v) || !Truthy(args[0]):
		return nil, wrongType("version", v, args[0])
	}
	return r.relation(operator, versionParts(Text(v)), versionParts(Text(args[0])))
}

var versionPart = words.LazyRegexp(`\d+|[a-z]+|[^\da-z.]+`)

// versionParts returns the numbers and the texts between them, which are compared in turn.
func versionParts(version string) []any {
	parts := []any{}
	for _, part := range versionPart().FindAllString(strings.TrimSpace(version), -1) {
		if number, err := strconv.ParseInt(part, 10, 64); err == nil {
			parts = append(parts, number)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}
