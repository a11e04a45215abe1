package tfstate

import "io"

// Scan runs the scanner alone, so that r's reads are the window's edges.
func Scan(r io.Reader) bool {
	s := &scanner{src: r, buf: make([]byte, 0, 16), mark: -1}
	s.skip()
	s.peek()
	return s.err == nil && s.pos == len(s.buf)
}
