//go:build linux

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/dev/answers"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var update = flag.Bool("update", false, "record Ansible's answers anew")

// resolved is an inventory as Ansible sees it: each host's variables and groups.
type resolved map[string]struct {
	Vars   map[string]any
	Groups []string
}

func resolve(t *testing.T, text string) resolved {
	t.Helper()
	inv, err := inventory.ParseJSON([]byte(text))
	testenv.Check(t, err)
	view, all := inventory.NewView(inv, inventory.Surroundings{}), resolved{}
	for _, h := range inv.Hosts {
		host := all[h.Name]
		decoder := json.NewDecoder(strings.NewReader(string(jsonvar.Append(nil, view.Vars(h)))))
		decoder.UseNumber() // 1 and 1.0 differ
		testenv.Check(t, decoder.Decode(&host.Vars))
		for _, g := range view.Groups(h.Name) {
			host.Groups = append(host.Groups, g.Name)
		}
		all[h.Name] = host
	}
	return all
}

// The root package holds our own results to this file, without Ansible.
func TestRecordedAnswersAreAnsibles(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "cloud/ansible-inventory").With("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true")
	sh.Copy("testdata/constructed", ".")
	ask := func(rules string) *inventory.Inventory {
		sh.Write("rules.yml", "plugin: ansible.builtin.constructed\n"+rules)
		inv, err := inventory.ParseJSON([]byte(sh.Run("ansible-inventory -i hosts.json -i rules.yml --list")))
		testenv.Check(t, err)
		return inv
	}
	expressions := answers.Expressions(t)
	rules := "compose:\n"
	for i, e := range expressions {
		rules += fmt.Sprintf("  v%d: %q\n", i, e)
	}
	composed := ask(rules)
	var lines []string
	for i, e := range expressions {
		lines = append(lines, answers.Value(e, composed, fmt.Sprint("v", i)))
	}
	for _, more := range answers.Variations {
		lines = append(lines, answers.Groups(more, ask(sh.Read("groups.yml")+more))...)
	}
	text := strings.Join(lines, "\n") + "\n"
	if *update {
		testenv.Check(t, os.WriteFile(answers.Path("answers.txt"), []byte(text), 0o644))
	} else if diff := cmp.Diff(sh.Read("answers.txt"), text); diff != "" {
		t.Errorf("this Ansible answers otherwise than the record; go test ./e2e -run Recorded -update rewrites it:\n%s", diff)
	}
}
