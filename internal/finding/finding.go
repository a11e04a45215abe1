// Package finding has what is wrong with a project, and its formats. check reports every kind.
// The kinds that are here also stop run, drift and explain.
package finding

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A Finding is one thing to look at. Its JSON is a public layout. It holds no variable's value.
type Finding struct {
	ID      string `json:"id"`
	Subject string `json:"subject"` // the host, group, key or file
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

// IsIgnoredBy takes an ID, or an ID:GLOB. A glob for NAME also covers NAME@env=prod.
func (f Finding) IsIgnoredBy(item string) bool {
	id, glob, hasGlob := strings.Cut(item, ":")
	name, _, _ := strings.Cut(f.Subject, "@")
	// A subject may be an address with brackets, or a path.
	fits := func(text string) bool {
		return text == glob || fnmatch.Match(glob, text) || fnmatch.MatchText(glob, text)
	}
	return id == f.ID && (!hasGlob || fits(f.Subject) || fits(name) || (f.File != "" && fits(f.File)))
}

// Place returns the file and the line as a prefix, or "".
func (f Finding) Place() string {
	switch {
	case f.Line > 0:
		return fmt.Sprintf("%s:%d: ", f.File, f.Line)
	case f.File != "":
		return f.File + ": "
	}
	return ""
}

// Refuse returns findings as an error, or nil if there are none.
func Refuse(findings []Finding) error {
	var all []error
	for _, f := range findings {
		all = append(all, hint.Errorf("%s%s", f.Place(), f.Message).Hint("%s", f.Remedy))
	}
	return errors.Join(all...)
}

// Formats lists what Format takes.
var Formats = []string{"text", "json", "github"}

// Format writes findings for people, for programs, or as annotations of GitHub Actions.
func Format(format string, findings []Finding) string {
	var b strings.Builder
	switch format {
	case "json":
		return jsonvar.Report(map[string][]Finding{"findings": append([]Finding{}, findings...)})
	case "github":
		for _, f := range findings {
			b.WriteString(f.annotation())
		}
		return b.String()
	}
	for _, f := range findings {
		fmt.Fprintf(&b, "%s\n  hint: %s\n", words.Line(f.Place()+f.ID+": "+f.Subject+": "+f.Message), words.Line(f.Remedy))
	}
	if len(findings) == 0 {
		return "No findings.\n"
	}
	return b.String() + words.Count(len(findings), "finding") + ".\n"
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (f Finding) annotation() string {
	var properties string
	if f.File != "" {
		properties = "file=" + escapeProperty.Replace(words.Line(fromWorkspace(f.File))) + ","
	}
	if f.Line > 0 {
		properties += fmt.Sprintf("line=%d,", f.Line)
	}
	message := words.Line(f.Subject+": "+f.Message) + "\nhint: " + words.Line(f.Remedy)
	return "::error " + properties + "title=" + f.ID + "::" + escapeMessage.Replace(message) + "\n"
}

// fromWorkspace returns a path as GitHub takes it, from the root of the checkout.
func fromWorkspace(path string) string {
	root := os.Getenv("GITHUB_WORKSPACE")
	if root == "" {
		return path
	}
	root, _ = filepath.EvalSymlinks(root)
	dir, _ := filepath.EvalSymlinks(files.Absolute(filepath.Dir(path)))
	if relative, err := filepath.Rel(root, filepath.Join(dir, filepath.Base(path))); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
