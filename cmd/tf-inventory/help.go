package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

// version is set by the release build.
var version string

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		version = info.Main.Version
	}
	if version == "" {
		version = "devel"
	}
	return "tf-inventory " + version + "\n"
}

func (c command) usage(flags *pflag.FlagSet) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: %s [flags] %s\n\n%s\n", c.title(), c.arguments, strings.TrimSpace(c.help))
	if c.name == "" {
		b.WriteString("\nCommands:\n")
		for _, other := range commands()[1:] {
			fmt.Fprintf(&b, "  %-11s %s\n", other.name, other.summary)
		}
	}
	b.WriteString("\nFlags:\n")
	settings := false
	flags.VisitAll(func(f *pflag.Flag) {
		if !f.Hidden && (!settings || c.name == "") {
			fmt.Fprintf(&b, "  %-32s %s\n", flagSynopsis(f), flagHelp(f))
		}
		if f.Name == "config" {
			settings = true
			if c.name == "" {
				b.WriteString("\nSettings, each also a config key (allow_empty) and a variable (TF_INVENTORY_ALLOW_EMPTY):\n")
			} else {
				b.WriteString("\nIt also takes the settings that tf-inventory --help lists.\n")
			}
		}
	})
	return b.String()
}

func flagSynopsis(f *pflag.Flag) string {
	if value, _ := pflag.UnquoteUsage(f); f.NoOptDefVal == "" {
		return "--" + f.Name + " " + value
	}
	return "--" + f.Name
}

func flagHelp(f *pflag.Flag) string {
	_, help := pflag.UnquoteUsage(f)
	return help
}
