package tfstate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

const (
	// A window starts small, for the sake of small states, and doubles up to
	// a size that still fits the processor's cache.
	firstWindow = 16 << 10
	fullWindow  = 256 << 10
	maxDepth    = 200
)

// A scanner validates JSON through a sliding window.
//
// Its first error sticks and empties the window, so every loop over it ends
// and callers check err once, when they are done.
type scanner struct {
	src   io.Reader // nil once drained
	buf   []byte
	pos   int
	mark  int // the window keeps everything from here on; -1 for nothing
	held  int // likewise, for a whole resource, within which mark comes and goes
	depth int
	err   error

	line, column int // of buf[0], counted from 0
}

func newScanner(src io.Reader) *scanner {
	return &scanner{src: src, buf: make([]byte, 0, firstWindow), mark: -1, held: -1}
}

// rescan returns a scanner over a value that was captured earlier.
func rescan(v Value) *scanner { return &scanner{buf: []byte(v.raw), mark: -1, held: -1} }

// syntaxError is a place where the input stops being JSON.
type syntaxError struct {
	line, column int
	cause        string
	near         []byte // for diagnosis only: it may be secret
}

func (e *syntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.line, e.column, e.cause)
}

const cutOff = "the JSON is truncated" + hint.Next + "fetch or restore a complete copy"

func (s *scanner) fail(cause string) {
	if s.err != nil {
		return
	}
	if s.need(64); s.err != nil {
		return
	}
	if s.pos >= len(s.buf) {
		s.pos, cause = len(s.buf), cutOff
	}
	s.advance(s.buf[:s.pos])
	near := s.buf[s.pos:min(len(s.buf), s.pos+64)]
	s.stop(&syntaxError{s.line + 1, s.column + 1, cause, near})
}

// reject fails on what was just read: it is valid JSON, so what follows tells nothing.
func (s *scanner) reject(cause string) {
	if s.err == nil {
		s.advance(s.buf[:s.pos])
		s.stop(&syntaxError{s.line + 1, s.column + 1, cause, nil})
	}
}

func (s *scanner) stop(err error) {
	s.err, s.src, s.buf, s.pos, s.mark, s.held = err, nil, nil, 0, -1, -1
}

// advance moves the window's position in the file past done.
func (s *scanner) advance(done []byte) {
	// Counting is far quicker than searching backwards through a file of one line.
	if lines := bytes.Count(done, []byte{'\n'}); lines > 0 {
		s.line += lines
		s.column, done = 0, done[bytes.LastIndexByte(done, '\n')+1:]
	}
	s.column += len(done)
}

// fill reads more input and reports whether there was any.
func (s *scanner) fill() bool {
	if s.src == nil {
		return false
	}
	if len(s.buf) == cap(s.buf) {
		s.slide()
	}
	for {
		n, err := s.src.Read(s.buf[len(s.buf):cap(s.buf)])
		s.buf = s.buf[:len(s.buf)+n]
		switch {
		case errors.Is(err, io.EOF):
			s.src = nil
			return n > 0
		case err != nil:
			s.stop(err)
			return false
		case n > 0:
			return true
		}
	}
}

// slide drops what has been consumed, and widens the window if need be.
func (s *scanner) slide() {
	from := s.pos
	for _, kept := range []int{s.mark, s.held} {
		if kept >= 0 {
			from = min(from, kept)
		}
	}
	s.mark, s.held = max(s.mark-from, -1), max(s.held-from, -1)
	s.advance(s.buf[:from])
	kept, room := s.buf[from:], s.buf[:0]
	if cap(s.buf) < fullWindow || len(kept) > cap(s.buf)/2 {
		room = make([]byte, 0, 2*cap(s.buf))
	}
	s.buf = append(room, kept...) //nolint:gocritic // room is the window's new home
	s.pos -= from
}

// need reports whether n more bytes are in the window, reading if it must.
func (s *scanner) need(n int) bool {
	for len(s.buf)-s.pos < n {
		if !s.fill() {
			return false
		}
	}
	return true
}

// peek returns the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	if s.pos < len(s.buf) && s.buf[s.pos] > ' ' {
		return s.buf[s.pos]
	}
	return s.skipSpace()
}

func (s *scanner) skipSpace() byte {
	for {
		if s.pos = pastSpace(s.buf, s.pos); s.pos < len(s.buf) {
			return s.buf[s.pos]
		} else if !s.fill() {
			return 0
		}
	}
}

// Each level of a value that is not plain is tried quickly once more, so this bounds the waste.
const quickDepth = 4

// skip validates one value of any kind.
func (s *scanner) skip() {
	c := s.peek()
	if end := quickValue(s.buf, s.pos, min(quickDepth, maxDepth-s.depth)); end >= 0 {
		s.pos = end
		return
	}
	switch c {
	case '"':
		s.skipString()
	case '{':
		for more := s.open('}'); more; more = s.next('}') {
			s.skipKey()
			s.skip()
		}
	case '[':
		for more := s.open(']'); more; more = s.next(']') {
			s.skip()
		}
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
}

// open enters the object or list at hand and reports whether it has members.
func (s *scanner) open(closer byte) bool {
	if s.depth++; s.depth > maxDepth {
		s.fail(fmt.Sprintf("nested more than %d levels deep", maxDepth))
		return false
	}
	if s.pos++; s.peek() == closer {
		s.pos++
		s.depth--
		return false
	}
	return true
}

// next steps over a comma and reports true, or leaves the object or list.
func (s *scanner) next(closer byte) bool {
	switch s.peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
		s.depth--
	default:
		s.fail("not valid JSON: expected a comma or " + string(closer))
	}
	return false
}

// skipKey validates a member's name and its colon.
func (s *scanner) skipKey() {
	if s.peek() != '"' {
		s.fail("not valid JSON: expected a name in double quotes")
		return
	}
	if s.skipString(); s.peek() != ':' {
		s.fail("not valid JSON: expected a colon")
		return
	}
	s.pos++
}

func (s *scanner) skipString() {
	s.pos++
	for {
		if s.pos = pastPlainText(s.buf, s.pos); s.pos >= len(s.buf) && !s.fill() {
			s.fail(cutOff)
			return
		}
		switch c := s.buf[s.pos]; {
		case c == '"':
			s.pos++
			return
		case c == '\\':
			s.skipEscape()
		case c < ' ':
			s.fail("not valid JSON: a line break or control character inside a string")
		case c >= utf8.RuneSelf:
			s.skipRune()
		default:
			s.pos++
		}
	}
}

// whole reports whether the token at hand has its n bytes, and fails if not.
func (s *scanner) whole(n int) bool {
	if s.need(n) {
		return true
	}
	s.pos = len(s.buf)
	s.fail(cutOff)
	return false
}

func (s *scanner) skipEscape() {
	if !s.whole(2) {
		return
	}
	switch s.buf[s.pos+1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		s.pos += 2
		return
	case 'u':
		if s.whole(6) && len(bytes.TrimLeft(s.buf[s.pos+2:s.pos+6], "0123456789abcdefABCDEF")) == 0 {
			s.pos += 6
			return
		}
	}
	s.fail("not valid JSON: a bad escape inside a string")
}

func (s *scanner) skipRune() {
	s.need(utf8.UTFMax)
	r, size := utf8.DecodeRune(s.buf[s.pos:])
	if r == utf8.RuneError && size <= 1 {
		s.fail("the text is not UTF-8" + hint.Next + "save the file as UTF-8")
		return
	}
	s.pos += size
}

const noValue = "not valid JSON: expected a value"

func (s *scanner) skipWord(word string) {
	if s.need(len(word)) && string(s.buf[s.pos:s.pos+len(word)]) == word {
		s.pos += len(word)
	} else if rest := s.buf[s.pos:]; !bytes.HasPrefix([]byte(word), rest) || s.whole(len(word)) {
		s.fail(noValue)
	}
}

func (s *scanner) skipNumber() {
	s.accept('-', '-')
	valid := s.accept('0', '0') || s.skipDigits()
	if valid && s.accept('.', '.') {
		valid = s.skipDigits()
	}
	if valid && s.accept('e', 'E') {
		s.accept('+', '-')
		valid = s.skipDigits()
	}
	if !valid {
		s.fail(noValue)
	}
}

func (s *scanner) accept(a, b byte) bool {
	if s.need(1) && (s.buf[s.pos] == a || s.buf[s.pos] == b) {
		s.pos++
		return true
	}
	return false
}

func (s *scanner) skipDigits() (found bool) {
	for s.need(1) && s.buf[s.pos]-'0' <= 9 {
		s.pos++
		found = true
	}
	return found
}
