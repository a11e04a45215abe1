package yamlfile

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Bool reads the words that Ansible takes for true and false.
func Bool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// Value returns a node as a value of an inventory.Map. The user wrote it, so
// its text may be a template, unless it is under !unsafe.
func Value(n *yaml.Node) (any, error) { return valueOf(n, false) }

func valueOf(n *yaml.Node, isUnsafe bool) (any, error) {
	isUnsafe = isUnsafe || n.Tag == "!unsafe"
	switch n.Kind {
	case yaml.SequenceNode:
		return listOf(n, isUnsafe)
	case yaml.MappingNode:
		return mapOf(n, isUnsafe)
	}
	if n.Tag == "!vault" {
		return nil, &Error{n.Line, ErrVault}
	}
	value := scalarOf(n)
	if text, isText := value.(string); isText && !isUnsafe {
		return jsonvar.Trusted(text), nil
	}
	return value, nil
}

func listOf(n *yaml.Node, isUnsafe bool) (any, error) {
	list := make([]any, len(n.Content))
	for i, item := range n.Content {
		value, err := valueOf(item, isUnsafe)
		if err != nil {
			return nil, err
		}
		list[i] = value
	}
	return list, nil
}

func mapOf(n *yaml.Node, isUnsafe bool) (any, error) {
	pairs, err := Pairs(n)
	if err != nil {
		return nil, err
	}
	m := make(inventory.Map, len(pairs))
	for i, pair := range pairs {
		value, err := valueOf(pair.Value, isUnsafe)
		if err != nil {
			return nil, err
		}
		m[i] = inventory.Field{Key: pair.Key.Value, Value: value}
	}
	return m, nil
}

// scalarOf follows YAML 1.1, as Ansible does. What JSON cannot hold, such as a date or .inf, stays text.
func scalarOf(n *yaml.Node) any {
	tag := n.ShortTag()
	if n.Style == 0 {
		tag = impliedTag(n.Value)
	}
	var value any
	isValid := false
	switch tag {
	case "!!null":
		return nil
	case "!!bool":
		value, isValid = Bool(n.Value)
	case "!!int":
		value, isValid = integerOf(n.Value)
	case "!!float":
		value, isValid = floatOf(n.Value)
	}
	if !isValid {
		return n.Value
	}
	return value
}

var (
	integerPattern = words.LazyRegexp(`^[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*)$`)
	floatPattern   = words.LazyRegexp(`^(([-+]?\d[\d_]*\.|\.\d)[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$`)
)

// longestNumber is the most digits that Python converts.
const longestNumber = 4300

// impliedTag gives the type of a scalar that has no quotes and no tag.
func impliedTag(text string) string {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return "!!null"
	case "yes", "Yes", "YES", "no", "No", "NO", "true", "True", "TRUE", "false", "False", "FALSE", "on", "On", "ON", "off", "Off", "OFF":
		return "!!bool"
	}
	switch {
	case !strings.ContainsAny(text[:1], "+-.0123456789") || strings.Count(text, ".") > 1:
		return "!!str"
	case integerPattern().MatchString(text):
		return "!!int"
	case floatPattern().MatchString(text):
		return "!!float"
	}
	return "!!str"
}

// integerOf also reads base 60, in which 1:30 is 90.
func integerOf(text string) (any, bool) {
	if len(text) > longestNumber {
		return nil, false
	}
	digits, isNegative := strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	total := new(big.Int)
	base := 0 // by the prefix
	for part := range strings.SplitSeq(digits, ":") {
		digit, isValid := new(big.Int).SetString(part, base)
		if !isValid {
			return nil, false
		}
		total.Mul(total, big.NewInt(60))
		total.Add(total, digit)
		base = 10
	}
	if isNegative {
		total.Neg(total)
	}
	if total.IsInt64() {
		return total.Int64(), true
	}
	return json.Number(total.String()), true
}

func floatOf(text string) (any, bool) {
	digits, isNegative := strings.CutPrefix(strings.ReplaceAll(text, "_", ""), "-")
	total := 0.0
	for part := range strings.SplitSeq(digits, ":") {
		digit, err := strconv.ParseFloat(part, 64)
		if err != nil {
			return nil, false
		}
		total = total*60 + digit
	}
	if isNegative {
		total = -total
	}
	return total, !math.IsInf(total, 0) && !math.IsNaN(total)
}
