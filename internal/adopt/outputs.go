package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// outputs finds the output that has a value, and adds to state_vars.
type outputs struct {
	config  *config.Document
	byValue map[string]string // the name of the one output that has each
	vars    map[string]string // the variable of each reference
	isTaken map[string]bool   // the names among those
}

func indexOutputs(t *trial) *outputs {
	x := &outputs{config: t.config, byValue: map[string]string{}, vars: map[string]string{}, isTaken: map[string]bool{"tf_outputs": true, "tf_index": true}}
	states := map[string]int{}
	for _, s := range t.stacks {
		for _, o := range s.State.Outputs {
			states[o.Name]++
		}
	}
	for _, s := range t.stacks {
		for _, o := range s.State.Outputs {
			value := jsonvar.Parse(o.Value.JSON())
			isPlainName := expr.IsIdentifier(strings.ReplaceAll(o.Name, "-", "_"))
			if o.Sensitive || couldBeChance(value) || states[o.Name] > 1 || !isPlainName {
				continue
			}
			if _, isShared := x.byValue[canonical(value)]; isShared {
				x.byValue[canonical(value)] = ""
			} else {
				x.byValue[canonical(value)] = o.Name
			}
		}
	}
	return x
}

// canonical spells equal values, with their types, alike.
func canonical(value any) string {
	sortKeys := func(part any) any {
		fields, _ := part.(inventory.Map)
		slices.SortFunc(fields, func(a, b inventory.Field) int { return strings.Compare(a.Key, b.Key) })
		return part
	}
	return string(jsonvar.Append(nil, jsonvar.Transform(value, sortKeys)))
}

// couldBeChance holds for a word, a number, a version or a local path: things that people type twice.
func couldBeChance(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) == 0
	case inventory.Map:
		return len(v) == 0
	}
	text, _ := value.(string)
	isNumber := strings.Trim(text, "v0123456789.") == ""
	isPath := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") || strings.HasPrefix(text, ".")
	const shortestID = 12
	isID := len(text) >= shortestID && strings.ContainsAny(text, "0123456789") && !strings.Contains(text, " ")
	isLocation := strings.ContainsAny(text, ".:") && !strings.Contains(text, " ")
	return !address.IsIP(text) && (isNumber || isPath || (!isID && !isLocation))
}

// equalTo names the output that has a value, or is "".
func (x *outputs) equalTo(value any) string {
	if len(x.byValue) == 0 {
		return ""
	}
	return x.byValue[canonical(value)]
}

var notInName = words.LazyRegexp(`\W`)

// variable returns the variable that state_vars fills from a reference. If there is none yet, it adds one after name.
func (x *outputs) variable(reference, name string) string {
	if x.vars[reference] == "" {
		name = "tf_" + notInName().ReplaceAllString(name, "_")
		for x.isTaken[name] {
			name += "_"
		}
		x.isTaken[name] = true
		x.vars[reference] = name
		x.config.Add("state_vars", config.Entry{Key: name, Value: reference})
	}
	return x.vars[reference]
}
