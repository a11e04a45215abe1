package local

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestOpenWaitsForAWriteUnderWay(t *testing.T) {
	const size = 64 << 20 // so that the write takes a while
	path := filepath.Join(t.TempDir(), "terraform.tfstate")
	testenv.Check(t, os.WriteFile(path, bytes.Repeat([]byte("a"), size), 0o600))
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	testenv.Check(t, err)
	defer f.Close()
	at := func(offset int64) byte {
		var b [1]byte
		_, err := f.ReadAt(b[:], offset)
		testenv.Check(t, err)
		return b[0]
	}

	written := make(chan error, 1)
	go func() {
		_, err := f.WriteAt(bytes.Repeat([]byte("b"), size), 0)
		written <- err
	}()
	for at(0) != 'b' && len(written) == 0 {
		runtime.Gosched()
	}
	body, err := File(path).Open(t.Context(), "")
	testenv.Check(t, err)
	defer body.Close()
	if at(size-1) != 'b' {
		t.Error("the file was opened half rewritten")
	}
	testenv.Check(t, <-written)
}
