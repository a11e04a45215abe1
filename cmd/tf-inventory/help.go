package main

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config"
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
		writeOverview(&b, flags)
		return b.String()
	}
	own := visibleNames(flags)
	if !c.hasNoSettings {
		own = own[:slices.Index(own, "config")+1] // the settings follow it
	}
	writeFlags(&b, "Flags", flags, own)
	if !c.hasNoSettings {
		b.WriteString("\nIt also accepts the settings that tf-inventory --help lists.\n")
	}
	return b.String()
}

// writeOverview lists the commands, and the flags by topic.
func writeOverview(b *strings.Builder, flags *pflag.FlagSet) {
	b.WriteString("\nCommands:\n")
	for _, other := range namedCommands() {
		fmt.Fprintf(b, "  %-15s %s\n", other.name, other.summary)
	}
	common := append([]string{"format", "config"}, flagNames(config.Topics[0])...)
	writeFlags(b, "Common flags", flags, common)
	for _, topic := range config.Topics[1:] {
		writeFlags(b, topic.Title, flags, flagNames(topic))
	}
	writeFlags(b, "Printing", flags, []string{"list", "host", "graph", "pretty", "out", "version", "help"})
	b.WriteString(`
A setting is a flag (--allow-empty), a config key (allow_empty) and a variable
(TF_INVENTORY_ALLOW_EMPTY). Rules for groups, such as members, are keys only.
Each command has its own --help.
`)
}

func flagNames(topic config.Topic) []string {
	var names []string
	for _, k := range topic.Keys {
		if k.Flag() != "" {
			names = append(names, k.Flag())
		}
	}
	return names
}

func writeFlags(b *strings.Builder, title string, flags *pflag.FlagSet, names []string) {
	const column, width = 28, 80
	indent := "\n" + strings.Repeat(" ", column)
	fmt.Fprintf(b, "\n%s:\n", title)
	for _, name := range names {
		f := flags.Lookup(name)
		value, help := pflag.UnquoteUsage(f)
		synopsis := "  --" + name
		if f.NoOptDefVal == "" {
			synopsis += " " + value
		}
		if len(synopsis) >= column-1 {
			synopsis += indent
		}
		fmt.Fprintf(b, "%-*s%s\n", column, synopsis, strings.ReplaceAll(wordwrap.WrapString(help, width-column), "\n", indent))
	}
}
