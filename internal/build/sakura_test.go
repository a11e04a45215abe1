package build

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// describeState lists a state's hosts. It fails if a secret is among their variables.
func describeState(t *testing.T, path string) string {
	const rules = "plugin: tf-inventory\nsources: [%q]\nrequire_tags: []\nssh_from_state: [login]\naddress: [public, forwarded, private, name]\n" +
		"allow_empty: true\npools: ignore\nattributes: all\noutput_vars: all\n"
	c, err := config.Parse(fmt.Appendf(nil, rules, path), "config.yml", nil, nil)
	testenv.Check(t, err)
	built, err := Inventory(t.Context(), c)
	testenv.Check(t, err)
	testenv.Check(t, built.Refused())
	var saved, text strings.Builder
	testenv.Check(t, built.Inventory.WriteJSON(&saved))
	if strings.Contains(saved.String(), "top-secret") {
		t.Errorf("the inventory of %s has a secret", path)
	}
	connections := connection.ByHost(built.Inventory, inventory.Surroundings{})
	for _, h := range built.Inventory.Hosts {
		c := connections[h.Name]
		fmt.Fprintf(&text, "  %s %s\n", h.Name, strings.Trim(c.User+"@"+c.Address+":"+c.Port, "@:"))
	}
	return text.String()
}

func TestSakuraStates(t *testing.T) {
	t.Chdir(testenv.Root())
	var got strings.Builder
	for _, dir := range []string{"examples/sakura", "testdata/sakura"} {
		testenv.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".tfstate" {
				got.WriteString(path + "\n" + describeState(t, path))
			}
			return err
		}))
	}
	const record = "testdata/sakura/hosts.txt"
	if *example.Update {
		testenv.Check(t, os.WriteFile(record, []byte(got.String()), 0o644))
	}
	want, err := os.ReadFile(record)
	testenv.Check(t, err)
	if diff := cmp.Diff(string(want), got.String()); diff != "" {
		t.Error(diff)
	}
}
