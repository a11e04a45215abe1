// Package decode turns files as people save them (gzipped, with a byte order
// mark, in UTF-16) into plain UTF-8 of a bounded size.
package decode

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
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
			return nil, fmt.Errorf("its gzip data is damaged or cut off: %w", err)
		}
		if in, head, err = peek(gzipErrors{unzipped}); err != nil {
			return nil, err
		}
	}
	bounded := Limit(in, limit)
	var wide encoding.Encoding
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		_, _ = in.Discard(3) // they have been peeked
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		wide = utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case len(head) < 4:
	case bytes.HasPrefix(head, []byte("\xff\xfe")), head[0] != 0 && head[1] == 0 && head[3] == 0:
		wide = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), head[0] == 0 && head[1] != 0 && head[2] == 0:
		wide = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if wide != nil {
		return wide.NewDecoder().Reader(bounded), nil
	}
	return bounded, nil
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

func peek(r io.Reader) (*bufio.Reader, []byte, error) {
	in := bufio.NewReaderSize(r, 16)
	head, err := in.Peek(4)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return in, head, err
}

type gzipErrors struct{ io.Reader }

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("its gzip data is damaged or cut off: %w", err)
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
