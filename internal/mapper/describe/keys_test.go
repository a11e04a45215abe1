package describe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAKeyFileIsNamedOnlyIfItIsThere(t *testing.T) {
	for _, exists := range []bool{true, false} {
		d, h := oneMachine("x_vm.a", "a", "10.0.0.1")
		h.Facts.KeyFile = "key.pem"
		h.Origin.Source.Locate = func(path string) (string, bool) { return "/infra/" + path, exists }
		addKeyFiles(d)
		testenv.Equal(t, h.Derived.Text("ansible_ssh_private_key_file") == "/infra/key.pem", fmt.Sprint(exists))
		testenv.Equal(t, strings.Contains(fmt.Sprint(d.Warnings), "/infra/key.pem is not on this disk"), fmt.Sprint(!exists))
	}
}
