package expr

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var (
	errOverflow = unsupported("a number this large")
	errZero     = errors.New("division by zero")
)

func (r *Evaluator) relation(op string, a, b any) (any, error) {
	switch op {
	case "==":
		return equal(a, b), nil
	case "!=":
		return !equal(a, b), nil
	case "in", "not in":
		found, err := r.contains(b, a)
		return found == (op == "in"), err
	}
	order, err := compare(a, b)
	return (order < 0 && op[0] == '<') || (order > 0 && op[0] == '>') || (order == 0 && len(op) == 2), err
}

func contains(container, member any) (bool, error) {
	switch c := container.(type) {
	case string:
		if text, ok := member.(string); ok {
			return strings.Contains(c, text), nil
		}
	case []any:
		return slices.ContainsFunc(c, func(item any) bool { return equal(item, member) }), nil
	case inventory.Map:
		_, found := lookUp(c, member)
		return found, nil
	}
	return false, wrongType("in", member, container)
}

func arithmetic(r *Evaluator, op string, a, b any) (any, error) {
	if op == "~" {
		return Text(a) + Text(b), nil
	}
	m, aWhole := integer(a)
	n, bWhole := integer(b)
	if aWhole && bWhole && op != "/" && (op != "**" || n >= 0) {
		return onIntegers(op, m, n)
	}
	x, aNumber := number(a)
	if y, bNumber := number(b); aNumber && bNumber {
		return onFloats(op, x, y)
	}
	text, isText := a.(string)
	list, isList := a.([]any)
	moreText, bText := b.(string)
	moreList, bList := b.([]any)
	switch {
	case op == "+" && isText && bText:
		return text + moreText, nil
	case op == "+" && isList && bList:
		return append(append([]any{}, list...), moreList...), nil
	case op == "%" && isText:
		return format(a, []any{b})
	case op == "*" && aWhole && (bText || bList):
		return arithmetic(r, op, b, a)
	case op == "*" && bWhole && (isText || isList):
		times := int(min(max(n, 0), maxResult+1))
		if err := checkSize(times, weight(a, maxResult)); err != nil {
			return nil, err
		}
		if isText {
			return strings.Repeat(text, times), nil
		}
		return slices.Repeat(list, times), nil
	}
	return nil, wrongType(op, a, b)
}

func onIntegers(op string, m, n int64) (any, error) {
	if rough, err := onFloats(op, float64(m), float64(n)); err != nil {
		return nil, err
	} else if math.Abs(rough) >= 9e18 {
		return nil, errOverflow
	}
	switch op {
	case "+":
		return m + n, nil
	case "-":
		return m - n, nil
	case "*":
		return m * n, nil
	case "**":
		power := int64(1)
		for ; n > 0; n, m = n/2, m*m {
			if n%2 == 1 {
				power *= m
			}
		}
		return power, nil
	}
	// Python rounds a quotient down, where Go rounds towards zero.
	quotient, remainder := m/n, m%n
	if remainder != 0 && (remainder < 0) != (n < 0) {
		quotient, remainder = quotient-1, remainder+n
	}
	if op == "//" {
		return quotient, nil
	}
	return remainder, nil
}

func onFloats(op string, x, y float64) (result float64, err error) {
	if y == 0 && (op == "/" || op == "//" || op == "%") {
		return 0, errZero
	}
	switch op {
	case "+":
		result = x + y
	case "-":
		result = x - y
	case "*":
		result = x * y
	case "/":
		result = x / y
	case "**":
		result = math.Pow(x, y)
	default:
		if result = math.Mod(x, y); result != 0 && (result < 0) != (y < 0) {
			result += y
		}
		if op == "//" {
			result = math.Round((x - result) / y)
		}
	}
	if math.IsInf(result, 0) || math.IsNaN(result) {
		return 0, errOverflow
	}
	return result, nil
}

// slice takes the subject, the start, the end and the step.
func slice(_ *Evaluator, v []any) (any, error) {
	items, err := elements(v[0])
	if _, isMap := v[0].(inventory.Map); isMap || err != nil {
		return nil, wrongType("a slice", v[0])
	}
	var given [3]int64
	for i, bound := range v[1:] {
		var ok bool
		if given[i], ok = integer(bound); !ok && bound != nil {
			return nil, wrongType("a slice", bound)
		}
	}
	size, step := int64(len(items)), given[2]
	if v[3] == nil {
		step = 1
	} else if step == 0 {
		return nil, errors.New("a slice's step cannot be zero")
	}
	step = min(max(step, -size-1), size+1)
	lowest, highest := int64(0), size
	limits := [2]int64{lowest, highest}
	if step < 0 {
		lowest, highest = -1, size-1
		limits = [2]int64{highest, lowest}
	}
	for i := range limits {
		if at := given[i]; v[i+1] != nil {
			if at < 0 {
				at += size
			}
			limits[i] = min(max(at, lowest), highest)
		}
	}
	picked := []any{}
	for i := limits[0]; (step > 0 && i < limits[1]) || (step < 0 && i > limits[1]); i += step {
		picked = append(picked, items[i])
	}
	if _, isText := v[0].(string); isText {
		return joined(picked, ""), nil
	}
	return picked, nil
}

func joined(items []any, separator string) string {
	return strings.Join(lists.Map(items, Text), separator)
}
