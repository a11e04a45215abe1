package main

import (
	"flag"
	"fmt"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tf-inventory": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("AWS_STATE", filepath.Join(testenv.Root(), "testdata", "tfstate", "aws.tfstate"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("AWS_EC2_METADATA_DISABLED", "true")
			// The program's own folder, and no Terraform.
			env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0])
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o700) // so that no script sees its siblings
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS... runs tf-inventory and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("tf-inventory", args[1:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
				if args[0] == "1" && (ts.ReadFile("stdout") != "" || ts.ReadFile("stderr") == "") {
					ts.Fatalf("an error needs a message on stderr, and nothing on stdout")
				}
			},
		},
	})
}

// surface lists what programs and configs are written against.
func surface(t *testing.T) []string {
	var lines []string
	for _, c := range commands() {
		for _, f := range c.visibleFlags() {
			if c.name == "" || !slices.ContainsFunc(config.Keys, func(k config.Key) bool { return k.Help == f.Usage }) {
				lines = append(lines, fmt.Sprintf("%s %s", c.title(), flagSynopsis(f)))
			}
		}
	}
	for _, k := range config.Keys {
		lines = append(lines, strings.TrimSpace("key "+k.Name+" "+k.Variable()))
	}
	for name, dir := range map[string]string{"tfinventory": ".", "inventory": "inventory", "mapping": "mapping", "tfstate": "tfstate"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(), dir, "*.go"))
		set := token.NewFileSet()
		var files []*ast.File
		for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
			file, err := parser.ParseFile(set, path, nil, 0)
			testenv.Check(t, err)
			files = append(files, file)
		}
		exported, err := doc.NewFromFiles(set, files, name)
		testenv.Check(t, err)
		add := func(prefix string, node any) {
			var b strings.Builder
			testenv.Check(t, format.Node(&b, token.NewFileSet(), node))
			lines = append(lines, name+" "+prefix+strings.Join(strings.Fields(b.String()), " "))
		}
		values, funcs := slices.Concat(exported.Consts, exported.Vars), exported.Funcs
		for _, typ := range exported.Types {
			values, funcs = slices.Concat(values, typ.Consts, typ.Vars), slices.Concat(funcs, typ.Funcs, typ.Methods)
			if fields, ok := typ.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType); ok {
				lines = append(lines, name+" type "+typ.Name+" struct")
				for _, field := range fields.Fields.List {
					for _, n := range field.Names {
						add(typ.Name+"."+n.Name+" ", field.Type)
					}
				}
			} else {
				add("", typ.Decl)
			}
		}
		for _, v := range values {
			for _, spec := range v.Decl.Specs {
				add(v.Decl.Tok.String()+" ", spec)
			}
		}
		for _, f := range funcs {
			add("", f.Decl)
		}
	}
	return lines
}

// Lines are only ever added to surface.list: removing or changing one breaks users.
func TestSurfaceIsKept(t *testing.T) {
	text, err := os.ReadFile("testdata/surface.list")
	testenv.Check(t, err)
	promised, offered := strings.Split(strings.TrimSpace(string(text)), "\n"), surface(t)
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("this was promised and is gone: %s", line)
		}
	}
	for _, line := range offered {
		if !slices.Contains(promised, line) {
			t.Errorf("add to testdata/surface.list: %s", line)
		}
	}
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
		for _, k := range topic.Keys() {
			flag := ""
			if k.Flag() != "" {
				flag = "`" + strings.TrimSpace("--"+k.Flag()+" "+strings.ReplaceAll(k.Value, "|", `\|`)) + "`"
			}
			keys += fmt.Sprintf("| `%s` | %s | %s |\n", k.Name, flag, k.Help)
		}
		generated(t, "docs/config.md", topic.Title, keys)
	}

	filters, tests, methods := expr.Names()
	code := func(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
	generated(t, "docs/rules.md", "subset", fmt.Sprintf("- **Filters:** %s.\n- **Tests:** %s.\n- **Methods:** %s.\n", code(filters), code(tests), code(methods)))
}

func TestHelpShowsEveryFlagAndFitsATerminal(t *testing.T) {
	flags, _ := listCommand.flags()
	help := listCommand.usage(flags)
	for _, f := range listCommand.visibleFlags() {
		if !regexp.MustCompile(`(?m)^  --` + f.Name + `\s`).MatchString(help) {
			t.Errorf("the help lacks --%s", f.Name)
		}
	}
	for line := range strings.Lines(help) {
		if len(line) > 81 {
			t.Errorf("too long: %s", line)
		}
	}
}
