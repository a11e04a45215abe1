package manual

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	tree := os.DirFS(testenv.Root())
	pages, err := Pages(tree)
	testenv.Check(t, err)
	testenv.Has(t, pages, "docs/guides/first-inventory.md")
	for _, page := range pages {
		for _, target := range BrokenLinks(tree, page) {
			t.Errorf("%s: %s leads nowhere", page, target)
		}
	}
}

func TestBrokenLinks(t *testing.T) {
	tree := fstest.MapFS{
		"docs/a.md": {Data: []byte("# Top\n[1](#top) [2](../b.md#init---from) [3](b.md) [4](../b.md#a-comment) [5](https://example.com)")},
		"b.md":      {Data: []byte("## `init --from`\n```sh\n# a comment\n```\n")},
	}
	testenv.Equal(t, BrokenLinks(tree, "docs/a.md"), "[b.md ../b.md#a-comment]")
}

func TestBlocks(t *testing.T) {
	page := "<!-- test: fails -->\n```console\n$ one\n$ two\nout\n```\ntext\n```yaml\n# add to a.yml\nb: c\n```\n"
	blocks := Blocks(page)
	testenv.Equal(t, blocks[0].Notes, "[fails]")
	testenv.Equal(t, blocks[0].Commands(), "[{one } {two out\n}]")
	name, adds := blocks[1].File()
	testenv.Equal(t, name, "a.yml")
	testenv.Equal(t, adds, "true")
	testenv.Equal(t, blocks[1].Line, "8")
	testenv.Equal(t, blocks[1].Notes, "[]")
	testenv.Equal(t, Rewrite(page, []string{blocks[0].Text, "d\n"}), strings.Replace(page, "# add to a.yml\nb: c", "d", 1))
}

func TestShows(t *testing.T) {
	for shown, want := range map[string]bool{
		"": true, "a b\nc\nd\n": true, "...\nc\n...\n": true, "a ...\n...\nd\n": true, "...\na b\n...\n": true,
		"a b\nc\n": false, "c\n...\n": false, "a...d\n": false, "a.b\n...\n": false,
	} {
		if got := (Command{Output: shown}).Shows("\na b  \nc\nd\n\n"); got != want {
			t.Errorf("%q: got %v", shown, got)
		}
	}
}

func TestApply(t *testing.T) {
	state, err := Apply(`
resource "vm" "a" {
  count = 2
  nic {
    #=> ip = "10.0.0.${count.index}"
  }
}
output "ips" { value = vm.a[*].nic[0].ip }`)
	testenv.Check(t, err)
	testenv.Has(t, state, `{"attributes":{"nic":[{"ip":"10.0.0.1"}]},"index_key":1}`)
	testenv.Has(t, state, `"value":["10.0.0.0","10.0.0.1"]`)
	_, err = Apply(`output "a" { value = vm.b.ip }`)
	testenv.Has(t, err, "Unknown variable")
}

// Readers search that page for what they see, so a reworded message must be reworded there.
func TestTroubleshootingQuotesRealMessages(t *testing.T) {
	tree := os.DirFS(testenv.Root())
	var source strings.Builder
	for _, dir := range []string{"cmd", "internal", "mapping"} {
		testenv.Check(t, fs.WalkDir(tree, dir, func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				text, _ := fs.ReadFile(tree, name)
				source.Write(text)
			}
			return err
		}))
	}
	_, ours, _ := strings.Cut(prose(tree, "docs/troubleshooting.md"), "## My host is missing")
	ours, _, _ = strings.Cut(ours, "\n## ")
	quotes := regexp.MustCompile("(?m)^\\| `(.*?)`").FindAllStringSubmatch(ours, -1)
	if len(quotes) == 0 {
		t.Fatal("the page quotes no message")
	}
	for _, quote := range quotes {
		if !strings.Contains(source.String(), quote[1]) {
			t.Errorf("no message has %q", quote[1])
		}
	}
}
