package fleet

import (
	"fmt"
	"strings"
)

// Lines returns a state with a resource for each line: [data.]TYPE.NAME, its attributes
// in JSON, and then the names of those that are marked sensitive.
func Lines(text string) string {
	var resources []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line, isData := strings.CutPrefix(strings.TrimSpace(line), "data.")
		mode := "managed"
		if isData {
			mode = "data"
		}
		address, rest, _ := strings.Cut(line, " ")
		resourceType, name, _ := strings.Cut(address, ".")
		end := strings.LastIndexByte(rest, '}') + 1
		var marks []string
		for attribute := range strings.FieldsSeq(rest[end:]) {
			marks = append(marks, fmt.Sprintf(`[{"type": "get_attr", "value": %q}]`, attribute))
		}
		resources = append(resources, fmt.Sprintf(`{"mode": %q, "type": %q, "name": %q, "instances": [{"attributes": %s, "sensitive_attributes": [%s]}]}`,
			mode, resourceType, name, rest[:end], strings.Join(marks, ",")))
	}
	return `{"version": 4, "resources": [` + strings.Join(resources, ",\n") + "]}"
}
