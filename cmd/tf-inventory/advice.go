package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

func (c command) withAdviceOnFlags(flags *pflag.FlagSet, err error) error {
	if invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err); isInvalid {
		err = fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	advice := "see " + c.title() + " --help"
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return hint.For(err).Hint("%s", advice)
	}
	switch {
	case unknown.GetSpecifiedName() == "i":
		advice = "that is Ansible's flag, as in: ansible-playbook -i tf-inventory site.yml"
	case flags.Lookup("since") != nil:
		advice = "Ansible's flags go after --"
	case len(unknown.GetSpecifiedName()) > 1:
		advice = "did you mean --" + words.Nearest(unknown.GetSpecifiedName(), visibleNames(flags)) + "? Otherwise " + advice
	}
	return hint.For(err).Hint("%s", advice)
}

// withAdviceOnPaths says what to do next if a source on the command line is not there.
func (call invocation) withAdviceOnPaths(err error) error {
	missing, isMissing := errors.AsType[*source.MissingError](err)
	if !isMissing || !slices.Contains(call.args, missing.Path) {
		return err
	}
	if call.command.name != "" || strings.ContainsAny(missing.Path, `./\`) {
		return hint.For(err).Hint("name a Terraform directory or a state file, or run tf-inventory init to look for one")
	}
	names := []string{"--help", "--list", "--version"}
	for _, c := range namedCommands() {
		names = append(names, c.name)
	}
	return hint.Errorf("%w, nor is it a command (the nearest is %s)", err, words.Nearest(missing.Path, names)).Hint("see tf-inventory --help")
}
