package fleet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Lines returns the state file of a few resources and outputs. Each starts
// a line with its Terraform address. Its value in JSON may follow, and may take several lines.
//
//	aws_instance.web[0] {"private_ip": "10.0.0.1"}
//	module.db.aws_instance.this {"tags": {"Token": "t"}} sensitive=tags.Token tainted
//	data.aws_vpc.main
//	output.password "p" sensitive
func Lines(text string) string {
	var resources, outputs []string
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		address := strings.Fields(text)[0]
		value, rest := cutJSON(text[len(address):])
		rest, text, _ = strings.Cut(rest, "\n")
		marks := strings.Fields(rest)
		if name, isOutput := strings.CutPrefix(address, "output."); isOutput {
			outputs = append(outputs, fmt.Sprintf(`%q: {"value": %s, "sensitive": %t}`, name, value, len(marks) > 0))
		} else {
			resources = append(resources, resourceJSON(address, cmp.Or(value, "{}"), marks))
		}
	}
	return fmt.Sprintf(`{"version": 4, "outputs": {%s}, "resources": [%s]}`, strings.Join(outputs, ", "), strings.Join(resources, ",\n"))
}

// Read returns the state of Lines, with every attribute.
func Read(t testing.TB, lines ...string) *tfstate.State {
	t.Helper()
	state, err := tfstate.Read(strings.NewReader(Lines(strings.Join(lines, "\n"))), nil)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// cutJSON returns the JSON value that starts on the first line of text, if there is one, and what follows.
func cutJSON(text string) (value, rest string) {
	text = strings.TrimLeft(text, " ")
	var raw json.RawMessage
	if strings.HasPrefix(text, "\n") || json.NewDecoder(strings.NewReader(text)).Decode(&raw) != nil {
		return "", text
	}
	return string(raw), text[len(raw):]
}

var addressParts = regexp.MustCompile(`^(?:(module\..+?)\.)??(data\.)?(\w+)\.([\w-]+)(?:\[([^\]]+)\])?$`)

func resourceJSON(address, attributes string, marks []string) string {
	parts := addressParts.FindStringSubmatch(address)
	if parts == nil {
		panic(address + " is not the address of a resource")
	}
	module, isData, resourceType, name, key := parts[1], parts[2] != "", parts[3], parts[4], parts[5]
	header := fmt.Sprintf(`"mode": "managed", "type": %q, "name": %q`, resourceType, name)
	if isData {
		header = strings.Replace(header, "managed", "data", 1)
	}
	if module != "" {
		header += fmt.Sprintf(`, "module": %q`, module)
	}
	instance := `"attributes": ` + attributes
	if key != "" {
		instance += `, "index_key": ` + key
	}
	var sensitive []string
	for _, mark := range marks {
		switch path, isSensitive := strings.CutPrefix(mark, "sensitive="); {
		case isSensitive:
			sensitive = append(sensitive, pathJSON(path))
		case mark == "tainted":
			instance += `, "status": "tainted"`
		case mark == "deposed":
			instance += `, "deposed": "00000001"`
		default:
			panic(address + " has the unknown mark " + mark)
		}
	}
	return fmt.Sprintf(`{%s, "instances": [{%s, "sensitive_attributes": [%s]}]}`, header, instance, strings.Join(sensitive, ", "))
}

func pathJSON(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, ".") {
		steps = append(steps, fmt.Sprintf(`{"type": "get_attr", "value": %q}`, step))
	}
	return "[" + strings.Join(steps, ", ") + "]"
}
