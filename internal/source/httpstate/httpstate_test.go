package httpstate

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestItSignsInAndShowsNoCredential(t *testing.T) {
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprint(w, []string{user, password, r.Header.Get("X-Team")})
	})
	b, err := New(t.Context(), backend.Args{Values: map[string]any{"address": server + "/s?sig=SECRET", "username": "u", "password": "p", "headers": map[string]any{"X-Team": "a"}}})
	testenv.Check(t, err)
	body, err := b.Open(t.Context(), backend.Default)
	testenv.Check(t, err)
	text, _ := io.ReadAll(body)
	_, err = b.Open(t.Context(), "other")
	testenv.Equal(t, string(text), "[u p a]")
	testenv.Equal(t, err, "there is no state")
	testenv.Equal(t, strings.Contains(b.Location(""), "SECRET"), "false")
}
