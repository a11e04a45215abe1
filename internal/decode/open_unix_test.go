//go:build unix

package decode

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestANamedPipe(t *testing.T) {
	unwritten, written := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	testenv.Check(t, errors.Join(syscall.Mkfifo(unwritten, 0o600), syscall.Mkfifo(written, 0o600)))
	if _, err := OpenWithin(unwritten, time.Millisecond); !errors.Is(err, ErrNoWriter) {
		t.Errorf("without a writer: %v", err)
	}
	go func() { _ = os.WriteFile(written, []byte("text"), 0o600) }()
	text, err := File(written, 100)
	testenv.Check(t, err)
	testenv.Equal(t, string(text), "text")
}
