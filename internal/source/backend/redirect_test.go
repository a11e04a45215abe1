package backend

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestARedirectMustNotLeaveHTTPS(t *testing.T) {
	first := httptest.NewRequest(http.MethodGet, "https://a.test/", nil)
	testenv.Has(t, checkRedirect(httptest.NewRequest(http.MethodGet, "http://a.test/", nil), []*http.Request{first}), "plain HTTP")
	testenv.Check(t, checkRedirect(httptest.NewRequest(http.MethodGet, "https://a.test/b", nil), []*http.Request{first}))
}
