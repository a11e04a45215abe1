package collection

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
	testenv.InTree(t, map[string]string{"a/" + shortName: signature + " old", "a/" + home + "/notes": "mine", "b/" + shortName: "mine"})
	testenv.Check(t, Install("a"))
	testenv.Has(t, read(t, "a/"+shortName), fmt.Sprintf("\nPROTOCOL = %d\n", Protocol))
	testenv.Has(t, read(t, "a/"+home+"/plugins/lookup/value.py"), "class LookupModule")
	testenv.Equal(t, read(t, "a/"+home+"/notes"), "mine")
	testenv.Check(t, Install("a"))

	testenv.Has(t, Install("b"), "is not tf-inventory's own")
	testenv.Equal(t, read(t, "b/"+shortName), "mine")
}
