// Package decode turns files as people save them (gzipped, or in UTF-8 or UTF-16
// with a byte order mark) into plain UTF-8 of a bounded size.
package decode

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TooLargeError says that the input passed its limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d bytes", e.Limit)
}

// Reader returns the text of r. Reading fails once more than limit bytes have
// come out of decompression.
func Reader(r io.Reader, limit int64) (io.Reader, error) {
	in, head, err := peek(r)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("its gzip data is damaged or truncated: %w", err)
		}
		in = gzipErrors{unzipped}
	}
	return transform.NewReader(Limit(in, limit), unicode.BOMOverride(transform.Nop)), nil
}

// CheckSize refuses a file that would pass the limit, before any of it is held in memory.
func CheckSize(file *io.SectionReader, limit int64) error {
	const bestRatio = 1032 // of gzip
	var magic [2]byte
	if _, _ = file.ReadAt(magic[:], 0); magic != [2]byte{0x1f, 0x8b} {
		if file.Size() > limit {
			return &TooLargeError{limit}
		}
		return nil
	}
	if file.Size() < limit/bestRatio {
		return nil
	}
	text, err := Reader(file, limit)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	return err
}

func peek(r io.Reader) (io.Reader, []byte, error) {
	in := bufio.NewReaderSize(r, 32<<10) // transform reads only 4 KiB at a time
	head, err := in.Peek(2)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return in, head, err
}

type gzipErrors struct{ io.Reader }

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("its gzip data is damaged or truncated: %w", err)
	}
	return n, err
}

// Limit returns a reader that fails with a *TooLargeError after limit bytes.
func Limit(r io.Reader, limit int64) io.Reader { return &limited{r: r, limit: limit} }

type limited struct {
	r           io.Reader
	read, limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.read += int64(n); l.read > l.limit {
		return 0, &TooLargeError{l.limit}
	}
	return n, err
}
