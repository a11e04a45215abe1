package local

import (
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// Within this time of a write, a file's time stamp may not show the next one.
const recent = 100 * time.Millisecond

var errChanged = &backend.TransientError{
	Err:      hint.Errorf("the file keeps changing while it is read").Hint("try again when its writer is done"),
	Patience: time.Second,
}

// A watched file notices that it is rewritten in place, as Terraform does it.
// Half of one state and half of another can be valid JSON.
type watched struct {
	file   *os.File
	before fs.FileInfo
	sum    *maphash.Hash // of what was read, if the file was written recently
	read   int64
}

func watch(f *os.File, info fs.FileInfo) *watched {
	awaitWrite(f)
	w := &watched{file: f, before: info}
	if time.Since(info.ModTime()).Abs() < recent {
		w.sum = new(maphash.Hash)
	}
	return w
}

func (w *watched) Read(p []byte) (int, error) {
	n, err := w.file.Read(p)
	if w.read += int64(n); w.sum != nil {
		_, _ = w.sum.Write(p[:n]) // never fails
	}
	return n, err
}

// Whole gives a second reader of the file.
func (w *watched) Whole() *io.SectionReader { return io.NewSectionReader(w.file, 0, w.before.Size()) }

func (w *watched) Close() error {
	defer w.file.Close()
	if w.sum != nil {
		// Let a write that was under way go on, and see whether it did.
		time.Sleep(min(10*time.Millisecond, time.Until(w.before.ModTime().Add(10*time.Millisecond))))
		awaitWrite(w.file)
		var again maphash.Hash
		again.SetSeed(w.sum.Seed())
		if _, err := io.Copy(&again, io.NewSectionReader(w.file, 0, w.read)); err != nil || again.Sum64() != w.sum.Sum64() {
			return errChanged
		}
	}
	if after, err := w.file.Stat(); err != nil || after.Size() != w.before.Size() || !after.ModTime().Equal(w.before.ModTime()) {
		return errChanged
	}
	return nil
}
