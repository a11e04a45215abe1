//go:build unix

package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAShellSeesNothingOfTheDevelopers(t *testing.T) {
	t.Setenv("AWS_PROFILE", "real")
	sh := NewShell(t)
	sh.Write("script", "#!/bin/sh\necho \"[$AWS_PROFILE] $AWS_EC2_METADATA_DISABLED $HOME\"; exit 3")
	Equal(t, sh.Try("./script"), "{[] true "+sh.Home+"\n  3}")
	_, err := os.Stat(filepath.Join(Root(), "go.mod"))
	Check(t, err)
}
