package manual

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Pages returns the path of each Markdown file, but for those in hidden directories and build results.
func Pages(tree fs.FS) ([]string, error) {
	var pages []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || name == "bin" || name == "dist"):
			return fs.SkipDir
		case path.Ext(name) == ".md":
			pages = append(pages, name)
		}
		return nil
	})
	return pages, err
}

var (
	code       = regexp.MustCompile("(?ms)^```.*?^```$")
	link       = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInNames = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// BrokenLinks returns the links of a page that lead to no file or heading of the tree. It follows none to another site.
func BrokenLinks(tree fs.FS, page string) []string {
	var broken []string
	for _, found := range link.FindAllStringSubmatch(prose(tree, page), -1) {
		if !strings.Contains(found[1], "://") && !leadsSomewhere(tree, page, found[1]) {
			broken = append(broken, found[1])
		}
	}
	return broken
}

func leadsSomewhere(tree fs.FS, page, target string) bool {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if file != "" {
		page = path.Join(path.Dir(page), file)
	}
	if hasAnchor {
		return slices.Contains(anchors(prose(tree, page)), anchor)
	}
	_, err := fs.Stat(tree, page)
	return err == nil
}

func prose(tree fs.FS, page string) string {
	text, _ := fs.ReadFile(tree, page) // a page that is not there has no headings
	return code.ReplaceAllString(string(text), "")
}

// anchors returns the names that GitHub gives to headings.
func anchors(text string) []string {
	var names []string
	for _, found := range heading.FindAllStringSubmatch(text, -1) {
		name := notInNames.ReplaceAllString(strings.ToLower(found[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}
