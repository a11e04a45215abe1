// Package yamlfile reads YAML as Ansible does, within limits, and keeps line numbers.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

const maxSize = 64 << 20

// Error is an error at a line.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// ErrVault is the error of a value that only Ansible can decrypt.
var ErrVault = hint.Errorf("a !vault value cannot pass through here").Hint("put it in a group_vars/ file")

// IsVault reports whether a file's text is encrypted whole.
func IsVault(text []byte) bool { return bytes.HasPrefix(text, []byte("$ANSIBLE_VAULT")) }

// In names the file of an error, as FILE:LINE where there is a line.
func In(file string, err error) error {
	if atLine, hasLine := errors.AsType[*Error](err); hasLine {
		return fmt.Errorf("%s:%d: %w", file, atLine.Line, atLine.Err)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// Errorf returns an Error at a node's line.
func Errorf(n *yaml.Node, format string, args ...any) error {
	return &Error{n.Line, fmt.Errorf(format, args...)}
}

// Read returns the one document in a file.
func Read(path string) (*yaml.Node, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

// ReadText returns a file's text. The caller names the file, in this error as in any other.
func ReadText(path string) ([]byte, error) {
	text, err := decode.File(path, maxSize)
	if inPath, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return nil, inPath.Err
	}
	return text, err
}

// IsNull reports whether a node is empty.
func IsNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// Pair is an entry of a map.
type Pair struct{ Key, Value *yaml.Node }

// Pairs returns a map's entries, with those that << merges in. Null has none.
func Pairs(n *yaml.Node) ([]Pair, error) {
	if n.Kind != yaml.MappingNode && !IsNull(n) {
		return nil, Errorf(n, "expected a map, such as {name: value}")
	}
	var own, merged []Pair
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		p := Pair{n.Content[i], n.Content[i+1]}
		switch {
		case p.Key.ShortTag() == "!!merge":
			for _, other := range Items(p.Value) {
				pairs, err := Pairs(other)
				if err != nil {
					return nil, err
				}
				merged = append(merged, pairs...)
			}
		case p.Key.Kind != yaml.ScalarNode:
			return nil, Errorf(p.Key, "a key must be text"+hint.Next+"put a value that starts with {{ in quotes")
		case seen[p.Key.Value] && IsNull(p.Value): // it may be the rest of a password that has a comma
			return nil, Errorf(p.Key, "a key without a value is set twice"+hint.Next+"put a value that has a comma in quotes")
		case seen[p.Key.Value]:
			return nil, Errorf(p.Key, "%s is set twice", p.Key.Value)
		default:
			seen[p.Key.Value] = true
			own = append(own, p)
		}
	}
	for _, p := range merged {
		if !seen[p.Key.Value] {
			seen[p.Key.Value] = true
			own = append(own, p)
		}
	}
	return own, nil
}

// KeepLastKeys drops, at any depth, all but the last value of a key that is set twice.
// Ansible reads its own files so, where a config may not have such a key.
func KeepLastKeys(n *yaml.Node) {
	for _, child := range n.Content {
		KeepLastKeys(child)
	}
	if n.Kind != yaml.MappingNode {
		return
	}
	places := map[string]int{}
	var kept []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		place, isRepeated := places[pair[0].Value]
		if isRepeated && pair[0].ShortTag() != "!!merge" {
			kept[place+1] = pair[1]
			continue
		}
		places[pair[0].Value] = len(kept)
		kept = append(kept, pair...)
	}
	n.Content = kept
}

// Get returns the value of the first of keys that a map has, or nil.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if slices.Contains(keys, n.Content[i].Value) {
			return n.Content[i+1]
		}
	}
	return nil
}

// Items returns a list's items. One value is a list of one, and null is empty.
func Items(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil || IsNull(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// Quote writes text in double quotes. Go's escapes are YAML's too, except for bytes that are no UTF-8.
func Quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "\ufffd")) }
