//go:build linux

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/dev/manual"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// TestManual follows each page from an empty directory. CONTRIBUTING.md says how a page is written for that.
func TestManual(t *testing.T) {
	t.Parallel()
	pages, err := manual.Pages(os.DirFS(testenv.Root()))
	testenv.Check(t, err)
	for _, page := range pages {
		if page == "README.md" || strings.HasPrefix(page, "docs/") {
			t.Run(page, func(t *testing.T) {
				t.Parallel()
				follow(t, page)
			})
		}
	}
}

// A reader does what a page says.
type reader struct {
	t       *testing.T
	sh      *testenv.Shell
	page    string
	isGuide bool // every block counts
}

func follow(t *testing.T, page string) {
	path := filepath.Join(testenv.Root(), page)
	text, err := os.ReadFile(path)
	testenv.Check(t, err)
	r := &reader{t: t, page: page, isGuide: page == "README.md" || strings.HasPrefix(page, "docs/guides/")}
	r.startAfresh()
	var texts []string
	for _, block := range manual.Blocks(string(text)) {
		texts = append(texts, r.read(block))
	}
	if *update {
		testenv.Golden(t, path, manual.Rewrite(string(text), texts), true)
	}
}

func (r *reader) startAfresh() {
	// The examples' addresses are nobody's, and nothing may connect to them.
	r.sh = newShell(r.t).With("ANSIBLE_SSH_EXECUTABLE=/bin/false", "CLONE="+testenv.Root())
	r.sh.Run("mkdir .git") // so that init looks no further
}

// read acts on a block, and returns its text with any output that is generated.
func (r *reader) read(b manual.Block) string {
	where := fmt.Sprintf("%s:%d", r.page, b.Line)
	fails := false
	for _, note := range b.Notes {
		switch verb, rest, _ := strings.Cut(note, " "); verb {
		case "skip":
			return b.Text
		case "fails":
			fails = true
		case "run":
			r.sh.Run(rest)
		default:
			r.t.Fatalf("%s: unknown note %q", where, note)
		}
	}
	name, adds := b.File()
	switch {
	case b.Language == "console" || b.Language == "sh" && r.isGuide && name == "":
		return r.typeCommands(b, where, fails)
	case adds:
		r.sh.Write(name, r.sh.Read(name)+b.Text)
	case name != "":
		r.sh.Write(name, b.Text)
	case b.Language == "hcl":
		state, err := manual.Apply(b.Text)
		testenv.Check(r.t, err)
		r.startAfresh()
		r.sh.Write("terraform.tfstate", state)
	case r.isGuide:
		r.t.Errorf("%s: the block is neither a file nor commands, and has no note to skip it", where)
	case b.Language == "yaml" && !strings.Contains(b.Text, "plugin:"):
		r.sh.Write(".tf-inventory.yml", "plugin: tf-inventory\n"+b.Text)
		r.checkConfig(where)
	}
	return b.Text
}

// checkConfig has the config's keys and expressions read, and none of its sources.
func (r *reader) checkConfig(where string) {
	config, err := tfinventory.LoadConfig(r.sh.Path(".tf-inventory.yml"))
	if err == nil {
		_, err = config.Map(nil, nil)
	}
	if err != nil && !errors.As(err, new(*mapping.NoHostsError)) {
		r.t.Errorf("%s: %v", where, err)
	}
}

func (r *reader) typeCommands(b manual.Block, where string, lastFails bool) string {
	var text strings.Builder
	commands := b.Commands()
	for i, c := range commands {
		result := r.typeLine(c.Line)
		if failed := result.Code != 0; failed != (lastFails && i == len(commands)-1) {
			r.t.Fatalf("%s: %s: exit %d\n%s", where, c.Line, result.Code, result.Stdout)
		}
		output := strings.ReplaceAll(result.Stdout, r.sh.Home, "/home/me")
		switch {
		case c.Shows(output):
		case *update && !strings.Contains(c.Output, "..."):
			c.Output = manual.Tidy(output)
		default:
			r.t.Errorf("%s: %s printed this; make docs rewrites an output that is shown whole\n%s", where, c.Line, output)
		}
		fmt.Fprintf(&text, "$ %s\n%s", c.Line, c.Output)
	}
	if b.Language == "sh" {
		return b.Text
	}
	return text.String()
}

func (r *reader) typeLine(line string) testenv.Result {
	r.install(line)
	return r.sh.Try("exec 2>&1; " + line)
}

var programNames = regexp.MustCompile(`[\w-]+`)

// install puts the programs that a line needs on PATH, so that a page that needs none is followed anywhere.
func (r *reader) install(line string) {
	words := programNames.FindAllString(line, -1)
	if words[0] == "sh" { // a script of the page's
		words = append(words, "terraform", "ansible-playbook")
	}
	for _, tool := range []string{"terraform", "ansible", "ansible-playbook", "ansible-inventory", "oldest/ansible-runner", "go"} {
		name := filepath.Base(tool)
		isNamed := slices.Contains(words, name) && words[0] != "tf-inventory"
		isStartedByUs := name == "ansible-playbook" && strings.HasPrefix(line, "tf-inventory run ")
		if (isNamed || isStartedByUs) && !exists(filepath.Join(r.sh.Bin, name)) {
			r.sh.Link(name, testenv.Tool(r.t, tool))
		}
	}
	if words[0] == "go" {
		r.sh = r.sh.With(goEnvironment(r.t)...).With("GOFLAGS=-trimpath -buildvcs=false", "CGO_ENABLED=0")
	}
}

// goEnvironment returns the developer's caches and ways to download modules. A workspace
// needs the go.mod files of modules that building the program alone does not fetch.
func goEnvironment(t *testing.T) []string {
	printed, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOPRIVATE").Output()
	testenv.Check(t, err)
	var settings map[string]string
	testenv.Check(t, json.Unmarshal(printed, &settings))
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		settings[name] = os.Getenv(name)
	}
	var env []string
	for name, value := range settings {
		env = append(env, name+"="+value)
	}
	return env
}
