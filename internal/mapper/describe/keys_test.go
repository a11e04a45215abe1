package describe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

func TestAKeyFileIsNamedOnlyIfItIsThere(t *testing.T) {
	for _, exists := range []bool{true, false} {
		d, h := oneMachine("x_vm.a", "a", "10.0.0.1")
		h.Facts.KeyFile = "key.pem"
		addKeyFiles(d, &options.Options{Locate: func(_ *stack.Stack, path string) (string, bool) { return "/infra/" + path, exists }})
		testenv.Equal(t, h.Derived.Text("ansible_ssh_private_key_file") == "/infra/key.pem", fmt.Sprint(exists))
		testenv.Equal(t, strings.Contains(fmt.Sprint(d.Warnings), "/infra/key.pem is not on this disk"), fmt.Sprint(!exists))
	}
}
