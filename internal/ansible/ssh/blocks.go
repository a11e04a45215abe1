package ssh

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/match"
)

// A config is what can make the settings of one address differ from another's.
type config struct {
	patterns []string // of the Host blocks that set a keyword
	isOpaque bool     // something else can, such as a Match block
}

// readConfig takes all the files that ssh read, with those that they include.
func readConfig(files, keywords []string) config {
	var c config
	for _, path := range files {
		text, err := os.ReadFile(path)
		c.isOpaque = c.isOpaque || err != nil
		c.add(string(text), keywords)
	}
	return c
}

func (c *config) add(text string, keywords []string) {
	var patterns []string // of the present block
	isMatch := false
	for line := range strings.Lines(strings.ToLower(text)) {
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '"' })
		if len(words) < 2 {
			continue
		}
		switch keyword := words[0]; {
		case keyword == "host":
			patterns, isMatch = words[1:], false
		case keyword == "match":
			patterns, isMatch = nil, !slices.Contains([]string{"all", "final all"}, strings.Join(words[1:], " "))
		case keyword == "canonicalizehostname" && words[1] != "no":
			c.isOpaque = true
		case keyword == "include" || keyword == "hostname" || slices.Contains(keywords, keyword): // a final pass matches the new name
			c.patterns, patterns = append(c.patterns, patterns...), nil
			c.isOpaque = c.isOpaque || isMatch
		}
	}
}

// classOf returns a text that is equal for two addresses only if the same blocks apply to them.
func (c config) classOf(address string) string {
	if c.isOpaque || address != strings.ToLower(address) { // ssh matches patterns by case
		return "=" + address
	}
	class := make([]byte, len(c.patterns))
	for i, pattern := range c.patterns {
		if match.Match(address, strings.TrimPrefix(pattern, "!")) {
			class[i] = 1
		}
	}
	return string(class)
}
