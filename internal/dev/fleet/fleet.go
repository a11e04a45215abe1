// Package fleet writes made-up resources in each of Terraform's formats, for
// tests and benchmarks.
package fleet

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Object is a JSON object.
type Object = map[string]any

// Instance is one instance of a resource.
type Instance struct {
	Module, Type, Name string
	Key                any // nil, an int or a string
	Data               bool
	Attributes         Object
	Sensitive          [][]string
}

// Output is a root output.
type Output struct {
	Value     any  `json:"value"`
	Sensitive bool `json:"sensitive"`
}

// Fleet is a state's content. Instances of one resource, and resources of one module, must be adjacent.
type Fleet struct {
	Instances iter.Seq[Instance]
	Outputs   map[string]Output
}

// Of returns a fleet of these instances.
func Of(instances ...Instance) Fleet { return Fleet{Instances: slices.Values(instances)} }

// Format is a way to write a fleet.
type Format string

// The formats.
const (
	V4     Format = "v4"
	Sorted Format = "sorted keys" // version 4, as jq -S leaves it
	V3     Format = "v3"
	Show   Format = "show -json"
)

// Bytes returns the fleet in a format.
func (f Fleet) Bytes(format Format) []byte {
	var b bytes.Buffer
	_ = f.Write(&b, format) // to memory
	return b.Bytes()
}

// Write writes the fleet in a format.
func (f Fleet) Write(to io.Writer, format Format) error {
	w := writer{bufio.NewWriterSize(to, 1<<20)}
	switch format {
	case Show:
		w.show(f)
	case V3:
		w.v3(f)
	default:
		w.v4(f, format == Sorted)
	}
	return w.Flush()
}

type writer struct{ *bufio.Writer }

func (w writer) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

// encode indents a value that starts at the given depth; -1 is compact.
func encode(v any, depth int) []byte {
	if depth < 0 {
		text, _ := json.Marshal(v)
		return text
	}
	text, _ := json.MarshalIndent(v, strings.Repeat("  ", depth), "  ")
	return text
}

// runs calls open before each run of instances with one key, and shut after it.
func (w writer) runs(f Fleet, key func(Instance) string, open, each, shut func(Instance)) {
	var last *Instance
	for in := range f.Instances {
		if last != nil && key(*last) != key(in) {
			shut(*last)
		}
		if last != nil {
			w.printf(",")
		}
		if last == nil || key(*last) != key(in) {
			open(in)
		}
		each(in)
		last = &in
	}
	if last != nil {
		shut(*last)
	}
}

func (in Instance) mode() string {
	if in.Data {
		return "data"
	}
	return "managed"
}

func (w writer) v4(f Fleet, sorted bool) {
	const version = `"version": 4`
	header := func(in Instance) string {
		text := fmt.Sprintf("\"mode\": %q,\n      \"name\": %q,\n      \"provider\": %q,\n      \"type\": %q", in.mode(), in.Name, `provider["example"]`, in.Type)
		if in.Module != "" {
			text = fmt.Sprintf("\"module\": %q,\n      %s", in.Module, text)
		}
		return text
	}
	unless := func(skip bool, text string) string { return map[bool]string{false: text}[skip] }
	w.printf("{%s\n  \"lineage\": \"made-up\",\n  \"outputs\": %s,\n  \"resources\": [", unless(sorted, "\n  "+version+","), encode(f.Outputs, 1))
	w.runs(f, header, func(in Instance) {
		w.printf("\n    {%s\n      \"instances\": [", unless(sorted, "\n      "+header(in)+","))
	}, func(in Instance) {
		paths := []any{}
		for _, path := range in.Sensitive {
			steps := []any{Object{"type": "get_attr", "value": path[0]}}
			for _, key := range path[1:] {
				steps = append(steps, Object{"type": "index", "value": Object{"type": "string", "value": key}})
			}
			paths = append(paths, steps)
		}
		body := Object{"attributes": in.Attributes, "sensitive_attributes": paths, "schema_version": 1, "private": "bnVsbA=="}
		if in.Key != nil {
			body["index_key"] = in.Key
		}
		w.printf("\n        %s", encode(body, 4))
	}, func(in Instance) {
		w.printf("\n      ]%s\n    }", unless(!sorted, ",\n      "+header(in)))
	})
	w.printf("\n  ],\n  \"serial\": 1%s\n}\n", unless(!sorted, ",\n  "+version))
}

func (w writer) show(f Fleet) {
	w.printf(`{"format_version":"1.0","terraform_version":"1.11.4","values":{"outputs":%s,"root_module":{"child_modules":[`, encode(f.Outputs, -1))
	w.runs(f, func(in Instance) string { return in.Module }, func(Instance) { w.printf(`{"resources":[`) }, func(in Instance) {
		marks := Object{}
		for _, path := range in.Sensitive {
			at := marks
			for _, key := range path[:len(path)-1] {
				if _, ok := at[key].(Object); !ok {
					at[key] = Object{}
				}
				at, _ = at[key].(Object)
			}
			at[path[len(path)-1]] = true
		}
		address := strings.TrimPrefix(in.Module+"."+in.Type+"."+in.Name, ".")
		w.printf(`{"address":%q,"mode":%q,"type":%q,"name":%q,`, address, in.mode(), in.Type, in.Name)
		if in.Key != nil {
			w.printf(`"index":%s,`, encode(in.Key, -1))
		}
		w.printf(`"provider_name":"example","schema_version":1,"values":%s,"sensitive_values":%s}`, encode(in.Attributes, -1), encode(marks, -1))
	}, func(in Instance) { w.printf(`],"address":%q}`, in.Module) })
	w.printf("]}}}\n")
}

func (w writer) v3(f Fleet) {
	w.printf("{\n  \"version\": 3,\n  \"serial\": 1,\n  \"modules\": [")
	hasModules := false
	w.runs(f, func(in Instance) string { return in.Module }, func(in Instance) {
		path := strings.Split(strings.TrimSuffix("root."+strings.ReplaceAll(in.Module, "module.", ""), "."), ".")
		w.printf("\n    {\n      \"path\": %s,\n      \"resources\": {", encode(path, -1))
		hasModules = true
	}, func(in Instance) {
		address := in.Type + "." + in.Name
		if in.Data {
			address = "data." + address
		}
		if in.Key != nil {
			address += fmt.Sprint(".", in.Key)
		}
		flat := map[string]string{}
		flatten(flat, "", in.Attributes, true)
		w.printf("\n        %q: %s", address, encode(Object{"type": in.Type, "primary": Object{"attributes": flat, "tainted": false}}, 4))
	}, func(Instance) { w.printf("\n      }\n    }") })
	if hasModules {
		w.printf(",")
	}
	w.printf("\n    {\"path\": [\"root\"], \"outputs\": %s}\n  ]\n}\n", encode(f.Outputs, 2))
}

// flatten writes a value as version 3 does. A block, unlike a map, has no count.
func flatten(flat map[string]string, prefix string, value any, isBlock bool) {
	switch v := value.(type) {
	case nil:
		return
	case Object:
		if !isBlock {
			flat[prefix+"%"] = strconv.Itoa(len(v))
		}
		for key, item := range v {
			flatten(flat, prefix+key+".", item, false)
		}
	case []any:
		flat[prefix+"#"] = strconv.Itoa(len(v))
		for i, item := range v {
			flatten(flat, prefix+strconv.Itoa(i)+".", item, true)
		}
	default:
		flat[strings.TrimSuffix(prefix, ".")] = fmt.Sprint(v)
	}
}

// State returns the fleet as it reads back from a format.
func (f Fleet) State(t testing.TB, format Format) *tfstate.State {
	t.Helper()
	state, err := tfstate.Read(bytes.NewReader(f.Bytes(format)), nil)
	if err != nil {
		t.Fatal(err)
	}
	return state
}
