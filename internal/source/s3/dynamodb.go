package s3

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/tf-inventory/tf-inventory/internal/source/awsapi"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// A lockTable makes DynamoDB's one call that is needed.
type lockTable struct {
	service *awsapi.Service
	name    string
}

func newLockTable(ctx context.Context, config aws.Config, args backend.Args) (*lockTable, error) {
	service, err := awsapi.NewService(ctx, config, args, "dynamodb")
	return &lockTable{service: service, name: args.String("dynamodb_table")}, err
}

func (t *lockTable) holder(ctx context.Context, id string) (*backend.Lock, error) {
	message, _ := json.Marshal(map[string]any{ // cannot fail
		"TableName": t.name, "ConsistentRead": true, "Key": map[string]any{"LockID": map[string]string{"S": id}},
	})
	header := http.Header{"Content-Type": {"application/x-amz-json-1.0"}, "X-Amz-Target": {"DynamoDB_20120810.GetItem"}}
	response, err := t.service.Post(ctx, header, message) //nolint:bodyclose // Decode closes it
	if err != nil {
		return nil, err
	}
	answer, err := backend.Decode[struct {
		Item  map[string]struct{ S string }
		Fault string `json:"__type"`
	}](backend.Body(response.Body), nil)
	switch fault := answer.Fault[strings.LastIndexByte(answer.Fault, '#')+1:]; {
	case response.StatusCode == http.StatusOK && len(answer.Item) > 0:
		return backend.ParseLock([]byte(answer.Item["Info"].S)), nil
	case response.StatusCode == http.StatusOK:
		return nil, err
	case fault == "AccessDeniedException":
		return nil, nil
	case fault == "ThrottlingException" || fault == "ProvisionedThroughputExceededException":
		return nil, backend.Status(http.StatusTooManyRequests)
	default:
		return nil, backend.Hidden(fmt.Errorf("the DynamoDB table %s: %.60s: %w", t.name, cmp.Or(fault, "failed"), backend.Status(response.StatusCode)))
	}
}
