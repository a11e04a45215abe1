package adopt

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A sample is the name or the value that one machine must get.
type sample struct {
	machine *machine
	value   any
}

// A formula is an expression that gives each of some machines its value.
type formula struct {
	text       string
	kind       factKind // of its weakest fact
	isConstant bool
	other      string // the next best, if it would treat a next machine differently
}

// An inferrer finds formulas.
type inferrer struct {
	// facts returns what a formula may use besides the machine's addresses. It is told whether the samples' values differ.
	facts func(m *machine, differ bool) []fact
	// mayCopy reports whether a text may stand in the config.
	mayCopy func(text string) bool
	// needsOwnNumber keeps two values that happen to be consecutive, such as versions, from passing for a series.
	needsOwnNumber bool

	evaluator expr.Evaluator
	compiled  map[string]*expr.Expr
}

// infer returns the best formula that gives every sample's value, with its type.
func (in *inferrer) infer(samples []sample) (formula, bool) {
	switch first := samples[0].value.(type) {
	case inventory.Template:
		return formula{}, false
	case inventory.Map:
		keys := make([]string, len(first))
		for i, f := range first {
			keys[i] = f.Key
		}
		return in.inferMap(samples, keys)
	case []any:
		return in.inferList(samples, len(first))
	}
	differ := !lists.Every(samples, func(s sample) bool { return reflect.DeepEqual(s.value, samples[0].value) })
	if found, ok := in.best(in.propose(samples[0], differ), samples); ok {
		return found, true
	}
	constant := formula{text: expr.Repr(samples[0].value), isConstant: true}
	return constant, !differ && in.mayCopy(jsonvar.Text(samples[0].value)) && in.gives(constant.text, samples[0])
}

func (in *inferrer) inferMap(samples []sample, keys []string) (formula, bool) {
	whole, texts, ok := in.inferParts(samples, len(keys), func(value any, i int) (any, bool) {
		fields, _ := value.(inventory.Map)
		part, isSet := fields.Get(keys[i])
		return part, isSet && len(fields) == len(keys) && in.mayCopy(keys[i])
	})
	for i := range texts {
		texts[i] = expr.Repr(keys[i]) + ": " + texts[i]
	}
	whole.text = "{" + strings.Join(texts, ", ") + "}"
	return whole, ok
}

func (in *inferrer) inferList(samples []sample, length int) (formula, bool) {
	whole, texts, ok := in.inferParts(samples, length, func(value any, i int) (any, bool) {
		items, _ := value.([]any)
		if len(items) != length {
			return nil, false
		}
		return items[i], true
	})
	whole.text = "[" + strings.Join(texts, ", ") + "]"
	return whole, ok
}

// inferParts finds a formula for each part of values that have one shape.
func (in *inferrer) inferParts(samples []sample, count int, partOf func(value any, i int) (any, bool)) (whole formula, texts []string, ok bool) {
	const mostParts = 50 // beyond that, a list in host_vars is easier to read
	whole.isConstant = true
	if count == 0 || count > mostParts {
		return whole, nil, count == 0 && lists.Every(samples, func(s sample) bool { return reflect.DeepEqual(s.value, samples[0].value) })
	}
	for i := range count {
		parts := slices.Clone(samples)
		for j, s := range samples {
			if parts[j].value, ok = partOf(s.value, i); !ok {
				return whole, nil, false
			}
		}
		found, ok := in.infer(parts)
		if !ok {
			return whole, nil, false
		}
		texts = append(texts, found.text)
		whole.isConstant = whole.isConstant && found.isConstant
		whole.other = cmp.Or(whole.other, found.other)
	}
	return whole, texts, true
}

// best returns the first candidate that is exact. It notes the next exact one that would treat a next machine differently.
func (in *inferrer) best(candidates []formula, samples []sample) (formula, bool) {
	isExact := func(f formula) bool { return lists.Every(samples, func(s sample) bool { return in.gives(f.text, s) }) }
	first := slices.IndexFunc(candidates, isExact)
	if first < 0 {
		return formula{}, false
	}
	best := candidates[first]
	blocks := lists.Partition(samples, func(s sample) *block { return s.machine.block })
	for _, other := range candidates[first+1:] {
		tellsApart := func(alike []sample) bool {
			next := alike[0].machine.block.next
			return next != nil && !reflect.DeepEqual(in.eval(best.text, next), in.eval(other.text, next))
		}
		if slices.ContainsFunc(blocks, tellsApart) && isExact(other) {
			best.other = other.text
			break
		}
	}
	return best, true
}

func (in *inferrer) gives(expression string, s sample) bool {
	return reflect.DeepEqual(in.eval(expression, s.machine), s.value)
}

// eval returns nil for an expression that has no value on a machine.
func (in *inferrer) eval(expression string, m *machine) any {
	compiled, isKnown := in.compiled[expression]
	if !isKnown {
		compiled, _ = expr.Compile(expression)
		if in.compiled == nil {
			in.compiled = map[string]*expr.Expr{}
		}
		in.compiled[expression] = compiled
	}
	if compiled == nil {
		return nil
	}
	value, _ := in.evaluator.Eval(compiled, m.lookUp)
	return value
}

// propose returns the formulas that may give one sample. Those that copy the least of its text come first.
func (in *inferrer) propose(s sample, differ bool) []formula {
	_, isNumber := s.value.(int64)
	if _, isText := s.value.(string); !isText && !isNumber {
		return nil
	}
	var spellings []spelling
	for _, base := range withAddresses(s.machine, spelling{pieces: []piece{{text: jsonvar.Text(s.value)}}}) {
		spellings = append(spellings, base)
		for _, f := range in.facts(s.machine, differ) {
			spellings = append(spellings, base.using(f, in.eval(f.expression, s.machine), differ, in.needsOwnNumber)...)
		}
	}
	spellings = lists.Filter(spellings, func(sp spelling) bool { return sp.hasFact() && in.mayCopy(sp.copied()) })
	slices.SortStableFunc(spellings, func(a, b spelling) int { return cmp.Or(len(a.copied())-len(b.copied()), int(a.kind-b.kind)) })
	formulas := make([]formula, len(spellings))
	for i, sp := range spellings {
		formulas[i] = formula{text: sp.expression(isNumber), kind: sp.kind}
	}
	return formulas
}

// withAddresses returns the ways to spell a text without the machine's own addresses.
func withAddresses(m *machine, plain spelling) []spelling {
	spellings := []spelling{plain}
	for _, a := range m.addresses {
		var next []spelling
		for _, expression := range addressFacts(m, a.Text) {
			for _, sp := range spellings {
				next = append(next, sp.replacing(a.Text, piece{text: expression, isFact: true}, ofAddress)...)
			}
		}
		const most = 16
		if len(next) > 0 && m.isAddress(a.Text) {
			spellings = next[:min(len(next), most)]
		}
	}
	return spellings
}

// A spelling is a text in pieces, of which some are facts.
type spelling struct {
	pieces []piece
	kind   factKind
}

// A piece is literal text, or an expression.
type piece struct {
	text             string
	isFact, isNumber bool
}

// using returns the spellings that have one more fact.
func (sp spelling) using(f fact, value any, differ, needsOwnNumber bool) []spelling {
	text := jsonvar.Text(value)
	if f.kind != ofNumber {
		if f.kind == ofPartOfName && digits().FindString(text) == text { // that is a number
			return nil
		}
		return sp.replacing(text, piece{text: f.expression, isFact: true}, f.kind)
	}
	own, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return nil
	}
	var spellings []spelling
	for _, written := range digits().FindAllString(sp.copied(), 8) {
		number, err := strconv.ParseInt(written, 10, 32)
		// One machine does not show a series, unless it is numbered as the machine is, or from 1.
		isLikely := differ || (isNumbered(sp.copied()) && (number == own || (own == 0 && number == 1)))
		isOwn := number == own || (number == own+1 && f.expression == "tf_index")
		if err == nil && isLikely && (isOwn || !needsOwnNumber) {
			spellings = append(spellings, sp.replacing(written, numberPiece(f.expression, number-own, written), ofNumber)...)
		}
	}
	return spellings
}

func numberPiece(expression string, offset int64, written string) piece {
	expression += " | int"
	if offset > 0 {
		expression += fmt.Sprint(" + ", offset)
	} else if offset < 0 {
		expression += fmt.Sprint(" - ", -offset)
	}
	if len(written) > 1 && written[0] == '0' {
		return piece{text: fmt.Sprintf("'%%0%dd' | format(%s)", len(written), expression), isFact: true}
	}
	return piece{text: expression, isFact: true, isNumber: true}
}

// replacing returns the spelling with a fact in each place of a word, or none if it lacks that word.
func (sp spelling) replacing(word string, with piece, kind factKind) []spelling {
	var pieces []piece
	isFound := false
	for _, p := range sp.pieces {
		if p.isFact {
			pieces = append(pieces, p)
			continue
		}
		for i, rest := range cutAround(p.text, word) {
			if i > 0 {
				pieces = append(pieces, with)
				isFound = true
			}
			if rest != "" {
				pieces = append(pieces, piece{text: rest})
			}
		}
	}
	if !isFound {
		return nil
	}
	return []spelling{{pieces, max(sp.kind, kind)}}
}

func (sp spelling) hasFact() bool {
	return slices.ContainsFunc(sp.pieces, func(p piece) bool { return p.isFact })
}

// copied returns the literal pieces, with spaces between.
func (sp spelling) copied() string {
	var texts []string
	for _, p := range sp.pieces {
		if !p.isFact {
			texts = append(texts, p.text)
		}
	}
	return strings.Join(texts, " ")
}

// expression joins the pieces to text, or to a number.
func (sp spelling) expression(wantsNumber bool) string {
	if only := sp.pieces[0]; len(sp.pieces) == 1 && only.isNumber == wantsNumber {
		return only.text
	}
	var terms []string
	for _, p := range sp.pieces {
		switch {
		case !p.isFact:
			terms = append(terms, expr.Repr(p.text))
		case p.isNumber && strings.ContainsAny(p.text[strings.LastIndex(p.text, "| int"):], "+-"):
			terms = append(terms, "("+p.text+")")
		default:
			terms = append(terms, p.text)
		}
	}
	text := strings.Join(terms, " ~ ")
	switch {
	case wantsNumber && len(terms) > 1:
		return "(" + text + ") | int"
	case wantsNumber:
		return text + " | int"
	case len(terms) == 1:
		return text + " | string"
	}
	return text
}
