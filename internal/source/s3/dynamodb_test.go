package s3

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestLockTableEndpoint(t *testing.T) {
	for _, name := range []string{"ENDPOINT_URL_DYNAMODB", "DYNAMODB_ENDPOINT", "USE_FIPS_ENDPOINT", "USE_DUALSTACK_ENDPOINT"} {
		t.Setenv("AWS_"+name, "")
	}
	for region, want := range map[string]string{
		"us-east-1": "https://dynamodb.us-east-1.amazonaws.com", "cn-north-1": "https://dynamodb.cn-north-1.amazonaws.com.cn",
	} {
		if table, err := newLockTable(t.Context(), aws.Config{Region: region}, backend.Args{}); err != nil || table.endpoint != want {
			t.Errorf("%s: got %s, %v", region, table.endpoint, err)
		}
	}
}

func TestLockTableFaults(t *testing.T) {
	for fault, readsOn := range map[string]bool{"AccessDeniedException": true, "ResourceNotFoundException": false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, fmt.Sprintf(`{"__type": "com.amazon#%s"}`, fault), http.StatusBadRequest)
		}))
		table := lockTable{endpoint: server.URL, config: aws.Config{HTTPClient: server.Client(), Credentials: credentials.NewStaticCredentialsProvider("a", "b", "")}}
		if lock, err := table.holder(t.Context(), "id"); lock != nil || (err == nil) != readsOn {
			t.Errorf("%s: got %v, %v", fault, lock, err)
		}
		server.Close()
	}
}
