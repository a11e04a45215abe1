package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/compat"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jobs/plugin"
)

// protocolFlag is how a plugin says which protocol it speaks.
const protocolFlag = "plugin-protocol"

func (c command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.title(), pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	run := c.define(flags)
	flags.BoolP("help", "h", false, "show this help")
	flags.Int(protocolFlag, plugin.Protocol, "")
	flags.Lookup(protocolFlag).Hidden = true
	if !c.hasNoSettings {
		flags.StringP("config", "c", "", "the config `FILE`")
		config.AddFlags(flags)
		compat.AddFlags(flags)
	}
	return flags, run
}

func visibleNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			names = append(names, f.Name)
		}
	})
	return names
}

// A choice is a flag that takes some words, in any case, with commas between or repeated. The first is the default.
type choice struct{ words, given []string }

func choiceFlag(flags *pflag.FlagSet, name, help string, words ...string) *choice {
	c := &choice{words: words}
	flags.Var(c, name, help)
	return c
}

func (c *choice) Set(text string) error {
	for word := range strings.SplitSeq(strings.ToLower(text), ",") {
		if !slices.Contains(c.words, word) {
			return fmt.Errorf("%q is not one of %s", word, strings.Join(c.words, ", "))
		}
		c.given = append(c.given, word)
	}
	return nil
}

// String returns the last word that was given.
func (c *choice) String() string {
	if len(c.given) == 0 {
		return c.words[0]
	}
	return c.given[len(c.given)-1]
}

func (c *choice) Type() string      { return "string" }
func (c *choice) Choices() []string { return c.words }

// timeoutFlag takes the place of the setting of that name.
func timeoutFlag(flags *pflag.FlagSet, timeout *time.Duration) {
	*timeout = 5 * time.Minute
	flags.Func("timeout", "give up waiting after `DURATION` (5m)", func(text string) (err error) {
		*timeout, err = config.ParseDuration(text)
		return err
	})
}

// withTwoDashes accepts -flag for --flag, as Terraform and older inventory tools spell it.
func withTwoDashes(args []string, flags *pflag.FlagSet) []string {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if flag := flags.Lookup(name); flag != nil && strings.HasPrefix(args[i], "-") {
			args[i] = "--" + strings.TrimLeft(args[i], "-")
			if !hasValue && flag.NoOptDefVal == "" {
				i++ // its value stays as it is
			}
		}
	}
	return args
}

// parse refuses a second file for a flag that takes one, as the first would be dropped.
func parse(flags *pflag.FlagSet, args []string) error {
	return flags.ParseAll(withTwoDashes(args, flags), func(flag *pflag.Flag, value string) error {
		argument, _ := pflag.UnquoteUsage(flag)
		takesOneFile := flag.Value.Type() == "string" && (argument == "FILE" || argument == "OLD")
		if takesOneFile && flag.Changed && flag.Value.String() != value {
			return fmt.Errorf("--%s is given twice, and takes one file", flag.Name)
		}
		return flags.Set(flag.Name, value)
	})
}
