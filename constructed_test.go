package tfinventory_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/dev/answers"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// withRules maps the two hosts of the recorded answers, as machines.
func withRules(t *testing.T, rules string) (*mapping.Result, error) {
	var document struct {
		All struct{ Hosts map[string]json.RawMessage }
	}
	testenv.Check(t, json.Unmarshal([]byte(answers.Read(t, "hosts.json")), &document))
	state := fmt.Sprintf(`{"version": 4, "resources": [{"type": "box", "name": "n", "instances": [
		{"index_key": 0, "attributes": {"label": "h1", %s}, {"index_key": 1, "attributes": {"label": "h2", %s}]}]}`,
		document.All.Hosts["h1"][1:], document.All.Hosts["h2"][1:])

	path := filepath.Join(t.TempDir(), "ours.yml")
	testenv.Check(t, os.WriteFile(path, []byte("plugin: tf-inventory\nsources: '-'\nauto_groups: none\nresource_types: {box: {name: label}}\n"+rules), 0o600))
	config, err := tfinventory.LoadConfig(path)
	testenv.Check(t, err)
	config.Stdin = strings.NewReader(state)
	result, err := config.Build(t.Context())
	// Where Ansible silently skips a rule, we may refuse. The inventory must be Ansible's all the same.
	if refused, isRefused := errors.AsType[*mapping.RefusedError](err); isRefused && !errors.Is(err, expr.ErrUnsupported) {
		return refused.Result, nil
	}
	return result, err
}

func TestRulesGiveAnsiblesAnswers(t *testing.T) {
	recorded := strings.Split(answers.Read(t, "answers.txt"), "\n")
	expressions := answers.Expressions(t)
	var refused []string
	for i, e := range expressions {
		result, err := withRules(t, fmt.Sprintf("compose:\n  v: %q\n", e))
		if err != nil {
			refused = append(refused, e)
			testenv.Has(t, err, "ours.yml:6: compose.v")
			continue
		}
		testenv.Equal(t, answers.Value(e, result.Inventory, "v"), recorded[i])
	}
	// An error is never wrong, so the list is pinned: the subset must not shrink.
	testenv.Equal(t, strings.Join(refused, "; "), `'{}-x'.format(name); name | nosuchfilter; cpu +; cpu cpu; name | regex_search('(?<=-)\d+')`)

	var groups []string
	for _, more := range answers.Variations {
		result, err := withRules(t, answers.Read(t, "groups.yml")+more)
		testenv.Check(t, err)
		groups = append(groups, answers.Groups(more, result.Inventory)...)
	}
	testenv.Equal(t, strings.Join(groups, "\n")+"\n", strings.Join(recorded[len(expressions):], "\n"))
}
