//go:build unix

package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAFileAppearsWholeOrNotAtAll(t *testing.T) {
	testenv.InTree(t, map[string]string{"mine": "mine"})
	testenv.Check(t, os.Symlink("nowhere", "link"))
	testenv.Has(t, Create(t.Context(), "mine", nil, 0o600), "mine: file already exists")
	testenv.Has(t, Create(t.Context(), "link", nil, 0o600), "link: file already exists")
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	testenv.Has(t, Create(interrupted, "new", nil, 0o600), "canceled")
	testenv.Has(t, Replace(interrupted, "mine", nil, 0o600), "canceled")
	entries, _ := os.ReadDir(".")
	text, _ := os.ReadFile("mine")
	testenv.Equal(t, len(entries), "2")
	testenv.Equal(t, string(text), "mine")

	testenv.Check(t, Create(t.Context(), "a/b/new", []byte("first"), 0o700))
	testenv.Check(t, Replace(t.Context(), "a/b/new", []byte("second"), 0o600))
	text, _ = os.ReadFile("a/b/new")
	testenv.Equal(t, string(text), "second")
}

func TestPaths(t *testing.T) {
	testenv.InTree(t, map[string]string{"dir/file": ""})
	testenv.Check(t, errors.Join(os.Symlink("dir/file", "link"), os.Symlink("loop", "loop")))
	testenv.Equal(t, Same("link", "dir/file"), "true")
	testenv.Equal(t, Same("link", "dir"), "false")
	testenv.Equal(t, Exists("loop"), "false")
	testenv.Equal(t, IsTaken("loop"), "true")
	testenv.Equal(t, IsRegular("link"), "true")
	testenv.Equal(t, IsRegular("dir"), "false")
	target, err := FollowLinks("link")
	testenv.Check(t, err)
	testenv.Equal(t, target, "dir/file")
	testenv.Has(t, fmt.Sprint(FollowLinks("loop")), "symbolic link loop")
	testenv.Equal(t, Resolve("d", "a"), "d/a")
	testenv.Equal(t, Resolve("d", "/a"), "/a")
	testenv.Equal(t, Resolve("d", "~/a") == os.Getenv("HOME")+"/a", "true")
}
