// Package s3 reads Terraform's s3 backend, on AWS or any compatible store.
package s3

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // S3's checksum of a customer's key
	"encoding/base64"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/tf-inventory/tf-inventory/internal/source/awsapi"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// The last lines matter only for writing, or switch off checks that a reader does not make.
const arguments = `bucket key region workspace_key_prefix dynamodb_table use_lockfile sse_customer_key
	access_key secret_key token profile shared_config_files shared_credentials_file shared_credentials_files
	assume_role assume_role_with_web_identity role_arn session_name external_id assume_role_duration_seconds assume_role_policy
	allowed_account_ids forbidden_account_ids sts_region
	endpoints endpoint dynamodb_endpoint sts_endpoint iam_endpoint use_path_style force_path_style
	use_fips_endpoint use_dualstack_endpoint custom_ca_bundle insecure http_proxy https_proxy no_proxy
	skip_metadata_api_check ec2_metadata_service_endpoint
	encrypt acl kms_key_id state_tags lock_tags max_retries retry_mode
	skip_credentials_validation skip_requesting_account_id skip_region_validation skip_s3_checksum`

type bucket struct {
	objects  *s3.Client
	locks    *lockTable
	endpoint string

	name, key, prefix string
	customerKey       []byte
	usesLockFile      bool
}

// New returns the s3 backend with these arguments.
func New(ctx context.Context, args backend.Args) (backend.Backend, error) {
	b := &bucket{name: args.String("bucket"), key: args.String("key"), prefix: "env:"}
	if prefix, set := args.Values["workspace_key_prefix"].(string); set {
		b.prefix = prefix
	}
	if err := cmp.Or(args.Only(arguments), backend.Require("bucket", b.name, "key", b.key)); err != nil {
		return nil, err
	}
	b.usesLockFile = args.Bool("use_lockfile")
	var err error
	if b.customerKey, err = base64.StdEncoding.DecodeString(args.String("sse_customer_key", "AWS_SSE_CUSTOMER_KEY")); err != nil {
		return nil, errors.New("sse_customer_key is not base64")
	}
	if !args.Bool("encrypt") { // Terraform then writes without the key
		b.customerKey = nil
	}
	config, err := awsapi.LoadConfig(ctx, args)
	if err != nil {
		return nil, err
	}
	b.objects = s3.NewFromConfig(config, func(o *s3.Options) {
		o.BaseEndpoint = cmp.Or(awsapi.Endpoint(args, "s3", "endpoint"), o.BaseEndpoint)
		o.UsePathStyle = args.Bool("use_path_style") || args.Bool("force_path_style")
		o.DisableLogOutputChecksumValidationSkipped = true
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		b.endpoint = aws.ToString(o.BaseEndpoint)
	})
	if args.String("dynamodb_table") != "" {
		b.locks, err = newLockTable(ctx, config, args)
	}
	return b, err
}

func (b *bucket) path(workspace string) string {
	if workspace == backend.Default {
		return b.key
	}
	return path.Join(b.prefix, workspace, b.key)
}

func (b *bucket) Location(workspace string) string {
	location := "s3://" + b.name + "/" + b.path(workspace)
	if b.endpoint != "" {
		location += " at " + backend.Public(b.endpoint)
	}
	return location
}

func (b *bucket) Workspaces(ctx context.Context) ([]string, error) {
	var names []string
	// The key is a prefix too, so one short page shows whether the default exists.
	first, err := b.objects.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &b.key, MaxKeys: aws.Int32(1)})
	if err != nil || (len(first.Contents) > 0 && stateKey(first.Contents[0].Key) == b.key) {
		names = append(names, backend.Default)
	}
	others, err := b.otherWorkspaces(ctx, "")
	for _, stored := range others {
		if stored.Key == b.key {
			names = append(names, stored.Workspace)
		}
	}
	return names, err
}

const lockSuffix = ".tflock"

// stateKey lets a lock file stand for its state, which a first apply has not written yet.
func stateKey(object *string) string { return strings.TrimSuffix(aws.ToString(object), lockSuffix) }

func (b *bucket) workspacesDir() string { return strings.TrimPrefix(b.prefix+"/", "/") }

// otherWorkspaces lists the states of the workspaces but the default, from a prefix of WORKSPACE/KEY on.
func (b *bucket) otherWorkspaces(ctx context.Context, prefix string) ([]backend.Stored, error) {
	objects, err := b.objectsAt(ctx, b.workspacesDir()+prefix)
	var stored []backend.Stored
	for _, object := range objects {
		workspace, key, _ := strings.Cut(strings.TrimPrefix(object, b.workspacesDir()), "/")
		stored = append(stored, backend.Stored{Key: key, Workspace: workspace})
	}
	return stored, err
}

func (b *bucket) objectsAt(ctx context.Context, prefix string) ([]string, error) {
	var keys []string
	pages := s3.NewListObjectsV2Paginator(b.objects, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix})
	var seen backend.Pages
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, awsapi.Classify(err)
		}
		if err := seen.Next(aws.ToString(page.NextContinuationToken), len(page.Contents)); err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			if !strings.HasSuffix(aws.ToString(object.Key), "/") { // consoles make those for directories
				keys = append(keys, stateKey(object.Key))
			}
		}
	}
	return keys, nil
}

func (b *bucket) List(ctx context.Context, prefix, only string) ([]backend.Stored, error) {
	if only != "" && only != backend.Default {
		return b.otherWorkspaces(ctx, only+"/"+prefix)
	}
	objects, err := b.objectsAt(ctx, prefix)
	if err != nil {
		return nil, err
	}
	var stored []backend.Stored
	workspacesDir := b.workspacesDir()
	for _, key := range objects {
		if !strings.HasPrefix(key, workspacesDir) || strings.HasPrefix(prefix, workspacesDir) { // unless the glob itself leads there
			stored = append(stored, backend.Stored{Key: key, Workspace: backend.Default})
		}
	}
	if only == backend.Default {
		return stored, nil
	}
	others, err := b.otherWorkspaces(ctx, "")
	return append(stored, others...), err
}

func (b *bucket) At(key string) backend.Backend {
	other := *b
	other.key = key
	return &other
}

func (b *bucket) get(ctx context.Context, key string) (io.ReadCloser, error) {
	input := &s3.GetObjectInput{Bucket: &b.name, Key: &key}
	if len(b.customerKey) > 0 {
		sum := md5.Sum(b.customerKey) //nolint:gosec // as above
		input.SSECustomerAlgorithm = aws.String("AES256")
		input.SSECustomerKey = aws.String(base64.StdEncoding.EncodeToString(b.customerKey))
		input.SSECustomerKeyMD5 = aws.String(base64.StdEncoding.EncodeToString(sum[:]))
	}
	object, err := b.objects.GetObject(ctx, input)
	if err != nil {
		return nil, err
	}
	return backend.Body(object.Body), nil
}

func (b *bucket) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	var digest string
	if b.locks != nil {
		var err error
		if digest, err = b.locks.digest(ctx, b.name+"/"+b.path(workspace)); err != nil {
			return nil, err
		}
	}
	body, err := b.get(ctx, b.path(workspace))
	if err != nil {
		err = awsapi.Classify(err)
	}
	switch {
	case digest != "" && errors.Is(err, backend.ErrNoState):
		return nil, errDigest
	case digest != "" && err == nil:
		return &checkedBody{ReadCloser: body, sum: md5.New(), digest: digest}, nil //nolint:gosec // Terraform's choice
	}
	return body, err
}

func (b *bucket) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	lock, err := b.lockFile(ctx, b.path(workspace)+lockSuffix)
	if lock != nil || err != nil || b.locks == nil {
		return lock, err
	}
	return b.locks.holder(ctx, b.name+"/"+b.path(workspace))
}

// lockFile looks whatever use_lockfile says: the writer's configuration decides, and a URL has none.
func (b *bucket) lockFile(ctx context.Context, key string) (*backend.Lock, error) {
	body, failure := b.get(ctx, key)
	if failure == nil {
		return backend.ReadLock(body)
	}
	err := awsapi.Classify(failure)
	if !backend.IsDenied(err) {
		return nil, backend.UnlessAbsent(err)
	}
	if !b.usesLockFile {
		return nil, nil
	}
	// Without s3:ListBucket, S3 also answers 403 for a key that does not exist, but then names that action.
	if strings.Contains(failure.Error(), "s3:GetObject") {
		return nil, err
	}
	keys, _ := b.objectsAt(ctx, key)
	if len(keys) > 0 {
		return &backend.Lock{}, nil
	}
	return nil, nil
}
