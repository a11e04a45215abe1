package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var directive = words.LazyRegexp(`%[-0+ ]*\d{0,3}(\.\d{1,2})?.?`)

// format is Python's % operator, for %s, %d, %x and %f.
func format(layout any, args []any) (any, error) {
	text, ok := layout.(string)
	if !ok {
		return nil, wrongType("%", layout, args)
	}
	var err error
	errCount := errors.New("the number of arguments does not match the format")
	text = directive().ReplaceAllStringFunc(text, func(d string) string {
		verb := d[len(d)-1]
		switch {
		case d == "%%":
			return "%"
		case !strings.ContainsRune("sdxf", rune(verb)):
			err = unsupported("a format other than %s, %d, %x and %f")
		case len(args) == 0:
			err = cmp.Or(err, errCount)
		}
		if err != nil {
			return ""
		}
		arg := args[0]
		args = args[1:]
		f, isNumber := number(arg)
		n, isWhole := integer(arg)
		switch {
		case verb == 's':
			flags := strings.TrimLeft(d[1:], "-0+ ")
			if strings.Contains(d, "-") {
				flags = "-" + flags
			}
			return fmt.Sprintf("%"+flags, Text(arg))
		case !isNumber, verb == 'x' && !isWhole:
			err = wrongType(d, arg)
		case verb == 'f':
			return fmt.Sprintf(d, f)
		case !isWhole:
			n = int64(f)
		}
		return fmt.Sprintf(d, n)
	})
	if len(args) > 0 {
		err = cmp.Or(err, errCount)
	}
	return text, err
}

// toJSON writes as Python's json.dumps. Jinja's own filter also sorts the keys
// and escapes what is special in HTML.
func toJSON(v any, forHTML bool) string {
	var parts []string
	switch v := v.(type) {
	case nil:
		return "null"
	case bool:
		return strings.ToLower(Repr(v))
	case []any:
		for _, item := range v {
			parts = append(parts, toJSON(item, forHTML))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case inventory.Map:
		if forHTML {
			v = slices.SortedFunc(slices.Values(v), func(a, b inventory.Field) int { return cmp.Compare(a.Key, b.Key) })
		}
		for _, f := range v {
			parts = append(parts, toJSON(f.Key, forHTML)+": "+toJSON(f.Value, forHTML))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case string:
		var b strings.Builder
		for _, r := range v {
			if i := strings.IndexRune("\"\\\n\r\t\b\f", r); i >= 0 {
				b.WriteString(`\` + `"\nrtbf`[i:i+1])
			} else if r >= ' ' && r <= '~' && (!forHTML || !strings.ContainsRune("<>&'", r)) {
				b.WriteRune(r)
			} else {
				for _, unit := range utf16.AppendRune(nil, r) {
					fmt.Fprintf(&b, `\u%04x`, unit)
				}
			}
		}
		return `"` + b.String() + `"`
	}
	return Repr(v)
}
