// Package httpstate reads Terraform's http backend, which GitLab's is too.
// The protocol has no way to see a lock without taking it, so the lock is taken and released before the read.
package httpstate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const arguments = `address username password headers skip_cert_verification
	client_ca_certificate_pem client_certificate_pem client_private_key_pem
	update_method lock_address lock_method unlock_address unlock_method retry_max retry_wait_min retry_wait_max`

type server struct {
	client  *http.Client
	address string
	header  http.Header
}

// New returns the http backend with these arguments.
func New(_ context.Context, args backend.Args) (backend.Backend, error) {
	s := &server{address: args.String("address", "TF_HTTP_ADDRESS"), header: http.Header{}}
	if err := args.Only(arguments); err != nil {
		return nil, err
	}
	if err := backend.Require("address", s.address); err != nil {
		return nil, err
	}
	headers := args.Block("headers") // OpenTofu's
	for name := range headers.Values {
		s.header.Set(name, headers.String(name))
	}
	if user := args.String("username", "TF_HTTP_USERNAME"); user != "" {
		(&http.Request{Header: s.header}).SetBasicAuth(user, args.String("password", "TF_HTTP_PASSWORD"))
	}
	var err error
	s.client, err = backend.NewClient(backend.TLS{
		CA:          args.String("client_ca_certificate_pem", "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"),
		Certificate: args.String("client_certificate_pem", "TF_HTTP_CLIENT_CERTIFICATE_PEM"),
		Key:         args.String("client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM"),
		Insecure:    args.Bool("skip_cert_verification"),
	})
	return withLock(s, args), err
}

// Location hides the query, which may be a signature, and yet tells queries apart.
func (s *server) Location(string) string {
	if _, query, found := strings.Cut(s.address, "?"); found {
		return fmt.Sprintf("%s?[%.6x]", backend.Public(s.address), sha256.Sum256([]byte(query)))
	}
	return backend.Public(s.address)
}

func (s *server) Workspaces(context.Context) ([]string, error) { return []string{backend.Default}, nil }

func (s *server) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	if workspace != backend.Default {
		return nil, backend.ErrNoState
	}
	body, err := backend.Get(ctx, s.client, s.address, s.header)
	if errors.Is(err, backend.ErrNoContent) {
		return nil, backend.ErrNoState
	}
	return body, backend.OrHidden(err) // GitLab answers 404 to a token without access
}
