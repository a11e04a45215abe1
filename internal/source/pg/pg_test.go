package pg

import (
	"errors"
	"testing"

	"github.com/lib/pq"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// The tests in e2e read from a real server.

func TestNoPasswordIsShown(t *testing.T) {
	b, err := New(t.Context(), backend.Args{Values: map[string]any{"conn_str": "postgres://u:SECRET@127.0.0.1:1/d", "schema_name": "s"}})
	testenv.Check(t, err)
	testenv.Equal(t, b.Location("dev"), "postgres://127.0.0.1:1/d/s.states/dev")
	_, err = New(t.Context(), backend.Args{Values: map[string]any{"conn_str": "postgres://u:SECRET%@h"}})
	testenv.Equal(t, err, "conn_str, or a PG variable, is not valid")
}

func TestClassify(t *testing.T) {
	testenv.Equal(t, classify(&pq.Error{Code: "42P01"}), "there is no state")
	testenv.Equal(t, errors.As(classify(&pq.Error{Code: "57P03"}), new(*backend.TransientError)), "true")
}
