// Package secret recognises values that are secret in practice, whether or not
// a state marks them, and takes them out of other values.
package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/inventory"
)

// These give a name away wherever they stand in it, with separators removed.
var stems = []string{
	"password", "passwd", "passphrase", "secret", "token", "credential", "privatekey", "apikey", "accesskey",
	"kubeconfig", "userdata", "cloudinit", "cloudconfig", "customdata", "startupscript",
}

// Name reports whether a field of this name holds a secret, in any case or
// spelling: db_password, apiKey, user-data, root_pass.
func Name(name string) bool {
	var space [64]byte
	squeezed := space[:0]
	start := 0 // of the current word
	endsPass := func() bool { return string(squeezed[start:]) == "pass" }
	var previous rune
	for _, r := range name {
		isLetter := r < unicode.MaxASCII && unicode.IsLetter(r)
		if !isLetter || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if endsPass() { // only as a word of its own: not bypass, not passthrough
				return true
			}
			start = len(squeezed)
		}
		if isLetter {
			squeezed = append(squeezed, byte(unicode.ToLower(r)))
		}
		previous = r
	}
	if len(squeezed) < len("token") {
		return endsPass()
	}
	text := string(squeezed)
	return endsPass() || slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(text, stem) }) ||
		strings.HasSuffix(text, "pass") && !strings.HasSuffix(text, "bypass") && !strings.HasSuffix(text, "compass")
}

// Text reports whether s holds a PEM private key or a URL with a password, or
// is a secret's entry in an environment: DB_PASSWORD=...
func Text(s string) bool {
	if name, value, _ := strings.Cut(s, "="); value != "" && name == strings.ToUpper(name) && !strings.Contains(name, " ") && Name(name) {
		return true
	}
	if strings.Contains(s, "PRIVATE KEY") && strings.Contains(s, "-----BEGIN") {
		return true
	}
	for {
		var found bool
		if _, s, found = strings.Cut(s, "://"); !found {
			return false
		}
		url := s
		if end := strings.IndexAny(url, " \t\n\""); end >= 0 {
			url, s = url[:end], s[end:]
		} else {
			s = ""
		}
		for part := range strings.SplitSeq(url, "://") {
			if hasPassword(part) {
				return true
			}
		}
	}
}

// hasPassword looks at what follows a URL's scheme.
func hasPassword(url string) bool {
	if login, _, ok := strings.Cut(url, "@"); ok {
		user, password, _ := strings.Cut(login, ":")
		port, _, hasPath := strings.Cut(password, "/")
		_, notPort := strconv.Atoi(port)
		if password != "" && !strings.Contains(user, "/") && (!hasPath || notPort != nil) {
			return true
		}
	}
	return strings.Contains(strings.ToLower(url), "password=")
}

// A Filter takes secrets out of values.
type Filter struct {
	// Marked reports paths that are secret although their names do not show it.
	Marked func(path []string) bool
	// Named holds the paths that the user asked for. A secret on the way to
	// one stays; a secret below one does not.
	Named [][]string
}

func (f Filter) isSecret(path []string, value any) bool {
	text, _ := value.(string)
	return len(path) > 0 && Name(path[len(path)-1]) || Text(text) || f.Marked != nil && f.Marked(path)
}

// hidesValue recognises a {key, value} block, as some providers write a map, whose key is a secret's.
func hidesValue(block inventory.Map) bool {
	_, hasValue := block.Get("value")
	return hasValue && Name(block.Text("key", "name", "label"))
}

// Finds reports whether the value at path is or holds a secret.
func (f Filter) Finds(path []string, value any) bool {
	switch v := value.(type) {
	case inventory.Map:
		if hidesValue(v) || slices.ContainsFunc(v, func(field inventory.Field) bool { return f.Finds(append(path, field.Key), field.Value) }) {
			return true
		}
	case []any:
		for i, item := range v {
			if f.Finds(append(path, strconv.Itoa(i)), item) {
				return true
			}
		}
	}
	return f.isSecret(path, value)
}

// Apply returns the value at path without its secrets, or false if it is one.
// It does not change value.
func (f Filter) Apply(path []string, value any) (any, bool) {
	if f.isSecret(path, value) {
		return value, slices.ContainsFunc(f.Named, func(named []string) bool {
			return len(named) >= len(path) && slices.Equal(named[:len(path)], path)
		})
	}
	switch v := value.(type) {
	case inventory.Map:
		kept := make(inventory.Map, 0, len(v))
		for _, field := range v {
			if field.Key == "value" && hidesValue(v) {
				continue
			}
			if item, ok := f.Apply(append(path, field.Key), field.Value); ok {
				kept = append(kept, inventory.Field{Key: field.Key, Value: item})
			}
		}
		return kept, true
	case []any:
		kept := make([]any, 0, len(v))
		for i, item := range v {
			if item, ok := f.Apply(append(path, strconv.Itoa(i)), item); ok {
				kept = append(kept, item)
			}
		}
		return kept, true
	}
	return value, true
}
