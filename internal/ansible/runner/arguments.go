package runner

import (
	"slices"
	"strings"
)

// An Option is one of ansible-playbook's, by its long name.
type Option struct{ Name, Value string }

// longNames has the options that decide what runs where, and says which take a value.
var longNames = map[string]bool{
	"limit": true, "inventory": true, "inventory-file": true, "tags": true, "skip-tags": true, "start-at-task": true,
	"check": false, "step": false, "syntax-check": false, "list-hosts": false, "list-tasks": false, "list-tags": false,
	"flush-cache": false, "help": false, "version": false,
}

var shortNames = map[byte]string{'l': "limit", 'i': "inventory", 't': "tags", 'C': "check", 'h': "help"}

// othersWithValues are the other short options whose value may be attached to them.
const othersWithValues = "cefuMT"

// Split takes the options that decide what runs where out of ansible-playbook's arguments, in any spelling
// that it takes: --limit X, --limit=X, --lim X, -l X, -lX or -vl X. rest has the others.
func Split(args []string) (options []Option, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return options, append(rest, args[i+1:]...)
		}
		found, left, needsValue := splitWord(args[i])
		if needsValue && i+1 < len(args) {
			i++
			found[len(found)-1].Value = args[i]
		}
		options = append(options, found...)
		if left != "-" || found == nil {
			rest = append(rest, left)
		}
	}
	return options, rest
}

// splitWord returns the options in one word, and what is left of it, which is "-" for nothing.
func splitWord(word string) (found []Option, left string, needsValue bool) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		start, value, hasValue := strings.Cut(long, "=")
		name := completed(start)
		if name == "" {
			return nil, word, false
		}
		return []Option{{name, value}}, "-", longNames[name] && !hasValue
	}
	if !strings.HasPrefix(word, "-") || (strings.Contains(word, " ") && !strings.ContainsAny(word[1:2], "lit")) {
		return nil, word, false
	}
	left = "-"
	for i := 1; i < len(word); i++ {
		name := shortNames[word[i]]
		switch {
		case strings.IndexByte(othersWithValues, word[i]) >= 0:
			return found, left + word[i:], false
		case name == "":
			left += word[i : i+1]
		case longNames[name]:
			return append(found, Option{name, strings.TrimPrefix(word[i+1:], "=")}), left, i == len(word)-1
		default:
			found = append(found, Option{Name: name})
		}
	}
	return found, left, false
}

// completed returns the option that a name, or the start of one, stands for. Ansible itself refuses a start that several have.
func completed(start string) string {
	if slices.ContainsFunc([]string{"ssh-", "scp-", "sftp-", "timeout", "connection", "forks", "force-", "verbose", "vault-"},
		func(other string) bool { return strings.HasPrefix(other, start) }) {
		return ""
	}
	var matches []string
	for name := range longNames {
		if strings.HasPrefix(name, start) {
			matches = append(matches, strings.TrimSuffix(name, "-file"))
		}
	}
	if len(slices.Compact(matches)) != 1 {
		return ""
	}
	return matches[0]
}

// Join spells options again, but for those that are named.
func Join(options []Option, except ...string) []string {
	var args []string
	for _, o := range options {
		switch {
		case slices.Contains(except, o.Name):
			continue
		case longNames[o.Name]:
			args = append(args, "--"+o.Name+"="+o.Value)
		default:
			args = append(args, "--"+o.Name)
		}
	}
	return args
}
