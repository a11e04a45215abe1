// Package consul reads Terraform's consul backend, through Consul's HTTP API.
package consul

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // the backend's checksum
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const (
	arguments     = "path address scheme datacenter access_token http_auth ca_file cert_file key_file gzip lock"
	workspaceMark = "-env:"
	maxValue      = 1 << 30
)

type store struct {
	client                      *http.Client
	server                      url.URL
	header                      http.Header
	path, datacenter, partition string
	isLocking                   bool
}

// New returns the consul backend with these arguments.
func New(_ context.Context, args backend.Args) (backend.Backend, error) {
	s := &store{path: args.String("path"), datacenter: args.String("datacenter"), header: http.Header{}}
	if err := cmp.Or(args.Only(arguments), backend.Require("path", s.path)); err != nil {
		return nil, err
	}
	s.isLocking = !isOff(args.String("lock"))
	s.server = url.URL{Scheme: "http", Host: cmp.Or(args.String("address", "CONSUL_HTTP_ADDR"), "127.0.0.1:8500")}
	if args.Bool("", "CONSUL_HTTP_SSL") {
		s.server.Scheme = "https"
	}
	s.server.Scheme = cmp.Or(args.String("scheme"), s.server.Scheme)
	if scheme, rest, found := strings.Cut(s.server.Host, "://"); found {
		host, prefix, _ := strings.Cut(rest, "/")
		if s.server.Host, s.server.Path = host, strings.TrimSuffix("/"+prefix, "/"); scheme == "unix" {
			return nil, &backend.UnsupportedError{What: "a Unix socket as the address"}
		} else if scheme == "https" {
			s.server.Scheme = scheme
		}
	}
	token, tokenErr := args.File("", "CONSUL_HTTP_TOKEN_FILE")
	if token = cmp.Or(args.String("access_token"), strings.TrimSpace(token), backend.Env("CONSUL_HTTP_TOKEN")); token != "" {
		s.header.Set("X-Consul-Token", token)
	}
	if namespace := backend.Env("CONSUL_NAMESPACE"); namespace != "" {
		s.header.Set("X-Consul-Namespace", namespace)
	}
	if user, password, _ := strings.Cut(args.String("http_auth", "CONSUL_HTTP_AUTH"), ":"); user != "" {
		(&http.Request{Header: s.header}).SetBasicAuth(user, password)
	}
	s.partition = backend.Env("CONSUL_PARTITION")
	ca, caErr := authorities(args)
	certificate, certificateErr := args.File("cert_file", "CONSUL_CLIENT_CERT")
	key, keyErr := args.File("key_file", "CONSUL_CLIENT_KEY")
	if err := cmp.Or(tokenErr, caErr, certificateErr, keyErr); err != nil {
		return nil, err
	}
	var err error
	s.client, err = backend.NewClient(backend.TLS{
		CA:          ca,
		Certificate: certificate,
		Key:         key,
		ServerName:  backend.Env("CONSUL_TLS_SERVER_NAME"),
		Insecure:    isOff(backend.Env("CONSUL_HTTP_SSL_VERIFY")),
	})
	return s, err
}

func isOff(text string) bool {
	on, err := strconv.ParseBool(text)
	return err == nil && !on
}

// authorities returns the certificates in the CA file, or else those in the directory CONSUL_CAPATH.
func authorities(args backend.Args) (string, error) {
	pem, err := args.File("ca_file", "CONSUL_CACERT")
	caDir := backend.Env("CONSUL_CAPATH")
	if pem != "" || err != nil || caDir == "" {
		return pem, err
	}
	err = filepath.WalkDir(args.Path(caDir)+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		text, _ := decode.File(path, 1<<20) // a directory has none
		pem += string(text) + "\n"
		return err
	})
	if err != nil {
		return "", fmt.Errorf("CONSUL_CAPATH: %w", err)
	}
	return pem, nil
}

func (s *store) key(workspace string) string {
	if workspace == backend.Default {
		return s.path
	}
	return s.path + workspaceMark + workspace
}

func (s *store) Location(workspace string) string {
	return strings.TrimSuffix("consul://"+s.server.Host+"/"+s.key(workspace)+" in "+s.datacenter, " in ")
}

func (s *store) get(ctx context.Context, key, query string) (io.ReadCloser, error) {
	address := s.server
	address.Path += "/v1/kv/" + strings.TrimPrefix(key, "/")
	if address.RawQuery = query; s.datacenter != "" {
		address.RawQuery += "&dc=" + url.QueryEscape(s.datacenter)
	}
	if s.partition != "" {
		address.RawQuery += "&partition=" + url.QueryEscape(s.partition)
	}
	return backend.Get(ctx, s.client, address.String(), s.header)
}

func (s *store) value(ctx context.Context, key string) ([]byte, error) {
	body, err := s.get(ctx, key, "raw")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(decode.Limit(body, maxValue))
}

func (s *store) Workspaces(ctx context.Context) ([]string, error) {
	keys, err := backend.Decode[[]string](s.get(ctx, s.path, "keys"))
	if errors.Is(err, backend.ErrNoState) {
		return nil, nil
	}
	var names []string
	path := strings.TrimPrefix(s.path, "/")
	for _, key := range keys {
		if name, ok := strings.CutPrefix(key, path+workspaceMark); ok && !strings.Contains(name, "/") {
			names = append(names, name)
		} else if key == path {
			names = append(names, backend.Default)
		}
	}
	return names, err
}

// Open joins the chunks of a state that is too large for one value. The caller unzips.
func (s *store) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	data, err := s.value(ctx, s.key(workspace))
	if err != nil {
		return nil, err
	}
	var index struct {
		Hash   string `json:"current-hash"`
		Chunks []string
	}
	if !bytes.Contains(data, []byte(`"current-hash"`)) || json.Unmarshal(data, &index) != nil || index.Hash == "" {
		return io.NopCloser(bytes.NewReader(data)), nil //nolint:nilerr // what is no index is the state itself
	}
	errTorn := &backend.TransientError{Patience: 10 * time.Second, Err: errors.New("the state's chunks do not match their index")}
	data = nil
	for _, key := range index.Chunks {
		chunk, err := s.value(ctx, key)
		if errors.Is(err, backend.ErrNoState) || len(data) > maxValue {
			return nil, errTorn
		} else if err != nil {
			return nil, err
		}
		data = append(data, chunk...)
	}
	sum := md5.New() //nolint:gosec // as above
	text, err := decode.Reader(bytes.NewReader(data), maxValue)
	if err == nil {
		_, err = io.Copy(sum, text)
	}
	if err != nil || hex.EncodeToString(sum.Sum(nil)) != index.Hash {
		return nil, errTorn
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (s *store) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	base := strings.TrimRight(s.key(workspace), "/")
	entries, err := backend.Decode[[]struct{ Session string }](s.get(ctx, base+"/.lock", ""))
	if backend.IsDenied(err) && !s.isLocking {
		return nil, nil
	}
	if err != nil || len(entries) == 0 || entries[0].Session == "" {
		return nil, backend.UnlessAbsent(err)
	}
	record, _ := s.value(ctx, base+"/.lockinfo") // without its record, it is still a lock
	return backend.ParseLock(record), nil
}
