package s3

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/tf-inventory/tf-inventory/internal/hint"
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
	item, err := t.item(ctx, id)
	if len(item) == 0 {
		return nil, err
	}
	return backend.ParseLock([]byte(item["Info"].S)), nil
}

// digest returns the MD5 that Terraform recorded for the latest state, or "".
func (t *lockTable) digest(ctx context.Context, id string) (string, error) {
	item, err := t.item(ctx, id+"-md5")
	if backend.IsDenied(err) { // the look at the lock reports it, unless the user turned that off
		return "", nil
	}
	return item["Digest"].S, err
}

type item map[string]struct{ S string }

func (t *lockTable) item(ctx context.Context, id string) (item, error) {
	message, _ := json.Marshal(map[string]any{ // cannot fail
		"TableName": t.name, "ConsistentRead": true, "Key": map[string]any{"LockID": map[string]string{"S": id}},
	})
	header := http.Header{"Content-Type": {"application/x-amz-json-1.0"}, "X-Amz-Target": {"DynamoDB_20120810.GetItem"}}
	response, err := t.service.Post(ctx, header, message) //nolint:bodyclose // Decode closes it
	if err != nil {
		return nil, err
	}
	answer, err := backend.Decode[struct {
		Item      item
		ErrorType string `json:"__type"`
	}](backend.Body(response.Body), nil)
	status := response.StatusCode
	if status == http.StatusOK {
		return answer.Item, err
	}
	code := answer.ErrorType[strings.LastIndexByte(answer.ErrorType, '#')+1:]
	switch code {
	case "AccessDeniedException":
		status = http.StatusForbidden
	case "ThrottlingException", "ProvisionedThroughputExceededException":
		status = http.StatusTooManyRequests
	}
	cause := backend.Status(status)
	if errors.Is(cause, backend.ErrNoState) { // the table is missing, not the state
		cause = &backend.StatusError{Code: status}
	}
	return nil, fmt.Errorf("the DynamoDB table %s: %.60s: %w", t.name, cmp.Or(code, "failed"), cause)
}

// errDigest can pass by itself: Terraform writes the object first, and the digest after it.
var errDigest = &backend.TransientError{Patience: 10 * time.Second, Err: hint.Errorf("the object does not match its digest in DynamoDB, so it is not the latest state").
	Hint("run terraform plan, which shows how to repair the digest")}

// A checkedBody fails at its end unless its content has the digest.
type checkedBody struct {
	io.ReadCloser
	sum    hash.Hash
	digest string
}

func (b *checkedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.sum.Write(p[:n])
	if errors.Is(err, io.EOF) && hex.EncodeToString(b.sum.Sum(nil)) != b.digest {
		return n, errDigest
	}
	return n, err
}
