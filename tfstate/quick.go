package tfstate

import (
	"encoding/binary"
	"math/bits"
)

// The quick functions pass over plain, valid JSON that lies wholly in the
// window, which is nearly all of it. They return the offset after it, or -1 to
// leave anything else to the scanner, which alone reads on and reports errors.

// Words of eight equal bytes, to test eight bytes of input at a time.
const (
	ones        = 0x0101010101010101
	highs       = 0x80 * ones
	spaces      = ' ' * ones
	quotes      = '"' * ones
	backslashes = '\\' * ones
)

// pastSpace returns the offset of the next byte that is not white space, or len(buf).
func pastSpace(buf []byte, i int) int {
	for i < len(buf) {
		if c := buf[i]; c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
			break
		}
		// Indentation is a third of a state file.
		for i++; i+8 <= len(buf); i += 8 {
			if other := binary.LittleEndian.Uint64(buf[i:]) ^ spaces; other != 0 {
				i += bits.TrailingZeros64(other) / 8
				break
			}
		}
	}
	return i
}

// pastPlainText returns the offset of the next quote, backslash, control
// character or non-ASCII byte. It may stop short of one near the end of buf.
func pastPlainText(buf []byte, i int) int {
	for ; i+8 <= len(buf); i += 8 {
		w := binary.LittleEndian.Uint64(buf[i:])
		if special := (((w ^ quotes) - ones) | ((w ^ backslashes) - ones) | (w - spaces) | w) & highs; special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	return i
}

// quickKey passes over a name without escapes and the colon right after it.
func quickKey(buf []byte, i int) int {
	if i < len(buf) && buf[i] == '"' {
		if i = pastPlainText(buf, i+1); i+1 < len(buf) && buf[i] == '"' && buf[i+1] == ':' {
			return i + 2
		}
	}
	return -1
}

// quickValue passes over a value that nests at most depth levels.
func quickValue(buf []byte, i, depth int) int {
	if i+8 > len(buf) {
		return -1
	}
	switch c := buf[i]; c {
	case '"':
		if i = pastPlainText(buf, i+1); i < len(buf) && buf[i] == '"' {
			return i + 1
		}
	case '{', '[':
		if depth > 0 {
			return quickMembers(buf, i+1, depth-1, c+2) // its closer, in ASCII
		}
	case 't', 'n':
		if word := string(buf[i : i+4]); word == "true" || word == "null" {
			return i + 4
		}
	case 'f':
		if string(buf[i:i+5]) == "false" {
			return i + 5
		}
	default:
		start := i
		for i < len(buf) && buf[i]-'0' <= 9 {
			i++
		}
		if i > start && i < len(buf) && (c != '0' || i == start+1) && buf[i] != '.' && buf[i]|0x20 != 'e' {
			return i
		}
	}
	return -1
}

func quickMembers(buf []byte, i, depth int, closer byte) int {
	for first := true; i < len(buf); first = false {
		if buf[i] <= ' ' {
			i = pastSpace(buf, i)
		}
		if first && i < len(buf) && buf[i] == closer {
			return i + 1
		}
		if closer == '}' {
			if i = quickKey(buf, i); i < 0 {
				return -1
			}
			if i < len(buf) && buf[i] == ' ' {
				i++
			}
		}
		if i = quickValue(buf, i, depth); i < 0 || i == len(buf) {
			return -1
		}
		if buf[i] != ',' {
			if i = pastSpace(buf, i); i < len(buf) && buf[i] == closer {
				return i + 1
			}
			return -1
		}
		i++
	}
	return -1
}
