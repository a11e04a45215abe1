package awsapi

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestServiceEndpoint(t *testing.T) {
	for _, name := range []string{"ENDPOINT_URL_DYNAMODB", "DYNAMODB_ENDPOINT", "USE_FIPS_ENDPOINT", "USE_DUALSTACK_ENDPOINT"} {
		t.Setenv("AWS_"+name, "")
	}
	for region, want := range map[string]string{
		"us-east-1": "https://dynamodb.us-east-1.amazonaws.com", "cn-north-1": "https://dynamodb.cn-north-1.amazonaws.com.cn",
	} {
		if service, err := NewService(t.Context(), aws.Config{Region: region}, backend.Args{}, "dynamodb"); err != nil || service.endpoint != want {
			t.Errorf("%s: got %s, %v", region, service.endpoint, err)
		}
	}
}
