package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
)

var getCommand = command{
	name: "get", arguments: "REFERENCE [SOURCE...]", summary: "print one value of a state",
	help: `
Print the value that REFERENCE names, written as in Terraform: a string as it is, and
anything else as JSON. A secret is printed only if REFERENCE names that very value.

Examples:
  tf-inventory get output.api_url
  tf-inventory get aws_db_instance.main.address ../database
  tf-inventory get --select env=prod --json 'module.net.aws_subnet.private["a"]'`,
	define: defineGet,
}

func defineGet(flags *pflag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print a string as JSON too")

	return func(ctx context.Context, call invocation) error {
		if len(call.args) == 0 {
			return hint.Errorf("get requires a reference, such as output.api_url").Hint("see tf-inventory get --help")
		}
		c, err := call.config(call.args[1:])
		if err != nil {
			return err
		}
		found, err := build.Get(ctx, c, call.args[0])
		if err != nil {
			return build.WithAdvice(c, err)
		}
		if text, isText := found.Value.(string); isText && !*asJSON {
			return write(text + "\n")
		}
		return write(string(jsonvar.Plain(found.Value)) + "\n")
	}
}
