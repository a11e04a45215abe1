package backend

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// TLS is how a client trusts servers and proves itself. The texts are PEM.
type TLS struct {
	CA, Certificate, Key string
	ServerName           string // if it is not the address's
	Insecure             bool   // only ever from the user's own backend arguments or variables
}

// Config returns the settings for crypto/tls.
func (t TLS) Config() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, ServerName: t.ServerName, InsecureSkipVerify: t.Insecure} //nolint:gosec // see Insecure
	if t.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(t.CA)) {
			return nil, errors.New("the CA certificate is not PEM")
		}
	}
	if t.Certificate != "" || t.Key != "" {
		pair, err := tls.X509KeyPair([]byte(t.Certificate), []byte(t.Key))
		if err != nil {
			return nil, fmt.Errorf("the client certificate: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// NewClient returns a client whose headers, and so its credentials, do not
// follow a redirect to another server. Each of wrappers goes around its transport.
func NewClient(t TLS, wrappers ...func(http.RoundTripper) http.RoundTripper) (*http.Client, error) {
	config, err := t.Config()
	if err != nil {
		return nil, err
	}
	var transport http.RoundTripper = &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, ForceAttemptHTTP2: true}
	for _, wrap := range wrappers {
		transport = wrap(transport)
	}
	return &http.Client{Transport: Guard(transport), CheckRedirect: checkRedirect}, nil
}

func checkRedirect(next *http.Request, before []*http.Request) error {
	first := before[0].URL
	switch {
	case len(before) >= 10:
		return errors.New("too many redirects")
	case next.Method != before[0].Method: // the message would be dropped on the way
		return hint.Errorf("the server returned %d, a redirect that drops the request's body", next.Response.StatusCode).Hint("use the URL that it redirects to")
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("refusing a redirect from HTTPS to plain HTTP")
	case next.URL.Scheme != first.Scheme || next.URL.Host != first.Host:
		if next.Body != nil && next.Body != http.NoBody {
			return errors.New("refusing to send a request's body to another server")
		}
		clear(next.Header)
	}
	return nil
}

// ErrNoContent is the ErrNoState of an answer that no server gives for what is forbidden.
var ErrNoContent = fmt.Errorf("%w", ErrNoState)

// StatusError is an answer that is neither the state nor its absence.
type StatusError struct{ Code int }

func (e *StatusError) Error() string {
	text := fmt.Sprintf("the server returned %d %s", e.Code, http.StatusText(e.Code))
	if IsDenied(e) {
		text += hint.Next + "check the credentials and their permission to read"
	}
	return text
}

// IsDenied reports whether the credentials were refused.
func IsDenied(err error) bool {
	var status *StatusError
	return errors.As(err, &status) && (status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden)
}

// Status turns a status code other than success into an error. Bodies are
// never quoted, as servers echo requests in them.
func Status(code int) error {
	switch {
	case code == http.StatusNotFound:
		return ErrNoState
	case code == http.StatusNoContent:
		return ErrNoContent
	case code >= 500 && code != http.StatusNotImplemented, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout:
		return &TransientError{Err: &StatusError{code}}
	}
	return &StatusError{code}
}

// Network classifies a failure to get any answer, and drops the URL from it.
func Network(err error) error {
	var withURL *url.Error
	if errors.As(err, &withURL) {
		err = withURL.Err
	}
	var (
		name    *net.DNSError
		network *net.OpError
	)
	switch {
	case errors.As(err, &name) && name.IsNotFound:
		return err
	case errors.As(err, &network) && network.Op != "remote error", errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return &TransientError{Err: err}
	}
	return err
}

// Get returns the body of a 200 answer.
func Get(ctx context.Context, client *http.Client, address string, header http.Header) (io.ReadCloser, error) {
	return do(ctx, client, http.MethodGet, address, header, nil)
}

// Post is Get for a request that sends JSON. Any success will do.
func Post(ctx context.Context, client *http.Client, address string, header http.Header, message any) (io.ReadCloser, error) {
	text, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	return do(ctx, client, http.MethodPost, address, header, text)
}

func do(ctx context.Context, client *http.Client, method, address string, header http.Header, message []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(message))
	if err != nil {
		return nil, errors.New("the address is not a valid URL")
	}
	if header != nil {
		request.Header = header.Clone()
	}
	request.Header.Set("User-Agent", "tf-inventory")
	if message != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, Network(err)
	}
	if response.StatusCode != http.StatusOK && (method == http.MethodGet || response.StatusCode/100 != 2) {
		response.Body.Close()
		return nil, Status(response.StatusCode)
	}
	return Body(response.Body), nil
}

// Decode reads the JSON of an answer into v. It takes what Get returns.
func Decode[T any](body io.ReadCloser, err error) (v T, _ error) {
	if err != nil {
		return v, err
	}
	defer body.Close()
	text, err := ReadPage(body)
	if err == nil && json.Unmarshal(text, &v) != nil {
		err = hint.Errorf("the server's response is not JSON, and may be a login page").Hint("check the address and the credentials")
	}
	return v, err
}

// ReadPage reads one answer of an API, up to a size that no real one has.
func ReadPage(body io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(body, 64<<20)) }

// Body marks the failures of reading a download as transient.
func Body(body io.ReadCloser) io.ReadCloser { return download{body} }

type download struct{ io.ReadCloser }

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &TransientError{Err: fmt.Errorf("the download was interrupted: %w", err)}
	}
	return n, err
}

// UnlessAbsent turns the error of a lock that does not exist into nil.
func UnlessAbsent(err error) error {
	if errors.Is(err, ErrNoState) {
		return nil
	}
	return err
}

// Public returns a URL without its login and query.
func Public(address string) string {
	u, err := url.Parse(address)
	if err != nil || (u.Host == "" && u.Path == "") {
		return "an invalid URL"
	}
	return u.Scheme + "://" + u.Host + u.EscapedPath()
}
