package diff

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const hiddenText = "(secret)"

// secrets are what a report must not show besides what its two inventories mark.
// An inventory in a file has no marks, and a value may be marked on one side only.
type secrets struct {
	values *sensitive.Values
	paths  [][]string // of the variables that the present inventory marks
}

// secretsOf takes the present inventory, which may be nil, and all other states that were read.
func secretsOf(now *build.Outcome, stacks ...[]stack.Stack) secrets {
	if now == nil {
		return secrets{values: sensitive.ValuesOf(slices.Concat(stacks...))}
	}
	return secrets{values: sensitive.ValuesOf(slices.Concat(append(stacks, now.Stacks)...)), paths: now.Inventory.SensitivePaths()}
}

// present builds the present inventory only for what it marks. It returns nil if no source is at hand.
func present(ctx context.Context, c *config.Config) (_ *build.Outcome, warnings []string) {
	if len(c.Sources) == 0 && !workdir.HasState(".") {
		return nil, nil
	}
	c = build.AllowingEmpty(c)
	c.Options.IgnoreLocks = true
	built, err := build.ReadAndMap(ctx, c, nil)
	if err != nil {
		return nil, []string{"the sources cannot be read, so a value that only they mark as sensitive is not hidden: " + hint.Cause(err)}
	}
	return built, nil
}

// areIn reports whether a change of the value at path would show a secret.
func (s secrets) areIn(path []string, was, is slot) bool {
	if secret.Touches(s.paths, path) || was.looksSecret(path) || is.looksSecret(path) {
		return true
	}
	name := path[len(path)-1]
	// A value that one side marks is left out on that side.
	if was.isSet != is.isSet && slices.ContainsFunc(path, s.values.HasName) {
		return true
	}
	return s.values.Marks(name, was.value) || s.values.Marks(name, is.value)
}

func (s slot) looksSecret(path []string) bool {
	last := len(path) - 1
	if slices.ContainsFunc(path[:last], secret.Name) {
		return true
	}
	value := s.value
	template, isTemplate := value.(inventory.Template)
	if isTemplate {
		value = string(template)
	}
	return path[last] != "ansible_ssh_private_key_file" && secret.Filter{}.Finds(path[last:last+1:last+1], value)
}

func hide(value json.RawMessage) json.RawMessage {
	if value == nil {
		return nil
	}
	return json.RawMessage(`"` + hiddenText + `"`)
}

// hideGroups hides the names that were made from hidden values, as a tag's group is.
func hideGroups(groups []string, hidden []json.RawMessage) {
	for _, value := range hidden {
		for _, text := range jsonvar.AppendTexts(nil, jsonvar.Parse(string(value))) {
			for i, group := range groups {
				if text != "" && strings.Contains(wordsOf(group), wordsOf(text)) {
					groups[i] = hiddenText
				}
			}
		}
	}
}

// wordsOf spells a text alike, whichever of its characters a group's name has replaced.
func wordsOf(text string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isSeparator), " ") + " "
}
