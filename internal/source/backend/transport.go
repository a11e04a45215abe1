package backend

import (
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

const (
	maxErrorBody = 1 << 20
	maxListing   = 64 << 20
	maxWaits     = 30
)

// Guard returns a transport that waits as long as a busy server asks, and that
// bounds the answers that SDKs read whole: errors and listings.
func Guard(inner http.RoundTripper) http.RoundTripper { return guard{inner} }

type guard struct{ inner http.RoundTripper }

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	for waits := 0; ; waits++ {
		response, err := g.inner.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		pause, isAsked := askedPause(response)
		if !isAsked || waits == maxWaits || !canRepeat(request) {
			bound(response, request)
			return response, nil
		}
		response.Body.Close()
		deadline, hasDeadline := request.Context().Deadline()
		if hasDeadline && time.Until(deadline) < pause {
			return nil, hint.Errorf("%w, and asks to wait for %s", &StatusError{response.StatusCode}, pause.Round(time.Second)).
				Hint(`try again later, or raise "timeout"`)
		}
		// With a little more at random, so that the waiting requests do not all return at once.
		if err := Sleep(request.Context(), pause+rand.N(200*time.Millisecond)); err != nil { //nolint:gosec // no secret
			return nil, err
		}
		if request, err = rewound(request); err != nil {
			return nil, err
		}
	}
}

// askedPause reads how long a server that refused a request wants to be left alone.
func askedPause(response *http.Response) (time.Duration, bool) {
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusServiceUnavailable {
		return 0, false
	}
	for _, name := range []string{"X-RateLimit-Reset", "Retry-After"} {
		seconds, err := strconv.ParseFloat(response.Header.Get(name), 64)
		if err == nil && seconds >= 0 && seconds <= time.Hour.Seconds() { // some servers put a date in the first
			return time.Duration(seconds * float64(time.Second)), true
		}
	}
	until, err := http.ParseTime(response.Header.Get("Retry-After"))
	return max(time.Until(until), 0), err == nil
}

func canRepeat(request *http.Request) bool {
	return request.Body == nil || request.Body == http.NoBody || request.GetBody != nil
}

// rewound returns a request whose body can be sent again.
func rewound(request *http.Request) (*http.Request, error) {
	if request.GetBody == nil {
		return request, nil
	}
	again := request.Clone(request.Context())
	var err error
	again.Body, err = request.GetBody()
	return again, err
}

func bound(response *http.Response, request *http.Request) {
	query := request.URL.Query()
	isListing := query.Has("list-type") || query.Get("comp") == "list"
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		response.Body = boundedBody{io.LimitReader(response.Body, maxErrorBody), response.Body}
	case isListing || request.Method == http.MethodPost:
		response.Body = boundedBody{decode.Limit(response.Body, maxListing), response.Body}
	}
}

type boundedBody struct {
	io.Reader
	io.Closer
}
