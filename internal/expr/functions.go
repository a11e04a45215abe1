package expr

import (
	"os"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// function compiles a call of dict or lookup, which are the only functions.
func (c *compiler) function(t call) node {
	switch {
	case t.name == "dict" && len(t.args) <= 1:
		return c.dict(t)
	case t.name == "lookup":
		return c.lookup(t)
	}
	return c.fail(unsupported("the function " + Repr(t.name)))
}

func (c *compiler) dict(t call) node {
	operands := slices.Clone(t.args)
	for _, key := range t.keys {
		operands = append(operands, t.named[key])
	}
	return c.apply(func(r *Evaluator, values []any) (_ any, err error) {
		m := inventory.Map{}
		if len(t.args) > 0 {
			if m, err = toMap(r, values[0]); err != nil {
				return nil, err
			}
		}
		for i, key := range t.keys {
			m.Set(key, values[len(t.args)+i])
		}
		return m, nil
	}, operands...)
}

// toMap copies a map, or makes one of a list of pairs.
func toMap(r *Evaluator, v any) (inventory.Map, error) {
	if m, isMap := v.(inventory.Map); isMap {
		return slices.Clone(m), nil
	}
	pairs, isList := v.([]any)
	if !isList {
		return nil, wrongType("dict", v)
	}
	if err := r.spend(len(pairs), len(pairs)); err != nil {
		return nil, err
	}
	m := inventory.Map{}
	for _, item := range pairs {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, wrongType("dict", item)
		}
		key, isText := pair[0].(string)
		if !isText {
			return nil, unsupported("a key that is not a string")
		}
		m.Set(key, pair[1])
	}
	return m, nil
}

// lookup takes only a constant name, so that no text from a state can choose which variable is read.
func (c *compiler) lookup(t call) node {
	var texts []string
	for _, arg := range t.args {
		given, _ := arg.(literal)
		text, _ := given.value.(string)
		texts = append(texts, text)
	}
	isEnv := len(texts) == 2 && (texts[0] == "env" || texts[0] == builtinPrefix+"env") && texts[1] != ""
	if !isEnv || len(lists.Without(t.keys, []string{"default"})) > 0 {
		return c.fail(unsupported("a lookup other than lookup('env', 'NAME')"))
	}
	fallback := constant("")
	if t.named["default"] != nil {
		fallback = c.node(t.named["default"])
	}
	return func(r *Evaluator) (any, error) {
		getenv := r.getenv
		if getenv == nil {
			getenv = os.Getenv
		}
		if value := getenv(texts[1]); value != "" {
			return value, nil
		}
		return fallback(r)
	}
}

// FromEnvironment evaluates a template that needs nothing but lookup('env', NAME).
func FromEnvironment(template string, getenv func(name string) string) (string, error) {
	compiled, err := CompileTemplate(template)
	if err != nil {
		return "", err
	}
	if len(compiled.Paths) > 0 {
		return "", undefined(compiled.Paths[0][0])
	}
	value, err := (&Evaluator{getenv: getenv}).Eval(compiled, nil)
	return Text(value), err
}
