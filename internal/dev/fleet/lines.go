package fleet

import (
	"cmp"
	"fmt"
	"strings"
)

// Lines returns a state with a Block for each line.
func Lines(text string) string {
	var blocks []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		blocks = append(blocks, Block(line))
	}
	return `{"version": 4, "resources": [` + strings.Join(blocks, ",\n") + "]}"
}

// Block returns the JSON of a resource that is written [data.][MODULE/]TYPE.NAME[:KEY]. Its
// attributes may follow in JSON, and then the names of those that are marked sensitive.
func Block(line string) string {
	line, isData := strings.CutPrefix(strings.TrimSpace(line), "data.")
	address, rest, _ := strings.Cut(line, " ")
	address, key, hasKey := strings.Cut(address, ":")
	header := `"mode": "managed"`
	if isData {
		header = `"mode": "data"`
	}
	if module, inner, isInModule := strings.Cut(address, "/"); isInModule {
		header += fmt.Sprintf(`, "module": "module.%s"`, module)
		address = inner
	}
	end := strings.LastIndexByte(rest, '}') + 1
	var marks []string
	for attribute := range strings.FieldsSeq(rest[end:]) {
		marks = append(marks, fmt.Sprintf(`[{"type": "get_attr", "value": %q}]`, attribute))
	}
	instance := fmt.Sprintf(`"attributes": %s, "sensitive_attributes": [%s]`, cmp.Or(rest[:end], "{}"), strings.Join(marks, ","))
	if hasKey {
		instance += `, "index_key": ` + key
	}
	resourceType, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{%s, "type": %q, "name": %q, "instances": [{%s}]}`, header, resourceType, name, instance)
}
