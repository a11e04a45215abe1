package runner

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// An Option is one of ansible-playbook's.
type Option struct {
	Name, Value string // the first of its long names
	Effect      Effect

	hasValue bool
}

// Effect is what an option does to a run.
type Effect int

// The effects.
const (
	Configures Effect = iota // it can change what a play does on a host, as an unknown option may too
	Harmless
	Narrows // to some tasks
	Tries   // so that tasks change nothing, or some are skipped by hand
	Lists   // and runs no task
)

type optionSpec struct {
	short  string
	names  string // with = after them if it takes a value
	effect Effect
}

var optionSpecs = []optionSpec{
	{"l", "limit=", Harmless},
	{"i", "inventory inventory-file=", Harmless}, // it counts by its content
	{"e", "extra-vars=", Configures},
	{"M", "module-path=", Configures},
	{"c", "connection=", Configures},
	{"u", "user=", Configures},
	{"b", "become", Configures},
	{"", "become-method=", Configures},
	{"", "become-user=", Configures},
	{"", "force-handlers", Configures},
	{"", "ssh-common-args=", Configures},
	{"", "ssh-extra-args=", Configures},
	{"", "scp-extra-args=", Configures},
	{"", "sftp-extra-args=", Configures},
	{"t", "tags=", Narrows},
	{"", "skip-tags=", Narrows},
	{"C", "check", Tries},
	{"", "step", Tries},
	{"", "start-at-task=", Tries},
	{"", "syntax-check", Lists},
	{"", "list-hosts", Lists},
	{"", "list-tasks", Lists},
	{"", "list-tags", Lists},
	{"h", "help", Lists},
	{"", "version", Lists},
	{"v", "verbose", Harmless},
	{"D", "diff", Harmless},
	{"f", "forks=", Harmless},
	{"T", "timeout=", Harmless},
	{"", "flush-cache", Harmless},
	{"k", "ask-pass", Harmless},
	{"K", "ask-become-pass", Harmless},
	{"J", "ask-vault-password ask-vault-pass", Harmless},
	{"", "private-key key-file=", Harmless},
	{"", "vault-id=", Harmless},
	{"", "vault-password-file vault-pass-file=", Harmless},
	{"", "become-password-file become-pass-file=", Harmless},
	{"", "connection-password-file conn-pass-file=", Harmless},
}

func (s optionSpec) longNames() []string { return strings.Fields(strings.TrimSuffix(s.names, "=")) }

func (s optionSpec) option() Option {
	return Option{Name: s.longNames()[0], Effect: s.effect, hasValue: strings.HasSuffix(s.names, "=")}
}

// Options are the arguments of ansible-playbook, without its playbooks.
type Options []Option

// ParseOptions reads any spelling that Ansible takes: --limit X, --limit=X, --lim X, -l X, -lX or -vl X.
func ParseOptions(args []string) (Options, error) {
	var options Options
	for ; len(args) > 0; args = args[1:] {
		word := args[0]
		if word == "--" {
			continue
		}
		if len(word) < 2 || word[0] != '-' {
			return nil, strayArgument(word, options)
		}
		found, lacksValue, err := optionsIn(word)
		if err != nil {
			return nil, err
		}
		if last := &found[len(found)-1]; lacksValue {
			if len(args) == 1 {
				return nil, hint.Errorf("Ansible's --%s requires a value", last.Name).Hint("see ansible-playbook --help")
			}
			args = args[1:]
			last.Value = args[0]
		}
		options = append(options, found...)
	}
	return options, nil
}

// strayArgument does not quote a NAME=VALUE that has lost its -e, as it may be a password.
func strayArgument(word string, before Options) error {
	if name, _, isPair := strings.Cut(word, "="); isPair {
		return hint.Errorf("%s=... is not an option of ansible-playbook", name).Hint("put -e before each variable")
	}
	if len(before) > 0 && findLong(before[len(before)-1].Name) == nil {
		return hint.Errorf("it is not known whether Ansible's --%s takes a value", before[len(before)-1].Name).Hint("join the two with =")
	}
	return hint.Errorf("%s is among Ansible's arguments, where it would be a playbook", word).Hint("name every playbook before the --")
}

func optionsIn(word string) (found Options, lacksValue bool, err error) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, hasValue := strings.Cut(long, "=")
		o := Option{Name: name}
		if spec := findLong(name); spec != nil {
			o = spec.option()
		}
		lacksValue = o.hasValue && !hasValue
		o.Value, o.hasValue = value, o.hasValue || hasValue
		return Options{o}, lacksValue, nil
	}
	for i := 1; i < len(word); i++ {
		place := slices.IndexFunc(optionSpecs, func(s optionSpec) bool { return s.short == word[i:i+1] })
		if place < 0 {
			return nil, false, hint.Errorf("-%.1s is not an option of ansible-playbook", word[i:]).Hint("see ansible-playbook --help")
		}
		o := optionSpecs[place].option()
		if o.hasValue {
			o.Value = strings.TrimPrefix(word[i+1:], "=")
			return append(found, o), i == len(word)-1, nil
		}
		found = append(found, o)
	}
	return found, false, nil
}

// findLong returns the option that a name, or the start of one, stands for. Ansible itself refuses a start that several have.
func findLong(start string) *optionSpec {
	var matches []*optionSpec
	for i, spec := range optionSpecs {
		if slices.Contains(spec.longNames(), start) {
			return &optionSpecs[i]
		}
		if slices.ContainsFunc(spec.longNames(), func(name string) bool { return strings.HasPrefix(name, start) }) {
			matches = append(matches, &optionSpecs[i])
		}
	}
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// Values returns those of the options with a name, in order.
func (options Options) Values(name string) []string {
	named := lists.Filter(options, func(o Option) bool { return o.Name == name })
	return lists.Map(named, func(o Option) string { return o.Value })
}

// With returns the options that have one of the effects.
func (options Options) With(effects ...Effect) Options {
	return lists.Filter(options, func(o Option) bool { return slices.Contains(effects, o.Effect) })
}

// Words spells the options again, but for those that are named.
func (options Options) Words(except ...string) []string {
	var words []string
	for _, o := range options {
		switch {
		case slices.Contains(except, o.Name):
		case o.hasValue:
			words = append(words, "--"+o.Name+"="+o.Value)
		default:
			words = append(words, "--"+o.Name)
		}
	}
	return words
}
