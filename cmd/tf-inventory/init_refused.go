package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
)

// settle answers the refusals of a state for init. A choice that flags can make is the user's, so it
// is an error that shows those flags. Of any other, the first is taken, and the config gets its lines.
func (s *session) settle(built *outcome, command string) error {
	var lines strings.Builder
	for _, refusal := range built.refusals {
		var offer *hint.Error
		if !errors.As(refusal, &offer) || len(offer.Choices) == 0 {
			continue
		}
		if commands := commandsFor(offer.Choices, commandLine(s.args...), command); commands != nil {
			return hint.For(refusal).Hint("init takes the choice as a flag: %s", strings.Join(commands, ", or "))
		}
		fmt.Fprintf(&lines, "\n# %s.\n", strings.Join(strings.Fields(offer.Unwrap().Error()), " "))
		for _, other := range offer.Choices[1:] {
			fmt.Fprintf(&lines, "# Instead, %s: %s\n", other.Effect, strings.Join(other.Lines, " and "))
		}
		lines.WriteString(strings.Join(offer.Choices[0].Lines, "\n") + "\n")
	}
	if lines.Len() == 0 {
		return nil
	}
	s.settled = lines.String()
	draft, err := loadText(s.configHead(config.ExecutableName, nil))
	if err != nil {
		return err
	}
	s.Rules = draft.Rules
	again, err := s.survey(nil)
	if err == nil {
		*built = *again
	}
	return err
}

// commandsFor returns the command that makes each choice, or nil if one cannot be made with flags.
func commandsFor(choices []hint.Choice, args, command string) []string {
	var commands []string
	for _, choice := range choices {
		flags := config.LinesAsFlags(choice.Lines)
		if flags == nil {
			return nil
		}
		commands = append(commands, strings.TrimSpace(command+" "+args)+" "+commandLine(flags...))
	}
	return commands
}
