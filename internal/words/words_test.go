package words

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestWords(t *testing.T) {
	testenv.Equal(t, Count(0, "host"), "0 hosts")
	testenv.Equal(t, Count(1, "host"), "1 host")
	testenv.Equal(t, List([]string{"a", "b"}, 2), "a, b")
	testenv.Equal(t, List([]string{"a", "b", "c"}, 2), "a, b and 1 more")
	testenv.Equal(t, Line("é\x1b[0m\n"), `é\x1b[0m\n`)
	testenv.Equal(t, Lines("a\tb\nc"), "a\\tb\nc")
	testenv.Equal(t, Nearest("ADDRSS", []string{"arn", "address", "access"}), "address")
	testenv.Equal(t, Of("-web_01.ウェブ"), "web 01 ウェブ")
	testenv.Equal(t, Paint(true, Red, "a")+Paint(false, Red, "b"), "\x1b[31ma\x1b[0mb")
}

func TestColumnsCountDisplayWidth(t *testing.T) {
	lines := Columns([][]string{{"ウェブ", "a"}, {"e\u0301", "b"}, {"a long last cell"}})
	testenv.Equal(t, strings.Join(lines, "\n"), "ウェブ  a\ne\u0301       b\na long last cell")
}
