package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/config/compat"
	"github.com/tf-inventory/tf-inventory/internal/jobs/render"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var listCommand = command{
	arguments: "[SOURCE...]",
	help: `
Turn Terraform or OpenTofu state or outputs into an Ansible inventory.

A SOURCE is a Terraform directory, a file, - for stdin, a glob or a URL. Without
one it is the config's sources, else $TF_STATE, else the working directory.

To start, after terraform apply:
  tf-inventory init               or: tf-inventory init --from hosts.ini
  ansible-playbook -i tf-inventory site.yml

Examples:
  tf-inventory --format table     see the hosts
  tf-inventory explain web-1      ask why one is missing, or is as it is
  tf-inventory --workspace staging --address private ../terraform
  terraform output -json | tf-inventory --var ansible_user=ops -
  tf-inventory --format ssh-config --out ssh_config s3://bucket/prod.tfstate`,
	define: defineList,
}

func defineList(flags *pflag.FlagSet) func(*session) error {
	list := flags.Bool("list", false, "print the whole inventory (the default)")
	host := flags.String("host", "", "print the variables of the host `NAME`")
	format := flags.String("format", "json", "the `FORMAT`: json, table, graph, ini, yaml, ssh-config, hosts or mermaid")
	graph := flags.Bool("graph", false, "short for --format graph")
	pretty := flags.Bool("pretty", false, "indent JSON even when it goes to no terminal")
	out := flags.String("out", "", "replace `FILE` with the result, instead of printing it")
	showVersion := flags.Bool("version", false, "print the version")

	return func(s *session) error {
		if *showVersion {
			return write([]byte(versionText()))
		}
		if err := s.configure(s.args); err != nil {
			return err
		}
		if *graph {
			*format = "graph"
		}
		theirs := compat.Given(flags)
		chosen, err := choose("format", cmp.Or(theirs.Format(), *format), append([]string{"json"}, render.Formats()...)...)
		if err != nil {
			return err
		}
		oneHost := flags.Changed("host")
		if oneHost && (*list || chosen != "json") {
			return errors.New("--host prints one host as JSON, so it goes with neither --list nor --format")
		}
		built, err := s.inventory()
		if err != nil {
			return err
		}
		inv, toTerminal := built.Inventory, *out == "" && isTerminal(os.Stdout)
		indent := *pretty || toTerminal
		var result bytes.Buffer
		switch {
		case oneHost:
			h := cmp.Or(inv.Host(*host), &inventory.Host{})
			result.Write(append(inventory.AppendJSON(nil, h.Vars), '\n'))
		case theirs.Printer() != nil:
			err = theirs.Printer()(&result, inv)
		case chosen != "json":
			var around inventory.Surroundings
			if around, err = s.surroundings(inv); err != nil {
				return err
			}
			var text []byte
			text, err = render.Render(chosen, inv, render.Options{Surroundings: around, Colour: toTerminal && colour()})
			result = *bytes.NewBuffer(text)
			indent = false
		case !indent && *out == "": // how Ansible runs it: nothing can fail now, so stream
			return inv.WriteJSON(stdout{})
		default:
			err = inv.WriteJSON(&result)
		}
		if err != nil {
			return err
		}
		if indented := new(bytes.Buffer); indent && json.Indent(indented, result.Bytes(), "", "  ") == nil {
			result = *indented
		}
		if *out != "" {
			return s.writeOut(*out, built, result.Bytes())
		}
		return write(result.Bytes())
	}
}

type stdout struct{}

func (stdout) Write(p []byte) (int, error) { return len(p), write(p) }
