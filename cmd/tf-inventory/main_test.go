package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/expr"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tf-inventory": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_STATE", filepath.Join(testenv.Root(), "testdata", "tfstate", "aws.tfstate"))
			env.Setenv("SAKURA", filepath.Join(testenv.Root(), "testdata", "sakura"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			// The program's own directory, and no Terraform.
			env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0])
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o700) // so that no script sees its siblings
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS... runs tf-inventory and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("tf-inventory", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
				if args[0] == "1" && (strings.TrimSuffix(ts.ReadFile("stdout"), "!all\n") != "" || ts.ReadFile("stderr") == "") {
					ts.Fatalf("an error needs a message on stderr, and nothing on stdout")
				}
			},
		},
	})
}

// generated replaces the text between a document's marks of one name.
func generated(t *testing.T, file, name, content string) {
	path := filepath.Join(testenv.Root(), file)
	text, err := os.ReadFile(path)
	testenv.Check(t, err)
	between := regexp.MustCompile(`(?s)<!-- make docs: ` + name + ` -->\n.*?<!-- end -->`)
	if !between.Match(text) {
		t.Fatalf("%s has no marks for %s", file, name)
	}
	testenv.Golden(t, path, between.ReplaceAllLiteralString(string(text), "<!-- make docs: "+name+" -->\n"+content+"<!-- end -->"), *update)
}

func TestDocs(t *testing.T) {
	for _, topic := range config.Topics {
		keys := "| Key | Flag | What it does (default) |\n|---|---|---|\n"
		for _, k := range topic.Keys {
			flag := ""
			if k.Flag() != "" {
				flag = "`" + strings.TrimSpace("--"+k.Flag()+" "+strings.ReplaceAll(k.Value, "|", `\|`)) + "`"
			}
			keys += fmt.Sprintf("| `%s` | %s | %s |\n", k.Name, flag, k.Help)
		}
		generated(t, "docs/config.md", topic.Title, keys)
	}

	testenv.Golden(t, filepath.Join(testenv.Root(), "tf-inventory.schema.json"), string(config.Schema()), *update)

	filters, tests, methods := expr.Names()
	code := func(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
	generated(t, "docs/rules.md", "subset", fmt.Sprintf("- **Filters:** %s.\n- **Tests:** %s.\n- **Methods:** %s.\n", code(filters), code(tests), code(methods)))
}

func TestHelpShowsEveryFlagAndFitsATerminal(t *testing.T) {
	flags, _ := listCommand.flags()
	help := listCommand.usage(flags)
	for _, name := range visibleNames(flags) {
		if !regexp.MustCompile(`(?m)^  --` + name + `\s`).MatchString(help) {
			t.Errorf("the help lacks --%s", name)
		}
	}
	for line := range strings.Lines(help) {
		if len(line) > 81 {
			t.Errorf("too long: %s", line)
		}
	}
}
