package tfstate

import (
	"encoding/json"
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the JSON type of a Value.
type Kind int

// The kinds of Value. An absent value is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// Value is a JSON value from a state, parsed only as far as it is used.
// The zero Value is absent, and every method accepts it.
type Value struct{ raw string }

// Exists reports whether the value was there at all, even as null.
func (v Value) Exists() bool { return v.raw != "" }

// JSON returns the value's JSON text, which is empty if it is absent.
func (v Value) JSON() string { return v.raw }

// Kind returns the value's type. State versions before 4 hold every scalar
// attribute as a String.
func (v Value) Kind() Kind {
	if v.raw == "" {
		return Null
	}
	switch v.raw[0] {
	case '"':
		return String
	case '{':
		return Object
	case '[':
		return List
	case 't', 'f':
		return Bool
	case 'n':
		return Null
	}
	return Number
}

// Text returns a string, number or bool as text, and "" for anything else.
func (v Value) Text() string {
	switch v.Kind() {
	case String:
		if strings.IndexByte(v.raw, '\\') < 0 {
			return v.raw[1 : len(v.raw)-1]
		}
		return gjson.Parse(v.raw).Str
	case Number, Bool:
		return v.raw
	default:
		return ""
	}
}

// Get returns an object's member, or a list's element by its decimal index.
func (v Value) Get(key string) Value {
	for k, member := range v.All() {
		if k == key {
			return member
		}
	}
	return Value{}
}

// All yields an object's members, or a list's elements with their indexes.
func (v Value) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if kind := v.Kind(); kind == List || kind == Object {
			for rest, index := v.raw[1:], 0; ; index++ {
				var key, member Value
				if key, rest = cutValue(rest); kind == Object {
					member, rest = cutValue(rest)
				}
				if !key.Exists() || (kind == Object && !yield(key.Text(), member)) || (kind == List && !yield(strconv.Itoa(index), key)) {
					return
				}
			}
		}
	}
}

func (v Value) texts(yield func(string) bool) (goOn bool) {
	for _, member := range v.All() {
		if !member.texts(yield) {
			return false
		}
	}
	return v.Kind() != String || yield(v.Text())
}

// cutValue takes the next key or value off the inside of an object or list,
// which is known to be valid. At the end it returns the absent Value.
func cutValue(text string) (Value, string) {
	start := 0
	for start < len(text) && (text[start] <= ' ' || text[start] == ',' || text[start] == ':') {
		start++
	}
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			if depth == 0 {
				return Value{text[start : i+1]}, text[i+1:]
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return Value{text[start : i+1]}, text[i+1:]
			} else if depth < 0 {
				return Value{text[start:i]}, text[i:]
			}
		case ',', ' ', '\n', '\r', '\t':
			if depth == 0 {
				return Value{text[start:i]}, text[i:]
			}
		}
	}
	return Value{}, ""
}

// ValueOf returns v as encoding/json would write it, or the absent Value if that fails.
func ValueOf(v any) Value {
	text, _ := json.Marshal(v)
	return Value{string(text)}
}
