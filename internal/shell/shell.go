// Package shell quotes and splits words as a POSIX shell does.
package shell

import "strings"

// Quote returns word as a POSIX shell and Python's shlex both read it.
func Quote(word string) string {
	if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
}

// Split divides text into words as Ansible does with SSH arguments. A
// template in it stays whole, as Ansible evaluates it before it splits.
func Split(text string) []string {
	words, _ := split(text, true)
	return words
}

func split(text string, isArguments bool) (words []string, isClosed bool) {
	var (
		word   strings.Builder
		inWord bool
		quote  byte
	)
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case !isArguments && quote == 0 && c == '#':
			text = text[:i]
		case isArguments && strings.HasPrefix(text[i:], "{{") && strings.Contains(text[i:], "}}"):
			end := i + strings.Index(text[i:], "}}") + len("}}")
			word.WriteString(text[i:end])
			i, inWord = end-1, true
		case c == '\\' && i+1 < len(text) && (quote == 0 || (quote == '"' && (text[i+1] == '"' || text[i+1] == '\\'))):
			i++
			word.WriteByte(text[i])
			inWord = true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
		default:
			word.WriteByte(c)
			inWord = true
		}
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, quote == 0
}

// SplitLine divides a line into words as Python's shlex does with comments on, which is how Ansible reads a host's line.
func SplitLine(line string) (words []string, isClosed bool) { return split(line, false) }
