package fleet

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
)

// Change is what a plan does to one aws_instance, or what has happened to it outside Terraform.
type Change struct {
	Actions       string // with commas between, or "drift"
	Name, Moved   string // of the resource, and its name before a move
	Before, After Object // "?" is a value that the plan does not know
}

// Plan returns the JSON of a plan with these changes.
func Plan(changes ...Change) string {
	var prior, planned, drift []any
	for _, c := range changes {
		header := Object{"address": "aws_instance." + c.Name, "mode": "managed", "type": "aws_instance", "name": c.Name}
		refreshed := c.Before
		unknown := Object{}
		after := maps.Clone(c.After)
		for key, value := range c.After {
			if value == "?" {
				delete(after, key)
				unknown[key] = true
			}
		}
		entry := maps.Clone(header)
		entry["change"] = Object{"actions": strings.Split(c.Actions, ","), "before": c.Before, "after": after, "after_unknown": unknown}
		if c.Moved != "" {
			entry["previous_address"] = "aws_instance." + c.Moved
		}
		if c.Actions == "drift" {
			refreshed = c.After
			drift = append(drift, entry)
		} else {
			planned = append(planned, entry)
		}
		if refreshed != nil {
			header["values"] = refreshed
			prior = append(prior, header)
		}
	}
	text, _ := json.Marshal(Object{
		"format_version": "1.2", "planned_values": Object{}, "resource_changes": planned, "resource_drift": drift,
		"prior_state": Object{"format_version": "1.0", "values": Object{"root_module": Object{"resources": prior}}},
	})
	return string(text)
}

// Machine returns the attributes of an aws_instance.
func Machine(name, id, address string) Object {
	return Object{"id": id, "private_ip": address, "tags": Object{"Name": name}}
}

// Machines returns a state with an aws_instance for each of these attributes, whose resource has its Name tag without dashes.
func Machines(attributes ...Object) string {
	var instances []Instance
	for _, a := range attributes {
		name := strings.ReplaceAll(a["tags"].(Object)["Name"].(string), "-", "")
		instances = append(instances, Instance{Type: "aws_instance", Name: name, Attributes: a})
	}
	return string(Of(instances...).Bytes(V4))
}

// WritePlan writes a plan for a fleet that replaces every hundredth instance.
func (f Fleet) WritePlan(to io.Writer) error {
	var shown bytes.Buffer
	if err := f.Write(&shown, Show); err != nil {
		return err
	}
	out := bufio.NewWriter(to)
	_, values, _ := bytes.Cut(bytes.TrimSpace(shown.Bytes()), []byte(`"values":`))
	fmt.Fprintf(out, `{"format_version":"1.2","planned_values":%s,"resource_changes":[`, values[:len(values)-1])
	n := 0
	for in := range f.Instances {
		change := Object{"actions": []string{"no-op"}, "before": in.Attributes, "after": in.Attributes, "after_unknown": Object{}}
		if n%100 == 0 {
			change["actions"], change["after_unknown"] = []string{"delete", "create"}, Object{"id": true, "private_ip": true}
		}
		if n++; n > 1 {
			out.WriteByte(',')
		}
		fmt.Fprintf(out, `{"module_address":%q,"mode":%q,"type":%q,"name":%q,"index":%s,"change":%s}`,
			in.Module, in.mode(), in.Type, in.Name, encode(in.Key, -1), encode(change, -1))
	}
	fmt.Fprintf(out, `],"prior_state":%s}`, shown.Bytes())
	return out.Flush()
}
