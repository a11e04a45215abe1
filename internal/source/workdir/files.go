package workdir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// Parse parses HCL, or its JSON form. No error quotes the text.
func Parse(name string, text []byte, isJSON bool) (hcl.Body, error) {
	if nesting(text) > maxNesting {
		return nil, fmt.Errorf("%s: nested more than %d levels deep", name, maxNesting)
	}
	var file *hcl.File
	var problems hcl.Diagnostics
	if isJSON {
		file, problems = hcljson.Parse(text, name)
	} else {
		file, problems = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	}
	for _, p := range problems {
		if p.Severity == hcl.DiagError && p.Subject != nil {
			return nil, fmt.Errorf("%s:%d: %s", name, p.Subject.Start.Line, p.Summary)
		}
	}
	return file.Body, nil
}

// HCL's parser recurses without a limit. Brackets in strings count too, so this one is generous.
const maxNesting = 5000

func nesting(text []byte) (deepest int) {
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// Blocks returns body's blocks of one type.
func Blocks(body hcl.Body, kind string, labels ...string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: kind, LabelNames: labels}}})
	return content.Blocks
}

// Settings returns the terraform blocks of the files in dir that hold one of
// the words. Most files hold none, and parsing them would cost more than the state.
func Settings(dir string, words ...string) ([]hcl.Body, error) {
	files, err := ConfigFiles(dir)
	if err != nil {
		return nil, err
	}
	var bodies []hcl.Body
	for _, name := range files {
		text, err := decode.File(name, maxFile)
		if err != nil {
			return nil, err
		}
		isJSON := strings.HasSuffix(name, ".json")
		if !opens(text, isJSON, "terraform") || !opens(text, isJSON, words...) {
			continue
		}
		body, err := Parse(name, text, isJSON)
		if err != nil {
			return nil, hint.For(err).Hint("correct the file, as it may define the backend")
		}
		for _, block := range Blocks(body, "terraform") {
			bodies = append(bodies, block.Body)
		}
	}
	return bodies, nil
}

// opens reports whether one of the words stands in text as a word, where a block could start.
func opens(text []byte, isJSON bool, words ...string) bool {
	for _, word := range words {
		for rest, found := text, true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(word)); found && len(rest) > 0 {
				if c := rest[0]; c == '"' || (!isJSON && strings.IndexByte(" \t{/", c) >= 0) {
					return true
				}
			}
		}
	}
	return false
}

func (d *Dir) readFiles(dir string) error {
	bodies, err := Settings(dir, "backend", "cloud", "state_store")
	for _, body := range bodies {
		for _, block := range Blocks(body, "backend", "type") {
			d.Backend = block.Labels[0]
			d.block = block.Body
			d.Args, d.Dynamic = values(block.Body)
		}
		for _, block := range Blocks(body, "cloud") {
			d.Backend = "cloud"
			d.block = block.Body
			d.Args, d.Dynamic = values(block.Body)
		}
		if len(Blocks(body, "state_store", "type")) > 0 {
			d.Backend, d.Args = "state_store", nil
		}
	}
	return err
}

// values returns a body's constant attributes and nested blocks, and the names of the attributes that are not constant.
func values(body hcl.Body) (args map[string]any, dynamic []string) {
	return evaluate(body, func(e hcl.Expression) (any, bool) { return Constant(e, nil) })
}

// evaluate is values, with another way to evaluate an attribute.
func evaluate(body hcl.Body, valueOf func(hcl.Expression) (any, bool)) (args map[string]any, dynamic []string) {
	args = map[string]any{}
	attributes, _ := body.JustAttributes() // complains of blocks, and returns the rest
	for name, attribute := range attributes {
		value, isConstant := valueOf(attribute.Expr)
		args[name] = value
		if !isConstant {
			dynamic = append(dynamic, name)
		}
	}
	native, isNative := body.(*hclsyntax.Body)
	if isNative {
		for _, block := range native.Blocks {
			inner, innerDynamic := evaluate(block.Body, valueOf)
			args[block.Type] = inner
			for _, name := range innerDynamic {
				dynamic = append(dynamic, block.Type+"."+name)
			}
		}
	}
	slices.Sort(dynamic)
	return args, dynamic
}

// Constant evaluates an expression to what JSON would decode.
func Constant(e hcl.Expression, known *hcl.EvalContext) (any, bool) {
	if known == nil {
		known = &hcl.EvalContext{} // so that "${...}" in JSON is evaluated, and fails
	}
	value, problems := e.Value(known)
	if problems.HasErrors() || !value.IsWhollyKnown() {
		return nil, false
	}
	var decoded any
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	ok := err == nil && json.Unmarshal(text, &decoded) == nil
	return decoded, ok
}

// Override returns the arguments that -backend-config values set, each KEY=VALUE or a file.
func Override(items []string) (map[string]any, error) {
	merged := map[string]any{}
	for _, item := range items {
		if key, value, isPair := strings.Cut(item, "="); isPair {
			key = strings.TrimSpace(key)
			merged[key] = value
			// An object or list is written in HCL; credentials may be JSON text.
			if (strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")) && key != "credentials" && !strings.Contains(key, "password") {
				if body, err := Parse("", []byte("v = "+value), false); err == nil {
					if parsed, dynamic := values(body); dynamic == nil {
						merged[key] = parsed["v"]
					}
				}
			}
			continue
		}
		text, err := decode.File(item, maxFile)
		if err != nil {
			return nil, fmt.Errorf("backend_config takes KEY=VALUE or a file: %w", err)
		}
		body, err := Parse(item, text, strings.HasSuffix(item, ".json"))
		if err != nil {
			return nil, err
		}
		fromFile, dynamic := values(body)
		if dynamic != nil {
			return nil, hint.Errorf("%s: the value of %s is not a constant", item, dynamic[0]).Hint("put a string in quotes")
		}
		maps.Copy(merged, fromFile)
	}
	return merged, nil
}
