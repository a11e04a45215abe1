package s3

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// A lockTable makes DynamoDB's one call that is needed, signed by the SDK. The
// SDK's own client for it would add a seventh to the start of every run.
type lockTable struct {
	config         aws.Config
	name, endpoint string
}

func newLockTable(ctx context.Context, config aws.Config, args backend.Args) (*lockTable, error) {
	t := &lockTable{config: config, name: args.String("dynamodb_table")}
	if custom := cmp.Or(endpoint(args, "dynamodb", "dynamodb_endpoint"), config.BaseEndpoint); custom != nil {
		t.endpoint = *custom
		return t, nil
	}
	// In every partition, its host is that of STS but for the first word.
	sibling, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, sts.EndpointParameters{
		Region:       &config.Region,
		UseFIPS:      aws.Bool(args.Bool("use_fips_endpoint", "AWS_USE_FIPS_ENDPOINT")),
		UseDualStack: aws.Bool(args.Bool("use_dualstack_endpoint", "AWS_USE_DUALSTACK_ENDPOINT")),
	})
	t.endpoint = strings.Replace(sibling.URI.String(), "//sts", "//dynamodb", 1)
	return t, err
}

func (t *lockTable) holder(ctx context.Context, id string) (*backend.Lock, error) {
	message, _ := json.Marshal(map[string]any{ // cannot fail
		"TableName": t.name, "ConsistentRead": true, "Key": map[string]any{"LockID": map[string]string{"S": id}},
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.endpoint, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810.GetItem")
	login, err := t.config.Credentials.Retrieve(ctx)
	sum := sha256.Sum256(message)
	if err = cmp.Or(err, v4.NewSigner().SignHTTP(ctx, login, request, hex.EncodeToString(sum[:]), "dynamodb", t.config.Region, time.Now())); err != nil {
		return nil, err
	}
	response, err := t.config.HTTPClient.Do(request) //nolint:bodyclose // Decode closes it
	if err != nil {
		return nil, backend.Network(err)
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
