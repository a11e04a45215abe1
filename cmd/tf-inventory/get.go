package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/ansible/values"
	"github.com/tf-inventory/tf-inventory/inventory"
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

func defineGet(flags *pflag.FlagSet) func(*session) error {
	asJSON := flags.Bool("json", false, "print a string as JSON too")

	return func(s *session) error {
		if len(s.args) == 0 {
			return errors.New("get takes a reference, such as output.api_url; see tf-inventory get --help")
		}
		if err := s.configure(s.args[1:]); err != nil {
			return err
		}
		value, warnings, err := s.Get(s.ctx, s.args[0])
		if err != nil {
			return s.withNeighbours(err)
		}
		printWarnings(warnings)
		text, isText := value.(string)
		if isText && !*asJSON {
			return write([]byte(text + "\n"))
		}
		return write(append(inventory.AppendJSON(nil, unwrapped(value)), '\n'))
	}
}

// unwrapped marks all text so that it is written plainly: this JSON is not for Ansible.
func unwrapped(value any) any {
	return values.ReplaceText(value, func(text string) any { return inventory.Template(text) })
}
