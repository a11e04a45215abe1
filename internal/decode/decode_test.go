package decode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestFile(t *testing.T) {
	for content, want := range map[string]string{
		"{}":                                    "{}<nil>",
		"\xef\xbb\xbf{}":                        "{}<nil>",
		"\xff\xfe{\x00}\x00":                    "{}<nil>",
		"\xfe\xff\x00{\x00}":                    "{}<nil>",
		testenv.Gzip("\xef\xbb\xbf{}"):          "{}<nil>",
		testenv.Gzip("{}")[:15]:                 "damaged or truncated",
		strings.Repeat("x", 101):                "larger than the limit of 100 bytes",
		testenv.Gzip(strings.Repeat("x", 9999)): "larger than the limit of 100 bytes",
	} {
		testenv.InTree(t, map[string]string{"f": content})
		text, err := File("f", 100)
		testenv.Has(t, fmt.Sprint(string(text), err), want)
	}
}
