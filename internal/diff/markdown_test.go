package diff

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func rendered(t *testing.T, markdown string) string {
	var page strings.Builder
	testenv.Check(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page))
	return page.String()
}

func reportWith(text string) *Report {
	return &Report{
		Hosts:      []Host{{Name: text, Change: Renamed, OldName: text, Joined: []string{text}, Variables: []Variable{{Name: text, New: json.RawMessage(text)}}}},
		FirstHosts: []FirstHost{{text, text, text}},
		Unknown:    []string{text},
	}
}

// Outside its code spans, a page is the same whatever the state says.
func TestTextFromAStateStaysText(t *testing.T) {
	pieces := []string{
		"|", `\`, "`", "``", " ", "\n", "\r", "<img src=x>", "</code>", "@everyone", "#1", "[a](b)", "![a](b)", "https://a.example", "**", "~~", "&amp;", "<!--", "\u202e", "é",
	}
	code := regexp.MustCompile(`<code>[^<]*</code>`)
	frame := func(text string) string {
		return code.ReplaceAllString(rendered(t, reportWith(text).Markdown([]string{text})), "<code/>")
	}
	want := frame("plain")
	testenv.Has(t, want, "<td><code/></td>\n<td>renamed</td>\n<td>was <code/><br>joins <code/><br><code/>: unset → <code/></td>")
	random := rand.New(rand.NewPCG(1, 2))
	for range testenv.Rounds(2000) {
		var text strings.Builder
		for range 1 + random.IntN(6) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if got := frame(text.String()); got != want {
			t.Fatalf("%q gives\n%s", text.String(), got)
		}
	}
	testenv.Has(t, rendered(t, reportWith("a|b `c`").Markdown(nil)), "<td><code>a|b `c`</code></td>")
}

func TestALongReportKeepsTheGravestChanges(t *testing.T) {
	r := &Report{}
	for i := range 5000 {
		r.Hosts = append(r.Hosts, Host{Name: fmt.Sprint("web-", i), Change: Changed, Joined: []string{strings.Repeat("g", i)}})
		r.FirstHosts = append(r.FirstHosts, FirstHost{strings.Repeat("|", 500), "a", "b"})
	}
	r.Hosts[4999].Change = Removed
	text := r.Markdown(nil)
	testenv.Equal(t, len(text) < 60_000, "true")
	testenv.Has(t, text, "**1 removed, 4999 changed.**\n\n| Host | Change | What differs |\n|---|---|---|\n| `web-4999` | removed |")
	testenv.Has(t, text, fmt.Sprintf("Left out for length: %d changed.", 4999-strings.Count(text, "| changed |")))
}

func TestTheOptionsOfSSHAreOneLine(t *testing.T) {
	args := func(value string) string {
		return fmt.Sprintf("a ansible_ssh_extra_args=%[1]s ansible_sftp_extra_args=%[1]s ansible_scp_extra_args=%[1]s", value)
	}
	testenv.Equal(t, Compare(parsed(t, args("x")), parsed(t, args("y"))).Text(false), "~ a: changed\n    ansible_{ssh,sftp,scp}_extra_args: \"x\" -> \"y\"\n1 changed.\n")
}

func TestJSONCannotSteerATerminal(t *testing.T) {
	testenv.Has(t, (&Report{Hosts: []Host{{Name: "é\u202e\u009b\U000e0001"}}}).JSON(), `"é\u202e\u009b\udb40\udc01"`)
}
