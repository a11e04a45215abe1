package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

const (
	maxEntries = 2_100_000 // enough for a million hosts with an address each
	maxAliased = 500_000   // values that aliases stand for
	maxDepth   = 100
)

// ErrSyntax is the error of a text that cannot be parsed.
var ErrSyntax = errors.New("not valid YAML")

// Ansible reads a document as YAML 1.1, whichever version it declares.
var versionDirective = words.LazyRegexp(`\A((?:[ \t]*(?:#.*)?\r?\n)*%YAML 1\.)2`)

// Parse returns the one document in text, with its aliases resolved. An empty one is null.
func Parse(text []byte) (*yaml.Node, error) {
	if countEntries(text) > maxEntries {
		return nil, fmt.Errorf("it has more than the limit of %d values", maxEntries)
	}
	parse := parseYAML
	if json.Valid(text) { // as in Ansible, where JSON has escapes and numbers that YAML lacks
		parse = parseJSON
	}
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	var r resolver
	return root, r.resolve(root, 0, false)
}

// countEntries tells from the punctuation how many entries a text can have, before they take up memory.
func countEntries(text []byte) int {
	count := 0
	for _, mark := range []string{":", ",", "[", "{", "- ", "-\n", "-\r", "-\t", "? "} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

func parseYAML(text []byte) (*yaml.Node, error) {
	if bytes.Contains(text, []byte("%YAML")) {
		text = versionDirective().ReplaceAll(text, []byte("${1}1"))
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: 1}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if err != nil {
			return nil, syntaxError(text, err)
		}
		if len(document.Content) == 0 || IsNull(document.Content[0]) {
			continue
		}
		if !IsNull(root) {
			return nil, Errorf(&document, "a second document starts here"+hint.Next+"remove the ---")
		}
		root = document.Content[0]
	}
}

// syntaxError quotes nothing of the text, which may hold passwords.
func syntaxError(text []byte, err error) error {
	loadErr, isKnown := errors.AsType[*yaml.LoadError](err)
	if !isKnown {
		return ErrSyntax
	}
	cause := loadErr.Message
	if strings.Contains(cause, "anchor '") {
		cause = "a value that starts with * needs quotes, unless an earlier &anchor has that name"
	}
	line := max(loadErr.Mark.Line, 1)
	if start := loadErr.ContextMark.Line; start > 0 && start < line {
		cause += fmt.Sprintf(", in what starts on line %d", start)
	}
	return &Error{line, fmt.Errorf("%w: %s%s", ErrSyntax, cause, likelyCause(text))}
}

// likelyCause names an error that is hard to see.
func likelyCause(text []byte) string {
	lines := "\n" + string(text)
	for _, stray := range []struct{ sign, name string }{
		{"\n<<<<<<<", "git conflict markers"},
		{"\x00", "zero bytes, as UTF-16 without a byte order mark does, so save the file as UTF-8"},
		{"\n```", "a Markdown fence"},
		{"\n\t", "a tab for indentation"},
		{":\u00a0", "a no-break space"},
	} {
		if at := strings.Index(lines, stray.sign); at >= 0 {
			return fmt.Sprintf(" (line %d has %s)", strings.Count(lines[:at+1], "\n"), stray.name)
		}
	}
	return ""
}

// A resolver replaces aliases with what they stand for.
type resolver struct{ aliased int }

func (r *resolver) resolve(n *yaml.Node, depth int, isAliased bool) error {
	if isAliased {
		r.aliased += 1 + len(n.Value)/256
	}
	if r.aliased > maxAliased {
		return Errorf(n, "its aliases expand to more than %d values", maxAliased)
	}
	if depth > maxDepth {
		return Errorf(n, "nested more than %d levels deep", maxDepth)
	}
	for i, child := range n.Content {
		isAlias := child.Kind == yaml.AliasNode
		if isAlias {
			n.Content[i] = child.Alias
		}
		if err := r.resolve(n.Content[i], depth+1, isAliased || isAlias); err != nil {
			return err
		}
	}
	return nil
}
