// Package gcs reads Terraform's gcs backend, through Cloud Storage's JSON API:
// its SDK would link gRPC, which every run would pay for.
package gcs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const arguments = `bucket prefix credentials access_token impersonate_service_account impersonate_service_account_delegates
	encryption_key kms_encryption_key storage_custom_endpoint`

type bucket struct {
	client       *http.Client
	objects      string // the URL of the bucket's objects
	name, prefix string
	header       http.Header
	keyHeader    http.Header // for the state, if the customer supplies its key
}

// New returns the gcs backend with these arguments.
func New(ctx context.Context, args backend.Args) (backend.Backend, error) {
	b := &bucket{name: args.String("bucket"), prefix: strings.TrimLeft(args.String("prefix"), "/")}
	if err := cmp.Or(args.Only(arguments), backend.Without("GOOGLE_BACKEND_UNIVERSE_DOMAIN"), backend.Require("bucket", b.name)); err != nil {
		return nil, err
	}
	if b.prefix != "" && !strings.HasSuffix(b.prefix, "/") {
		b.prefix += "/"
	}
	endpoint := args.String("storage_custom_endpoint", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT")
	endpoint = strings.TrimSuffix(cmp.Or(endpoint, "https://storage.googleapis.com/storage/v1"), "/")
	endpoint = strings.TrimSuffix(endpoint, "/b") // the documented form has it
	b.objects = endpoint + "/b/" + url.PathEscape(b.name) + "/o"

	var err error
	if b.client, err = backend.NewClient(backend.TLS{}); err != nil {
		return nil, err
	}
	token, err := accessToken(ctx, args, b.client)
	if err != nil {
		return nil, err
	}
	b.header = http.Header{"Authorization": {"Bearer " + token}}
	b.keyHeader = b.header.Clone()
	if text := strings.TrimSpace(fileOrText(args, args.String("encryption_key", "GOOGLE_ENCRYPTION_KEY"))); text != "" {
		key, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return nil, errors.New("encryption_key is neither base64 nor a file that contains base64")
		}
		sum := sha256.Sum256(key)
		b.keyHeader.Set("X-Goog-Encryption-Algorithm", "AES256")
		b.keyHeader.Set("X-Goog-Encryption-Key", text)
		b.keyHeader.Set("X-Goog-Encryption-Key-Sha256", base64.StdEncoding.EncodeToString(sum[:]))
	}
	return b, nil
}

func fileOrText(args backend.Args, text string) string {
	if content, err := os.ReadFile(args.Path(text)); err == nil {
		return string(content)
	}
	return text
}

func (b *bucket) Location(workspace string) string {
	return "gs://" + b.name + "/" + b.prefix + workspace + ".tfstate"
}

func (b *bucket) Workspaces(ctx context.Context) ([]string, error) {
	stored, err := b.states(ctx, url.Values{"prefix": {b.prefix}, "delimiter": {"/"}})
	var names []string
	for _, s := range stored {
		names = append(names, s.Workspace)
	}
	return names, err
}

// List has a state's directory as its key.
func (b *bucket) List(ctx context.Context, prefix, _ string) ([]backend.Stored, error) {
	return b.states(ctx, url.Values{"prefix": {prefix}})
}

func (b *bucket) At(key string) backend.Backend {
	other := *b
	other.prefix = strings.TrimPrefix(key+"/", "/")
	return &other
}

var errNoBucket = errors.New("the bucket does not exist")

type listing struct {
	Items         []struct{ Name string }
	NextPageToken string
}

func (b *bucket) states(ctx context.Context, query url.Values) ([]backend.Stored, error) {
	var stored []backend.Stored
	var pages backend.Pages
	for {
		page, err := backend.Decode[listing](backend.Get(ctx, b.client, b.objects+"?"+query.Encode(), b.header))
		if errors.Is(err, backend.ErrNoState) {
			return nil, errNoBucket
		}
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			dir, file := path.Split(item.Name)
			extension := path.Ext(file)
			if extension == ".tfstate" || extension == ".tflock" { // a first apply may have only its lock
				stored = append(stored, backend.Stored{Key: strings.TrimSuffix(dir, "/"), Workspace: strings.TrimSuffix(file, extension)})
			}
		}
		if page.NextPageToken == "" {
			return stored, nil
		}
		if err := pages.Next(page.NextPageToken, len(page.Items)); err != nil {
			return nil, err
		}
		query.Set("pageToken", page.NextPageToken)
	}
}

func (b *bucket) get(ctx context.Context, name string, header http.Header) (io.ReadCloser, error) {
	return backend.Get(ctx, b.client, b.objects+"/"+url.PathEscape(b.prefix+name)+"?alt=media", header)
}

func (b *bucket) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	body, err := b.get(ctx, workspace+".tfstate", b.keyHeader)
	if errors.Is(err, backend.ErrNoState) { // a missing bucket has the same status, which only a listing tells apart
		_, failure := b.states(ctx, url.Values{"prefix": {b.prefix + workspace + ".tfstate"}})
		if failure != nil && !backend.IsDenied(failure) {
			return nil, failure
		}
	}
	return body, err
}

func (b *bucket) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	body, err := b.get(ctx, workspace+".tflock", b.header)
	if err != nil {
		return nil, backend.UnlessAbsent(err)
	}
	return backend.ReadLock(body)
}
