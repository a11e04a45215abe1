package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestGeneratedProjectsRepeat(t *testing.T) {
	config := func(seed uint64) string {
		dir := t.TempDir()
		testenv.Check(t, writeProject(dir, seed))
		state, err := os.ReadFile(filepath.Join(dir, "s0.tfstate"))
		testenv.Check(t, err)
		_, err = tfstate.Read(bytes.NewReader(state), nil)
		testenv.Check(t, err)
		return string(state)
	}
	first, again := config(1), config(1)
	testenv.Equal(t, []bool{first == again, first == config(2)}, "[true false]")
}

func TestFirstDifference(t *testing.T) {
	same := strings.Repeat("x", 100)
	was, is := firstDifference(same+"a", same)
	testenv.Equal(t, was+" "+is, same[:60]+"a "+same[:60])
}
