// Package manual reads the manual's pages, so that tests can follow them as a reader would.
package manual

import (
	"regexp"
	"strings"
)

// A Block is a fenced block of a page.
type Block struct {
	Language string
	Text     string
	Notes    []string // from the <!-- test: NOTE --> lines since the block before it
	Line     int
	start    int // of Text in the page
}

var noteOrBlock = regexp.MustCompile("(?ms)^<!-- test: (.*?) -->$|^```(\\w*)\n(.*?)^```$")

// Blocks returns a page's blocks in order.
func Blocks(page string) []Block {
	var blocks []Block
	var notes []string
	for _, at := range noteOrBlock.FindAllStringSubmatchIndex(page, -1) {
		if isNote := at[2] >= 0; isNote {
			notes = append(notes, page[at[2]:at[3]])
			continue
		}
		blocks = append(blocks, Block{
			Language: page[at[4]:at[5]],
			Text:     page[at[6]:at[7]],
			Notes:    notes,
			Line:     strings.Count(page[:at[0]], "\n") + 1,
			start:    at[6],
		})
		notes = nil
	}
	return blocks
}

// Rewrite returns the page with each of its blocks holding the text of the same index.
func Rewrite(page string, texts []string) string {
	var b strings.Builder
	done := 0
	for i, block := range Blocks(page) {
		b.WriteString(page[done:block.start])
		b.WriteString(texts[i])
		done = block.start + len(block.Text)
	}
	return b.String() + page[done:]
}

var fileComment = regexp.MustCompile(`^(?:#|//) (add to )?([\w./-]+)\n`)

// File returns the file that a block's first line names, as in "# site.yml" or "# add to site.yml".
func (b Block) File() (name string, adds bool) {
	found := fileComment.FindStringSubmatch(b.Text)
	if found == nil {
		return "", false
	}
	return found[2], found[1] != ""
}

// A Command is a line to type, with what the page shows of its output.
type Command struct{ Line, Output string }

// Commands splits a console block at its prompts, and an sh block at its lines.
func (b Block) Commands() []Command {
	var commands []Command
	for line := range strings.Lines(b.Text) {
		typed, hasPrompt := strings.CutPrefix(line, "$ ")
		if hasPrompt || b.Language == "sh" || commands == nil {
			commands = append(commands, Command{Line: strings.TrimSuffix(typed, "\n")})
		} else {
			commands[len(commands)-1].Output += line
		}
	}
	return commands
}

// Shows reports whether the page shows this output. In the page, ... stands for any text, and no output for any.
func (c Command) Shows(output string) bool {
	pattern := regexp.QuoteMeta(c.Output)
	pattern = regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllLiteralString(pattern, `(?:.*\n)*`)
	pattern = strings.ReplaceAll(pattern, `\.\.\.`, `.*`)
	return c.Output == "" || regexp.MustCompile(`\A`+pattern+`\z`).MatchString(Tidy(output))
}

// Tidy takes off the blanks that a page cannot show: at the end of each line, and around the whole.
func Tidy(output string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.Trim(output, "\n")) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return b.String()
}
