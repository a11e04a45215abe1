package initialize

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A choice answers a refusal with lines of the config.
type choice struct {
	comments []string
	lines    []string
}

// settle maps the states and answers their refusals. A choice that flags can make is the user's,
// so it is an error that shows those flags. Of any other, the first is taken.
func (d *draft) settle(c *config.Config, command string) (err error) {
	if tags := missingOptIn(d.stacks); tags != nil && c.Rules.RequireTags == nil {
		comment := "No server has the tag " + strings.Join(tags, " and ") + ", which is required by default. This lets in every server."
		d.choices = append(d.choices, choice{comments: []string{comment}, lines: []string{"require_tags: []"}})
		c = c.With(func(c *config.Config) { c.Rules.RequireTags = []string{} })
	}
	if d.built, err = build.Map(c, d.stacks, nil); err != nil {
		return err
	}
	for _, refusal := range d.built.Refusals {
		offer, isOffer := errors.AsType[*hint.Error](refusal)
		if !isOffer || len(offer.Choices) == 0 {
			continue
		}
		if commands := commandsFor(offer.Choices, command); commands != nil {
			return hint.For(refusal).Hint("init takes the choice as a flag: %s", strings.Join(commands, ", or "))
		}
		taken := choice{comments: []string{offer.Unwrap().Error() + "."}, lines: offer.Choices[0].Lines}
		for _, other := range offer.Choices[1:] {
			taken.comments = append(taken.comments, fmt.Sprintf("Instead, %s: %s", other.Effect, strings.Join(other.Lines, " and ")))
		}
		d.choices = append(d.choices, taken)
	}
	if len(d.choices) > 0 {
		d.built, err = d.build(d.document())
	}
	return err
}

// missingOptIn returns the tags that some machines need by default, if none of those has them.
func missingOptIn(stacks []stack.Stack) (tags []string) {
	known := catalog.New()
	for _, s := range stacks {
		for _, r := range s.State.Resources {
			m := known.Machine(r.Type)
			if r.Data || m == nil || m.OptIn == nil {
				continue
			}
			if slices.Contains(slices.Collect(r.Texts()), m.OptIn[0]) {
				return nil
			}
			tags = m.OptIn
		}
	}
	return tags
}

// commandsFor returns the command that makes each choice, or nil if one cannot be made with flags.
func commandsFor(choices []hint.Choice, command string) []string {
	var commands []string
	for _, choice := range choices {
		flags := config.LinesAsFlags(choice.Lines)
		if flags == nil {
			return nil
		}
		commands = append(commands, strings.TrimSpace(command)+" "+commandLine(flags...))
	}
	return commands
}

// writeTo adds to a map that an earlier choice has started.
func (c choice) writeTo(document *config.Document) {
	for i, setting := range config.LinesAsSettings(c.lines) {
		entries, isMap := setting.Value.(inventory.Map)
		if !isMap {
			document.Set(setting.Key, setting.Value, "")
		}
		for _, e := range entries {
			document.Add(setting.Key, config.Entry{Key: e.Key, Value: e.Value})
		}
		if i == 0 {
			document.Explain(setting.Key, c.comments...)
		}
	}
}
