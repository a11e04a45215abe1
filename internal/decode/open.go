package decode

import (
	"context"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// ErrNoWriter is the error of a named pipe that nothing opened for writing in time.
var ErrNoWriter = hint.Errorf("it is a named pipe, and nothing writes to it").Hint("start its writer first")

// Open is os.Open, but waits for a named pipe's writer only until ctx ends.
func Open(ctx context.Context, path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return os.Open(path)
	}
	type result struct {
		file *os.File
		err  error
	}
	opened := make(chan result)
	go func() {
		file, err := os.Open(path)
		select {
		case opened <- result{file, err}:
		case <-ctx.Done():
			file.Close()
		}
	}()
	select {
	case r := <-opened:
		return r.file, r.err
	case <-ctx.Done():
		return nil, ErrNoWriter
	}
}

// OpenWithin is Open with a time limit, unless that is not positive.
func OpenWithin(path string, limit time.Duration) (*os.File, error) {
	if limit <= 0 {
		return os.Open(path)
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return Open(ctx, path)
}

// File returns the text of a file of at most limit bytes. It waits only a moment for a named pipe's writer.
func File(path string, limit int64) ([]byte, error) {
	f, err := OpenWithin(path, 2*time.Second)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return All(f, limit)
}

// All is File for one that is open.
func All(f *os.File, limit int64) ([]byte, error) {
	text, err := Whole(f, limit)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}

// Whole is Reader for a file, and refuses at once one whose size shows that it is too large.
func Whole(f *os.File, limit int64) (io.Reader, error) {
	info, err := f.Stat()
	if err == nil && info.Mode().IsRegular() {
		if err := CheckSize(io.NewSectionReader(f, 0, info.Size()), limit); err != nil {
			return nil, err
		}
	}
	return Reader(f, limit)
}
