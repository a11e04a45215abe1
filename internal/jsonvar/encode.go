package jsonvar

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Append appends a value of a [Map] as Ansible must receive it.
func Append(b []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(b, "null"...)
	case string:
		if LooksLikeTemplate(v) {
			return append(AppendString(append(b, `{"__ansible_unsafe":`...), v), '}')
		}
		return AppendString(b, v)
	case Template:
		return AppendString(b, string(v))
	case bool:
		return strconv.AppendBool(b, v)
	case int64:
		return strconv.AppendInt(b, v, 10)
	case float64:
		start := len(b)
		if b = strconv.AppendFloat(b, v, 'g', -1, 64); !bytes.ContainsAny(b[start:], ".e") {
			b = append(b, ".0"...)
		}
		return b
	case json.Number:
		return append(b, v...)
	case Map:
		return AppendMap(b, v)
	case []any:
		b = append(b, '[')
		for i, item := range v {
			if i > 0 {
				b = append(b, ',')
			}
			b = Append(b, item)
		}
		return append(b, ']')
	default:
		return Append(b, fmt.Sprint(v))
	}
}

// SafeKey returns a map key or group name that Ansible's JSON decoder cannot
// take for a command.
func SafeKey(key string) string {
	if strings.HasPrefix(key, "__ansible_") {
		return key[1:]
	}
	return key
}

// AppendMap is Append for a Map.
func AppendMap(b []byte, m Map) []byte {
	b = append(b, '{')
	for i, f := range m {
		if i > 0 {
			b = append(b, ',')
		}
		b = Append(append(AppendString(b, SafeKey(f.Key)), ':'), f.Value)
	}
	return append(b, '}')
}

var isPlain = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

// AppendString escapes every control character, as the JSON may reach a terminal.
func AppendString(b []byte, s string) []byte {
	b = append(b, '"')
	for i := range len(s) {
		if !isPlain[s[i]] {
			return append(appendEscaped(append(b, s[:i]...), s[i:]), '"')
		}
	}
	return append(append(b, s...), '"')
}

func appendEscaped(b []byte, s string) []byte {
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case !unicode.IsGraphic(r):
			b = appendCodeUnits(b, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

func appendCodeUnits(b []byte, r rune) []byte {
	for _, unit := range utf16.AppendRune(nil, r) {
		b = fmt.Appendf(b, `\u%04x`, unit)
	}
	return b
}

// Report returns a value of text, numbers and switches as indented JSON that cannot steer a terminal.
func Report(value any) string {
	text, _ := json.MarshalIndent(value, "", "  ")
	safe := make([]byte, 0, len(text)+1)
	for _, r := range string(text) {
		if r == '\n' || unicode.IsGraphic(r) {
			safe = utf8.AppendRune(safe, r)
		} else {
			safe = appendCodeUnits(safe, r)
		}
	}
	return string(append(safe, '\n'))
}
