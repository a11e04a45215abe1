// Package yamlfile reads YAML as Ansible does, within limits, and keeps line numbers.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tf-inventory/tf-inventory/internal/text/decode"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const (
	maxSize  = 4 << 20
	maxNodes = 500_000 // after aliases are expanded
	maxDepth = 100
)

// Error is a fault at a line.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// ErrVault is the error of a value that only Ansible can decrypt.
var ErrVault = errors.New("a !vault value cannot pass through here; put it in a group_vars/ file")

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

// Parse returns the one document in text, with its aliases resolved. An empty one is null.
func Parse(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: 1}
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			budget := maxNodes
			return root, resolve(root, 0, &budget)
		case err != nil:
			return nil, fmt.Errorf("not valid YAML: %s%s", strings.TrimPrefix(err.Error(), "yaml: "), likelyCause(text))
		case len(document.Content) == 0 || IsNull(document.Content[0]):
		case !IsNull(root):
			return nil, Errorf(&document, "a second document starts here; remove the ---")
		default:
			root = document.Content[0]
		}
	}
}

// likelyCause names a fault that is hard to see.
func likelyCause(text []byte) string {
	lines := "\n" + string(text)
	for _, sign := range [][2]string{
		{"\n<<<<<<<", "git conflict markers"}, {"\n```", "a Markdown fence"}, {"\n\t", "a tab for indentation"}, {":\u00a0", "a no-break space"},
	} {
		if at := strings.Index(lines, sign[0]); at >= 0 {
			return fmt.Sprintf(" (line %d has %s)", strings.Count(lines[:at+1], "\n"), sign[1])
		}
	}
	return ""
}

func resolve(n *yaml.Node, depth int, budget *int) error {
	if *budget -= 1 + len(n.Value)/256; *budget < 0 {
		return Errorf(n, "its aliases expand to more than %d values", maxNodes)
	} else if depth > maxDepth {
		return Errorf(n, "nested more than %d levels deep", maxDepth)
	}
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
		if err := resolve(n.Content[i], depth+1, budget); err != nil {
			return err
		}
	}
	return nil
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
		switch p := (Pair{n.Content[i], n.Content[i+1]}); {
		case p.Key.ShortTag() == "!!merge":
			for _, other := range Items(p.Value) {
				pairs, err := Pairs(other)
				if err != nil {
					return nil, err
				}
				merged = append(merged, pairs...)
			}
		case p.Key.Kind != yaml.ScalarNode:
			return nil, Errorf(p.Key, "a key must be text; a value that starts with {{ needs quotes")
		case seen[p.Key.Value]:
			return nil, Errorf(p.Key, "%s is set twice", p.Key.Value)
		default:
			seen[p.Key.Value], own = true, append(own, p)
		}
	}
	return append(own, slices.DeleteFunc(merged, func(p Pair) bool {
		defer func() { seen[p.Key.Value] = true }()
		return seen[p.Key.Value]
	})...), nil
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
// its text may be a template.
func Value(n *yaml.Node) (_ any, err error) {
	switch n.Kind {
	case yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = Value(n.Content[i])
		}
		return list, err
	case yaml.MappingNode:
		pairs, err := Pairs(n)
		m := make(inventory.Map, len(pairs))
		for i := 0; i < len(m) && err == nil; i++ {
			m[i].Key = pairs[i].Key.Value
			m[i].Value, err = Value(pairs[i].Value)
		}
		return m, err
	default:
		return scalar(n)
	}
}

func scalar(n *yaml.Node) (any, error) {
	if b, ok := Bool(n.Value); ok && (n.Style == 0 || n.ShortTag() == "!!bool") {
		return b, nil
	}
	switch n.ShortTag() {
	case "!!null":
		return nil, nil
	case "!unsafe":
		return n.Value, nil
	case "!vault":
		return nil, &Error{n.Line, ErrVault}
	case "!!int":
		if i, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
			return i, nil
		}
	case "!!float":
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil && !math.IsInf(f, 0) && strings.Contains(n.Value, ".") {
			return f, nil
		}
	}
	return Text(n.Value), nil
}

// Text returns what the user wrote as a template, if it is one.
func Text(text string) any {
	if inventory.LooksLikeTemplate(text) {
		return inventory.Template(text)
	}
	return text
}

// Quote writes text in double quotes. Go's escapes are YAML's too, except for bytes that are no UTF-8.
func Quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "\ufffd")) }
