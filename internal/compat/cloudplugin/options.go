package cloudplugin

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// options are the values of a plugin's own keys. The first error sticks.
type options struct {
	env   map[string]string
	given inventory.Map
	err   error
}

func optionError(key, format string, args ...any) error {
	return &mapping.RuleError{Key: key, Err: fmt.Errorf(format, args...)}
}

func (o *options) fail(key, format string, args ...any) {
	if o.err == nil {
		o.err = optionError(key, format, args...)
	}
}

func (o *options) value(key string) any {
	value, _ := o.given.Get(key)
	return value
}

func (o *options) has(key string) bool { return o.value(key) != nil }

// refuse fails if an option is set that no state can serve.
func (o *options) refuse(key, why string) {
	if expr.Truthy(o.value(key)) {
		o.fail(key, "%s"+hint.Next+"remove it", why)
	}
}

func (o *options) flag(key string, otherwise bool) bool {
	if !o.has(key) {
		return otherwise
	}
	text := o.text(key, "")
	on, isBool := yamlfile.Bool(text)
	if !isBool && text != "0" && text != "1" {
		o.fail(key, "%q is not true or false", text)
	}
	return on || text == "1"
}

func (o *options) text(key, otherwise string) string {
	if !o.has(key) {
		return otherwise
	}
	return o.scalar(key, o.value(key))
}

func (o *options) scalar(key string, value any) string {
	switch v := value.(type) {
	case []any, inventory.Map:
		o.fail(key, "it takes one value here"+hint.Next+"if that is an expression, put it in quotes")
	case inventory.Template:
		text, err := expr.FromEnvironment(string(v), func(name string) string { return o.env[name] })
		if err != nil {
			o.fail(key, "%w"+hint.Next+"write the value itself, as the only supported template is lookup('env', NAME)", err)
		}
		return text
	}
	return jsonvar.Text(value)
}

func (o *options) scalars(key string, value any) []string {
	var texts []string
	for _, item := range jsonvar.Items(value) {
		texts = append(texts, o.scalar(key, item))
	}
	return texts
}

// list reads a list, which Ansible also takes as text with commas.
func (o *options) list(key string) []string {
	texts := o.scalars(key, o.value(key))
	_, isList := o.value(key).([]any)
	if isList || len(texts) == 0 {
		return texts
	}
	return splitAtCommas(texts[0])
}

func splitAtCommas(text string) []string {
	var parts []string
	for part := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(part) != "" {
			parts = append(parts, strings.TrimSpace(part))
		}
	}
	return parts
}

func (o *options) mapAt(key string, value any) inventory.Map {
	m, isMap := value.(inventory.Map)
	if !isMap && expr.Truthy(value) {
		o.fail(key, "it must be a map, such as {name: value}")
	}
	return m
}

// An expression is one that a plugin evaluates on its own variables.
type expression struct {
	*expr.Expr
	key string
}

func (o *options) compile(key, source string, compile func(string) (*expr.Expr, error)) expression {
	compiled, err := compile(source)
	if err != nil {
		o.fail(key, "%w", err)
		compiled = &expr.Expr{}
	}
	return expression{compiled, key}
}

// conditions compiles a list of filters, which may use only the variables that a state can give.
func (o *options) conditions(key string, isGiven func(variable string) bool) []expression {
	var compiled []expression
	for i, item := range jsonvar.Items(o.value(key)) {
		at := key + "." + strconv.Itoa(i)
		condition := o.compile(at, o.scalar(at, item), expr.Compile)
		for _, path := range condition.Paths {
			if !isGiven(path[0]) {
				o.fail(at, "it needs %s, which this mode cannot take from a state"+hint.Next+"filter by something else, such as a tag", path[0])
			}
		}
		compiled = append(compiled, condition)
	}
	return compiled
}

var evaluators = sync.Pool{New: func() any { return new(expr.Evaluator) }} // each keeps its compiled patterns

func (e expression) on(vars inventory.Map) (any, error) {
	evaluator, _ := evaluators.Get().(*expr.Evaluator)
	defer evaluators.Put(evaluator)
	return evaluator.Eval(e.Expr, vars.Get)
}

// errorOn returns the error of an expression that failed on a machine.
func (e expression) errorOn(m *machine, err error) error {
	return optionError(e.key, "on %s: %w", m.Resource.Address(), err)
}
