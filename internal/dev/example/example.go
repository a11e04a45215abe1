// Package example tests the mapper with examples: states and a config, and all that the user then gets.
//
// A file in testdata has several. Each starts with "=== " and its name, and has sections as a txtar archive does.
// The sections above the first example apply to all that do not have their own. The inputs are:
//
//	-- state --                       as fleet.Lines takes it, or as JSON
//	-- state NAME workspace=W env=E -- one of several, with the values of its source's wildcards
//	-- config --                      added to the file's, whose keys it overrides
//	-- group_vars/NAME --, -- host_vars/NAME --   as JSON
//	-- running POOL --                the machines that the cloud reports for a pool of the first state
//
// The results are the sections "inventory", "stderr" and "not hosts", each unless it is empty. The inventory is
// INI without the variable tf. An example that is about one of these also has its section:
//
//	-- tf --, -- sensitive --, -- routes --, -- origins --, -- verdicts --, -- explain HOST --
//
// go test -update writes the results. Read the difference before you commit it.
package example

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// Update is the flag -update, which a test program can define only once.
var Update = flag.Bool("update", false, "rewrite the expected results in testdata")

const separator = "\n=== "

// Run tests every example in testdata/*.txt.
func Run(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	testenv.Check(t, err)
	if len(paths) == 0 {
		t.Fatal("testdata has no examples")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { runFile(t, path) })
	}
}

func runFile(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	testenv.Check(t, err)
	texts := strings.Split(string(content), separator)
	shared := txtar.Parse([]byte(texts[0]))
	for i := 1; i < len(texts); i++ {
		example := txtar.Parse([]byte(texts[i]))
		name, _, _ := strings.Cut(texts[i], "\n")
		t.Run(name, func(t *testing.T) {
			got := string(txtar.Format(withResults(t, example, shared)))
			if *Update {
				texts[i] = got
			}
			testenv.Equal(t, got, texts[i])
		})
	}
	if *Update {
		testenv.Check(t, os.WriteFile(path, []byte(strings.Join(texts, separator)), 0o644))
	}
}

// withResults returns the example with the results that the mapper gives now.
func withResults(t *testing.T, example, shared *txtar.Archive) *txtar.Archive {
	result := build(t, inputOf(t, example, shared))
	now := &txtar.Archive{Comment: example.Comment}
	var asked []txtar.File
	for _, section := range example.Files {
		switch text, isResult := result.section(section.Name); {
		case !isResult:
			now.Files = append(now.Files, section)
		case !slices.Contains(usualSections, section.Name):
			asked = append(asked, txtar.File{Name: section.Name, Data: []byte(text)})
		}
	}
	for _, name := range usualSections {
		if text, _ := result.section(name); text != "" {
			now.Files = append(now.Files, txtar.File{Name: name, Data: []byte(text)})
		}
	}
	now.Files = append(now.Files, asked...)
	return now
}
