package connection

import (
	"slices"
	"strings"
)

// An Option is one option on ssh's command line, or a word that is not an option.
type Option struct {
	Flag    string // such as -o or -J; empty for a word that is not an option
	Keyword string // its name in ssh_config, if it has one that matters here
	Value   string
	Words   []string // as they were written
}

// flagsWithValues are from ssh(1).
const flagsWithValues = "BbcDEeFIiJLlmOoPpQRSWw"

var keywords = map[string]string{"-J": "ProxyJump", "-i": "IdentityFile", "-l": "User", "-p": "Port"}

// ParseOptions reads the words of ssh's command line.
func ParseOptions(words []string) []Option {
	var options []Option
	for len(words) > 0 {
		o := firstOption(words)
		options = append(options, o)
		words = words[len(o.Words):]
	}
	return options
}

func firstOption(words []string) Option {
	word := words[0]
	if len(word) < 2 || word[0] != '-' {
		return Option{Value: word, Words: words[:1]}
	}
	if !strings.Contains(flagsWithValues, word[1:2]) {
		return Option{Flag: word, Words: words[:1]}
	}
	o := Option{Flag: word[:2], Keyword: keywords[word[:2]], Value: word[2:], Words: words[:1]}
	if o.Value == "" && len(words) > 1 {
		o.Value = words[1]
		o.Words = words[:2]
	}
	if end := strings.IndexAny(o.Value, "= "); o.Flag == "-o" && end > 0 {
		o.Keyword = o.Value[:end]
		o.Value = strings.TrimLeft(o.Value[end:], "= ")
	}
	return o
}

// Is reports whether the option has one of the keywords, which ssh reads in any case.
func (o Option) Is(keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(keyword, o.Keyword) })
}

// IsProxy reports whether the option sends the connection through another host or program.
func (o Option) IsProxy() bool { return o.Is("ProxyJump", "ProxyCommand") }

// SkipsHostKeys reports whether the option makes ssh accept any host key.
func (o Option) SkipsHostKeys() bool {
	isOff := slices.Contains([]string{"no", "off", "false"}, strings.ToLower(o.Value))
	return (o.Is("StrictHostKeyChecking") && isOff) || (o.Is("UserKnownHostsFile") && o.Value == "/dev/null")
}

// wordsOf returns the words of the options that keep accepts.
func wordsOf(words []string, keep func(Option) bool) []string {
	var kept []string
	for _, o := range ParseOptions(words) {
		if keep(o) {
			kept = append(kept, o.Words...)
		}
	}
	return kept
}
