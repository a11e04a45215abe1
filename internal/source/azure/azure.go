// Package azure reads Terraform's azurerm backend.
package azure

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/lease"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const arguments = `storage_account_name container_name key environment metadata_host access_key sas_token use_azuread_auth
	resource_group_name subscription_id tenant_id client_id client_id_file_path client_secret client_secret_file_path
	client_certificate client_certificate_path client_certificate_password use_msi use_cli use_aks_workload_identity
	use_oidc oidc_token oidc_token_file_path oidc_request_url oidc_request_token
	ado_pipeline_service_connection_id ado_service_connection_id lookup_blob_endpoint snapshot timeout_seconds encryption_scope`

type blobs struct {
	client   *container.Client
	url, key string
}

// New returns the azurerm backend with these arguments.
func New(ctx context.Context, args backend.Args) (backend.Backend, error) {
	name, containerName, key := args.String("storage_account_name"), args.String("container_name"), args.String("key")
	missing := backend.Require("storage_account_name", name, "container_name", containerName, "key", key)
	if err := cmp.Or(args.Only(arguments), backend.Without("ARM_CUSTOMER_PROVIDED_KEY"), missing); err != nil {
		return nil, err
	}
	client, err := backend.NewClient(backend.TLS{})
	if err != nil {
		return nil, err
	}
	a := &account{name: name, args: args, client: client}
	if a.cloud, err = findCloud(ctx, client, args); err != nil {
		return nil, err
	}
	endpoint := "https://" + name + ".blob." + a.cloud.Suffixes.Storage
	if args.Bool("lookup_blob_endpoint", "ARM_USE_DNS_ZONE_ENDPOINT") {
		if endpoint, err = a.blobEndpoint(ctx); err != nil {
			return nil, err
		}
	}
	b := &blobs{url: strings.TrimSuffix(endpoint, "/") + "/" + containerName, key: key}
	b.client, err = a.connect(ctx, b.url)
	return b, err
}

// connect follows Terraform's order: a key, a SAS token, Entra ID, and last a key looked up through Entra ID.
func (a *account) connect(ctx context.Context, url string) (*container.Client, error) {
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{Transport: a.client, Retry: policy.RetryOptions{MaxRetries: -1}}}
	key, sas := a.args.String("access_key", "ARM_ACCESS_KEY"), a.args.String("sas_token", "ARM_SAS_TOKEN")
	switch {
	case key != "":
		// A key that was given comes first.
	case sas != "":
		return container.NewClientWithNoCredential(url+"?"+strings.TrimPrefix(sas, "?"), options)
	case a.args.Bool("use_azuread_auth", "ARM_USE_AZUREAD"):
		identity, err := a.identity()
		if err != nil {
			return nil, err
		}
		return container.NewClient(url, identity, options)
	default:
		var err error
		if key, err = a.lookUpKey(ctx); err != nil {
			return nil, err
		}
	}
	shared, err := container.NewSharedKeyCredential(a.name, key)
	if err != nil {
		return nil, errors.New("access_key is not base64")
	}
	return container.NewClientWithSharedKeyCredential(url, shared, options)
}

const workspaceMark = "env:"

func (b *blobs) name(workspace string) string {
	if workspace == backend.Default {
		return b.key
	}
	return b.key + workspaceMark + workspace
}

func (b *blobs) Location(workspace string) string { return b.url + "/" + b.name(workspace) }

func (b *blobs) Workspaces(ctx context.Context) ([]string, error) {
	items, err := b.blobsAt(ctx, b.key)
	var names []string
	for _, item := range items {
		name, isOther := strings.CutPrefix(text(item.Name), b.key+workspaceMark)
		if isOther && !strings.Contains(name, "/") {
			names = append(names, name)
		} else if name == b.key {
			names = append(names, backend.Default)
		}
	}
	return names, err
}

func (b *blobs) List(ctx context.Context, prefix, _ string) ([]backend.Stored, error) {
	items, err := b.blobsAt(ctx, prefix)
	var stored []backend.Stored
	for _, item := range items {
		// An empty one is a directory, or was made only to be leased. A first apply holds that lease, and must not go unnoticed.
		p := item.Properties
		if p != nil && p.ContentLength != nil && *p.ContentLength == 0 && text(p.LeaseStatus) != lease.StatusTypeLocked {
			continue
		}
		key, workspace, _ := strings.Cut(text(item.Name), workspaceMark)
		stored = append(stored, backend.Stored{Key: key, Workspace: cmp.Or(workspace, backend.Default)})
	}
	return stored, err
}

func (b *blobs) At(key string) backend.Backend {
	other := *b
	other.key = key
	return &other
}

func (b *blobs) blobsAt(ctx context.Context, prefix string) ([]*container.BlobItem, error) {
	var items []*container.BlobItem
	pages := b.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{Prefix: &prefix})
	var seen backend.Pages
	for pages.More() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(err)
		}
		if page.Segment == nil {
			return nil, errors.New("the server's response is not a list of blobs")
		}
		if err := seen.Next(text(page.NextMarker), len(page.Segment.BlobItems)); err != nil {
			return nil, err
		}
		items = append(items, page.Segment.BlobItems...)
	}
	return items, nil
}

func text[T ~string](p *T) T {
	if p == nil {
		return ""
	}
	return *p
}

func (b *blobs) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	blob, err := b.client.NewBlobClient(b.name(workspace)).DownloadStream(ctx, nil)
	if err != nil {
		return nil, classify(err)
	}
	if blob.ContentLength != nil && *blob.ContentLength == 0 { // made only to be leased
		blob.Body.Close()
		return nil, backend.ErrNoState
	}
	return backend.Body(blob.Body), nil
}

func (b *blobs) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	blob, err := b.client.NewBlobClient(b.name(workspace)).GetProperties(ctx, nil)
	if err != nil {
		return nil, backend.UnlessAbsent(classify(err))
	}
	if text(blob.LeaseStatus) != lease.StatusTypeLocked {
		return nil, nil
	}
	var record []byte
	for name, value := range blob.Metadata {
		if strings.EqualFold(name, "terraformlockid") {
			record, _ = base64.StdEncoding.DecodeString(text(value))
		}
	}
	return backend.ParseLock(record), nil
}

// classify keeps an error's code and drops the rest, which holds the signed URL.
func classify(err error) error {
	var response *azcore.ResponseError
	switch {
	case !errors.As(err, &response):
		return backend.Network(err)
	case response.ErrorCode == "ContainerNotFound":
		return errors.New("the container does not exist")
	case response.ErrorCode == "BlobNotFound" || response.ErrorCode == "":
		return backend.Status(response.StatusCode)
	}
	return fmt.Errorf("%.60s: %w", response.ErrorCode, backend.Status(response.StatusCode))
}
