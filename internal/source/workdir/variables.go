package workdir

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/internal/decode"
)

// A scope holds what OpenTofu would know of a directory's variables and locals without any -var.
type scope struct {
	variables map[string]cty.Value
	locals    map[string]hcl.Expression
}

// readScope skips what does not parse: the CLI reports that.
func readScope(dir string) *scope {
	s := &scope{variables: map[string]cty.Value{}, locals: map[string]hcl.Expression{}}
	files, _ := ConfigFiles(dir)
	for _, body := range parseAll(files) {
		s.addDeclarations(body)
	}
	maps.Copy(s.variables, FromEnvironment())
	for _, body := range parseAll(variableFiles(dir)) {
		attributes, _ := body.JustAttributes()
		for name, attribute := range attributes {
			s.variables[name], _ = attribute.Expr.Value(nil)
		}
	}
	return s
}

// FromEnvironment returns the variables that TF_VAR_NAME sets.
func FromEnvironment() map[string]cty.Value {
	variables := map[string]cty.Value{}
	for _, variable := range os.Environ() {
		if rest, isInput := strings.CutPrefix(variable, "TF_VAR_"); isInput {
			name, value, _ := strings.Cut(rest, "=")
			variables[name] = cty.StringVal(value)
		}
	}
	return variables
}

// variableFiles returns the files that are loaded without -var-file, from the weakest.
func variableFiles(dir string) []string {
	files := []string{filepath.Join(dir, "terraform.tfvars"), filepath.Join(dir, "terraform.tfvars.json")}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func parseAll(files []string) []hcl.Body {
	var bodies []hcl.Body
	for _, name := range files {
		text, err := decode.File(name, maxFile)
		if err != nil {
			continue
		}
		body, err := Parse(name, text, strings.HasSuffix(name, ".json"))
		if err == nil {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

func (s *scope) addDeclarations(body hcl.Body) {
	for _, block := range Blocks(body, "variable", "name") {
		attributes, _ := block.Body.JustAttributes()
		if fallback := attributes["default"]; fallback != nil {
			s.variables[block.Labels[0]], _ = fallback.Expr.Value(nil)
		}
	}
	for _, block := range Blocks(body, "locals") {
		attributes, _ := block.Body.JustAttributes()
		for name, attribute := range attributes {
			s.locals[name] = attribute.Expr
		}
	}
}

// lacksInput reports whether an expression needs a variable that only a -var can have given.
func (s *scope) lacksInput(e hcl.Expression, seen map[string]bool) bool {
	return slices.ContainsFunc(e.Variables(), func(reference hcl.Traversal) bool {
		name := secondName(reference)
		switch reference.RootName() {
		case "var":
			_, isSet := s.variables[name]
			return !isSet
		case "local":
			isNew := s.locals[name] != nil && !seen[name]
			seen[name] = true
			return isNew && s.lacksInput(s.locals[name], seen)
		default:
			return false
		}
	})
}

func secondName(reference hcl.Traversal) string {
	if len(reference) < 2 {
		return ""
	}
	step, _ := reference[1].(hcl.TraverseAttr)
	return step.Name
}

// context has the variables, and the locals that need no function.
func (s *scope) context() *hcl.EvalContext {
	known := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(s.variables)}}
	locals := map[string]cty.Value{}
	pending := maps.Clone(s.locals)
	for before := -1; len(pending) != before; { // a local may need another
		before = len(pending)
		known.Variables["local"] = cty.ObjectVal(locals)
		for name, e := range pending {
			value, problems := e.Value(known)
			if !problems.HasErrors() {
				locals[name] = value
				delete(pending, name)
			}
		}
	}
	return known
}
