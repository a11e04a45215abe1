//go:build unix

package cli

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestWhatTheProgramIsAsked(t *testing.T) {
	t.Setenv("TF_WORKSPACE", "the-users")
	for _, c := range []struct{ program, refuses, only, want string }{
		{"terraform", "", "", "[workspace list] unset\n[state pull] app\n"},
		{"terraform", "", "app", "[workspace list] app\n[state pull] app\n"},
		{"terragrunt", "workspace", "", "[run -- workspace list] unset\n[state pull] app\n"},
		{"terragrunt", "run", "", "[workspace list] unset\n[state pull] app\n"},
	} {
		sh := testenv.NewShell(t)
		binary := sh.Write(c.program, "#!/bin/sh\n[ \"$1\" = '"+c.refuses+"' ] && exit 1\necho \"[$*] ${TF_WORKSPACE-unset}\" >>log\necho app")
		b := &Backend{Terraform: Terraform{Binary: binary, Dir: sh.Dir, Limit: 100}, Only: c.only}
		_, err := b.Open(t.Context(), "app")
		testenv.Check(t, err)
		testenv.Equal(t, sh.Read("log"), c.want)
	}
}
