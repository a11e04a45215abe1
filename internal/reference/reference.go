// Package reference reads a value's address as Terraform writes it, such as
// module.net.aws_vpc.this.id or output.api_url, and finds that value in a state.
package reference

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Reference names an output or a resource, and perhaps a part of it.
type Reference struct {
	text string

	isOutput      bool
	modules       []tfstate.Step
	isData        bool
	resourceType  string
	name          string   // of the output or the resource
	steps         []string // below that: an instance's key, attributes and indexes
	startsWithKey bool     // the first of the steps stood in brackets
}

var errSyntax = errors.New("it is not a reference such as output.api_url, aws_db_instance.main.address or module.net.aws_vpc.this.id")

// A part is a name, or a key in brackets.
type part struct {
	text  string
	isKey bool
}

// Parse reads a reference.
func Parse(text string) (*Reference, error) {
	text = strings.TrimSpace(text)
	parts, err := split(text)
	if err != nil {
		return nil, err
	}
	r := &Reference{text: text}
	for len(parts) >= 2 && parts[0].text == "module" {
		step := tfstate.Step{Name: parts[1].text}
		parts = parts[2:]
		if len(parts) > 0 && parts[0].isKey {
			step.Key = parts[0].text
			parts = parts[1:]
		}
		r.modules = append(r.modules, step)
	}
	if len(parts) > 0 && parts[0].text == "data" {
		r.isData = true
		parts = parts[1:]
	}
	isOutput := len(parts) > 0 && parts[0].text == "output"
	switch {
	case len(r.modules) > 0 && (len(parts) == 1 || isOutput):
		return nil, hint.Errorf("a state does not contain a module's outputs").Hint("name a resource in the module, or an output of the root module")
	case len(parts) < 2 || parts[0].isKey:
		return nil, errSyntax
	case parts[0].text == "var" || parts[0].text == "local":
		return nil, hint.Errorf("a state does not contain variables or locals").Hint("add an output for the value")
	}
	r.isOutput = isOutput
	r.resourceType = parts[0].text
	r.name = parts[1].text
	for _, p := range parts[2:] {
		r.steps = append(r.steps, p.text)
	}
	r.startsWithKey = len(parts) > 2 && parts[2].isKey
	return r, nil
}

func split(text string) ([]part, error) {
	if strings.Contains(text, "*") && !strings.Contains(text, `"`) {
		return nil, hint.Errorf("a reference cannot contain *").Hint("omit the key to get a list or a map of all instances")
	}
	// Unlike a bare traversal, an expression also takes the old form web.0.
	if len(text) > 4<<10 || strings.ContainsAny(strings.Split(text, `"`)[0], "({ ") {
		return nil, errSyntax
	}
	expression, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil, errSyntax
	}
	traversal, problems := hcl.AbsTraversalForExpr(expression)
	if problems.HasErrors() {
		return nil, errSyntax
	}
	var parts []part
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			parts = append(parts, part{text: step.Name})
		case hcl.TraverseAttr:
			parts = append(parts, part{text: step.Name})
		case hcl.TraverseIndex:
			key, isKey := keyText(step.Key)
			if !isKey {
				return nil, errSyntax
			}
			parts = append(parts, part{key, true})
		}
	}
	return parts, nil
}

func keyText(key cty.Value) (string, bool) {
	switch {
	case key.IsNull():
		return "", false
	case key.Type() == cty.String:
		return key.AsString(), true
	case key.Type() == cty.Number:
		n, accuracy := key.AsBigFloat().Int64()
		return strconv.FormatInt(n, 10), accuracy == big.Exact
	}
	return "", false
}

func (r *Reference) String() string { return r.text }

// IsOutput reports whether it leads into an output.
func (r *Reference) IsOutput() bool { return r.isOutput }

// attributeSteps returns the steps below the instance.
func (r *Reference) attributeSteps() []string {
	if r.startsWithKey {
		return r.steps[1:]
	}
	return r.steps
}

// A Set of references says which parts of a state they need. Its zero value is empty.
type Set struct {
	attributes map[[2]string]bool      // by type and name
	wholes     map[string][]*Reference // by type
}

// Add adds a reference.
func (s *Set) Add(r *Reference) {
	if r.isOutput {
		return
	}
	if s.attributes == nil {
		s.attributes = map[[2]string]bool{}
		s.wholes = map[string][]*Reference{}
	}
	if steps := r.attributeSteps(); len(steps) > 0 {
		s.attributes[[2]string{r.resourceType, steps[0]}] = true
		s.attributes[[2]string{r.resourceType, steps[0] + writeOnlyVersion}] = true
	} else {
		s.wholes[r.resourceType] = append(s.wholes[r.resourceType], r)
	}
}

// NeedsResources reports whether one leads into a resource.
func (s *Set) NeedsResources() bool { return s.attributes != nil }

// Keeps reports whether one names that attribute.
func (s *Set) Keeps(resourceType, attribute string) bool {
	return s.attributes[[2]string{resourceType, attribute}]
}

// KeepsWhole reports whether one may name all of a resource, of which a reader may not know the name or the module yet.
func (s *Set) KeepsWhole(header *tfstate.Resource) bool {
	return slices.ContainsFunc(s.wholes[header.Type], func(r *Reference) bool {
		mayHaveName := header.Name == "" || header.Name == r.name
		return mayHaveName && (header.Module == "" || r.isInModuleOf(header))
	})
}

// isInModuleOf rules most resources out before it takes their address apart.
func (r *Reference) isInModuleOf(in *tfstate.Resource) bool {
	for _, step := range r.modules {
		if !strings.Contains(in.Module, step.Name) {
			return false
		}
	}
	return slices.Equal(in.Path(), r.modules)
}
