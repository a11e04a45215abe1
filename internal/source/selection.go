package source

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A selection holds the values that each named wildcard may take.
type selection map[string][]string

func parseSelection(items []string) (selection, error) {
	chosen := selection{}
	for _, item := range items {
		name, value, _ := strings.Cut(item, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if name == "" || value == "" || strings.ContainsAny(value, `/\`) || value[0] == '.' {
			return nil, fmt.Errorf("select: %q is not NAME=VALUE, for a wildcard {NAME} and one name that it matches", item)
		}
		if !slices.Contains(chosen[name], value) {
			chosen[name] = append(chosen[name], value)
		}
	}
	return chosen, nil
}

// narrow compiles text once for each combination of the chosen values. They take the
// wildcards' places before anything is listed, so no other environment's directory is even read.
func (s selection) narrow(text string, known pattern.Values) ([]*pattern.Pattern, error) {
	combinations := []pattern.Values{maps.Collect(maps.All(known))}
	for _, name := range pattern.Names(text) {
		_, isKnown := known[name]
		if isKnown || s[name] == nil {
			continue
		}
		var more []pattern.Values
		for _, combination := range combinations {
			for _, value := range s[name] {
				more = append(more, joined(combination, pattern.Values{name: value}))
			}
		}
		combinations = more
	}
	patterns := make([]*pattern.Pattern, len(combinations))
	for i, combination := range combinations {
		compiled, err := pattern.Compile(text, combination)
		if err != nil {
			return nil, err
		}
		patterns[i] = compiled
	}
	return patterns, nil
}

// touches reports whether text has a wildcard whose values are chosen.
func (s selection) touches(text string) bool {
	return slices.ContainsFunc(pattern.Names(text), func(name string) bool { return s[name] != nil })
}

// joined returns the values of both, of which the first's win. It is nil if there are none.
func joined(first, second pattern.Values) pattern.Values {
	if len(first)+len(second) == 0 {
		return nil
	}
	both := pattern.Values{}
	maps.Copy(both, second)
	maps.Copy(both, first)
	return both
}

// Wildcards returns the names of the wildcards in the sources and their workspaces.
func Wildcards(specs []Spec, options Options) []string {
	var texts []string
	for _, spec := range specs {
		texts = append(texts, spec.Path, cmp.Or(options.Workspace, spec.Workspace, options.DefaultWorkspace))
	}
	return pattern.Names(strings.Join(texts, "/"))
}

func (l *loader) checkSelectedNames(specs []Spec) error {
	present := Wildcards(specs, l.Options)
	for _, name := range slices.Sorted(maps.Keys(l.selection)) {
		switch {
		case len(present) == 0:
			return hint.Errorf("select: there is no wildcard {%s}, as the sources have no named wildcards", name).Hint("write one, as in envs/{%s}/*", name)
		case !slices.Contains(present, name):
			return hint.Errorf("select: no source has a wildcard {%s}", name).Hint("the wildcards are: %s", words.List(present, 10))
		}
	}
	return nil
}

func (l *loader) checkSelectedValues(ctx context.Context, specs []Spec, targets []*target) error {
	for _, name := range slices.Sorted(maps.Keys(l.selection)) {
		for _, value := range l.selection[name] {
			if slices.ContainsFunc(targets, func(t *target) bool { return t.Wildcards[name] == value }) {
				continue
			}
			err := fmt.Errorf("select: %w with %s=%s", ErrNoState, name, value)
			others := slices.DeleteFunc(l.valuesOf(ctx, specs, name), func(other string) bool { return other == value })
			if len(others) > 0 {
				err = hint.For(err).Hint("the values are: %s", words.List(others, 30))
			}
			return err
		}
	}
	return nil
}

// valuesOf lists what a wildcard could be, as far as the credentials go. It opens no state.
func (l *loader) valuesOf(ctx context.Context, specs []Spec, name string) []string {
	wide := &loader{Options: l.Options, finder: l.finder, selection: maps.Clone(l.selection)}
	delete(wide.selection, name)
	var values []string
	for _, spec := range specs {
		origins, _ := wide.expand(ctx, []Spec{spec})
		for _, o := range origins {
			if o.wildcards[name] != "" {
				values = append(values, o.wildcards[name])
			} else if slices.Contains(pattern.Names(o.workspace), name) && wide.connect(ctx, o) == nil {
				for _, t := range o.targets {
					values = append(values, t.Wildcards[name])
				}
			}
			o.close()
		}
	}
	slices.SortFunc(values, lists.CompareNaturally)
	return slices.Compact(values)
}
