package consul

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestTheClientsVariables(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL) }))
	defer server.Close()
	testenv.InTree(t, map[string]string{"ca/sub/one.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))})
	for variables, want := range map[string]string{
		"":                                       "certificate",
		"CONSUL_CAPATH=ca CONSUL_PARTITION=team": "/v1/kv/app?raw&partition=team",
		"CONSUL_HTTP_SSL_VERIFY=false":           "/v1/kv/app?raw",
		"CONSUL_CAPATH=ca CONSUL_TLS_SERVER_NAME=other.test": "not other.test",
	} {
		t.Run(variables, func(t *testing.T) {
			for variable := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			b, err := New(t.Context(), backend.Args{Values: map[string]any{"address": server.URL, "path": "app"}})
			testenv.Check(t, err)
			text, err := b.(*store).value(t.Context(), "app")
			testenv.Has(t, fmt.Sprint(string(text), err), want)
		})
	}
}
