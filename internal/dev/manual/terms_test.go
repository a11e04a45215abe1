package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// Readers know Terraform's and Ansible's words, often in a second language, and search for our errors.
var nonStandard = regexp.MustCompile(`(?i)\b((is|are) no (hosts?|state|machine|error)[.,;:]|pass(es|ed) over|in silence|draws a warning|beats|` +
	`(empty|each|this|the|its|a) folder|run bit|stand-ins?|teach(es)?|for want of)`)

// remedyAfterSemicolon finds a remedy that belongs in a hint.
var remedyAfterSemicolon = regexp.MustCompile(`; (add|check|give|name|put|remove|run|save|see|set|use|write) `)

func TestPagesUseStandardTerms(t *testing.T) {
	tree := os.DirFS(testenv.Root())
	pages, err := Pages(tree)
	testenv.Check(t, err)
	for _, page := range pages {
		if phrase := nonStandard.FindString(prose(tree, page)); phrase != "" {
			t.Errorf("%s has %q", page, phrase)
		}
	}
}

func TestMessagesUseStandardTerms(t *testing.T) {
	tree := os.DirFS(testenv.Root())
	for _, dir := range []string{"cmd", "internal", "inventory", "mapping", "tfstate"} {
		testenv.Check(t, fs.WalkDir(tree, dir, func(name string, _ fs.DirEntry, err error) error {
			if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "internal/dev/") {
				return err
			}
			for _, text := range stringsIn(t, tree, name) {
				if nonStandard.MatchString(text) || remedyAfterSemicolon.MatchString(text) {
					t.Errorf("%s has %s", name, text)
				}
			}
			return err
		}))
	}
}

func stringsIn(t *testing.T, tree fs.FS, name string) (texts []string) {
	source, err := fs.ReadFile(tree, name)
	testenv.Check(t, err)
	file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
	testenv.Check(t, err)
	for node := range ast.Preorder(file) {
		if literal, isLiteral := node.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			texts = append(texts, literal.Value)
		}
	}
	return texts
}
