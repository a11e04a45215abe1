package remote

import (
	"net/http"
	"strconv"
	"sync"

	"golang.org/x/time/rate"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// limiters holds one for each server. Its limit is for a user, so every source that asks it shares one.
var limiters sync.Map

// paced keeps to two thirds of the requests a second that a server says it allows, as HashiCorp's own client does.
type paced struct{ inner http.RoundTripper }

func (p paced) RoundTrip(request *http.Request) (*http.Response, error) {
	stored, _ := limiters.LoadOrStore(request.URL.Host, rate.NewLimiter(rate.Inf, 1))
	limiter, _ := stored.(*rate.Limiter)
	if err := backend.Sleep(request.Context(), limiter.Reserve().Delay()); err != nil {
		return nil, err
	}
	response, err := p.inner.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	allowed, err := strconv.ParseFloat(response.Header.Get("X-RateLimit-Limit"), 64)
	if err == nil && allowed >= 1 && limiter.Limit() != rate.Limit(allowed*2/3) {
		limiter.SetBurst(max(int(min(allowed, 1000)/4), 1))
		limiter.SetLimit(rate.Limit(allowed * 2 / 3))
	}
	if response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") == "" {
		response.Header.Set("Retry-After", "1") // the limit is for a second, so only this request need be repeated
	}
	return response, nil
}
