package plugin

import (
	"fmt"
	"os"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	testenv.Check(t, err)
	return string(text)
}

func TestInstallReplacesOnlyItsOwn(t *testing.T) {
	testenv.InTree(t, map[string]string{"a/" + shortName: signature + " old", "a/" + home + "/notes": "mine", "b/" + shortName: "mine",
		"c/" + home + "/" + plugin: "mine", "d/" + home + "/README.md": "mine"})
	testenv.Check(t, install(t, "a"))
	testenv.Has(t, read(t, "a/"+shortName), fmt.Sprintf("\nPROTOCOL = %d\n", Protocol))
	testenv.Has(t, read(t, "a/"+home+"/plugins/lookup/value.py"), "class LookupModule")
	testenv.Equal(t, read(t, "a/"+home+"/notes"), "mine")
	testenv.Check(t, install(t, "a"))

	testenv.Has(t, install(t, "b"), "was not installed by tf-inventory")
	testenv.Equal(t, read(t, "b/"+shortName), "mine")
	testenv.Has(t, install(t, "c"), "state.py was not installed by tf-inventory")
	testenv.Has(t, install(t, "d"), "README.md was not installed by tf-inventory")
}

func install(t *testing.T, dir string) error {
	_, err := Install(t.Context(), dir)
	return err
}

func TestAnotherProtocolIsRefused(t *testing.T) {
	testenv.Has(t, []error{CheckProtocol(Protocol - 1), CheckProtocol(Protocol + 1)}, "install-plugin this binary is too old")
}
