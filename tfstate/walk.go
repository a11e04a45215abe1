package tfstate

import (
	"bytes"
	"iter"
	"strings"
)

// members yields the names in the object at hand; null has none. The loop's
// body must consume the member's value, and may use the name only until then.
func (s *scanner) members(what string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.enter('{', '}', what); more; more = s.next('}') {
			if !yield(s.key()) {
				return
			}
		}
	}
}

// elements calls each to consume every element of the list at hand.
func (s *scanner) elements(what string, each func()) {
	for more := s.enter('[', ']', what); more; more = s.next(']') {
		each()
	}
}

func (s *scanner) enter(opener, closer byte, what string) bool {
	switch s.peek() {
	case opener:
		return s.open(closer)
	case 'n':
		s.skip()
	default:
		s.fail(what + " is not laid out as Terraform writes it")
	}
	return false
}

func (s *scanner) key() []byte {
	start := pastSpace(s.buf, s.pos)
	if end := quickKey(s.buf, start); end >= 0 {
		if s.pos = end; end < len(s.buf) && s.buf[end] == ' ' {
			s.pos++
		}
		return s.buf[start+1 : end-2]
	}
	s.peek()
	s.mark = s.pos
	if s.skipKey(); s.err != nil {
		return nil
	}
	quoted := s.buf[s.mark : s.pos-1]
	s.mark = -1
	for quoted[len(quoted)-1] != '"' {
		quoted = quoted[:len(quoted)-1]
	}
	if bytes.IndexByte(quoted, '\\') >= 0 {
		return []byte(Value{string(quoted)}.Text())
	}
	return quoted[1 : len(quoted)-1]
}

// raw validates a value and returns its bytes, which last until the next call.
func (s *scanner) raw() []byte {
	s.peek()
	s.mark = s.pos
	if s.skip(); s.err != nil {
		return nil
	}
	raw := s.buf[s.mark:s.pos]
	s.mark = -1
	return raw
}

// A store holds kept values in a few large strings, so that a value costs no
// allocation of its own.
type store struct{ block strings.Builder }

const maxBlock = 64 << 10

// take consumes a value and keeps it, without its indentation.
func (st *store) take(s *scanner) Value {
	raw := s.raw()
	if st.block.Cap()-st.block.Len() < len(raw) {
		size := max(len(raw), min(2*st.block.Cap(), maxBlock), 1<<10)
		st.block.Reset()
		st.block.Grow(size)
	}
	start := st.block.Len()
	// A JSON string holds no line break, so white space after one is padding.
	for len(raw) > 2 && (raw[0] == '{' || raw[0] == '[' || st.block.Len() > start) {
		end := bytes.IndexByte(raw, '\n')
		if end < 0 {
			break
		}
		st.block.Write(raw[:end])
		raw = raw[pastSpace(raw, end):]
	}
	st.block.Write(raw)
	return Value{st.block.String()[start:]}
}
