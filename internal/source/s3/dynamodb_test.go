package s3

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestLockTableErrors(t *testing.T) {
	for code, isDenied := range map[string]bool{"AccessDeniedException": true, "ResourceNotFoundException": false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, fmt.Sprintf(`{"__type": "com.amazon#%s"}`, code), http.StatusBadRequest)
		}))
		config := aws.Config{BaseEndpoint: &server.URL, HTTPClient: server.Client(), Credentials: credentials.NewStaticCredentialsProvider("a", "b", "")}
		table, err := newLockTable(t.Context(), config, backend.Args{})
		testenv.Check(t, err)
		if lock, err := table.holder(t.Context(), "id"); lock != nil || err == nil || backend.IsDenied(err) != isDenied {
			t.Errorf("%s: got %v, %v", code, lock, err)
		}
		server.Close()
	}
}
