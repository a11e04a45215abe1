package backend

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestARefusedRequestIsRepeatedWhenTheServerSays(t *testing.T) {
	for header, want := range map[string]string{"X-RateLimit-Reset: 0.01": "3 <nil>", "Retry-After: 0": "3 <nil>", "Retry-After: 3000": "1 the server returned 429", "Other: 1": "1 the server returned 429"} {
		var requests atomic.Int32
		server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) < 3 {
				name, value, _ := strings.Cut(header, ": ")
				w.Header().Set(name, value)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fmt.Fprint(w, "{}")
		})
		client, _ := NewClient(TLS{})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		_, err := Decode[any](Get(ctx, client, server, nil))
		cancel()
		testenv.Has(t, fmt.Sprint(requests.Load(), " ", err), want)
	}
}

func TestArgs(t *testing.T) {
	t.Setenv("FALLBACK", "variable")
	args := Args{Values: map[string]any{"n": 2.0, "blank": "", "block": []any{map[string]any{"on": true}}, "off": false}}
	testenv.Equal(t, args.String("n"), "2")
	testenv.Equal(t, args.String("blank", "FALLBACK"), "variable")
	testenv.Equal(t, args.Block("block").Bool("on"), "true")
	testenv.Equal(t, []error{args.Only("n block"), args.Only("n")}, "[<nil> the argument block is not read natively]")
}
