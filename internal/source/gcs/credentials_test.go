package gcs

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestCredentialsAndImpersonation(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		var request struct{ Delegates []string }
		switch {
		case r.FormValue("refresh_token") == "r":
			fmt.Fprint(w, `{"access_token": "own", "expires_in": 3600}`)
		case r.URL.Path == "/v1/projects/-/serviceAccounts/reader:generateAccessToken" && r.Header.Get("Authorization") == "Bearer own" &&
			json.NewDecoder(r.Body).Decode(&request) == nil && request.Delegates[0] == "projects/-/serviceAccounts/middle":
			fmt.Fprint(w, `{"accessToken": "borrowed"}`)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	for _, name := range []string{"OAUTH_ACCESS_TOKEN", "IMPERSONATE_SERVICE_ACCOUNT", "BACKEND_IMPERSONATE_SERVICE_ACCOUNT"} {
		t.Setenv("GOOGLE_"+name, "")
	}
	// Every request goes to the test's server, whatever address the library has for Google.
	client := &http.Client{Transport: redirect{server.Listener.Addr().String()}}
	args := backend.Args{Values: map[string]any{"credentials": `{"type": "authorized_user", "client_id": "c", "client_secret": "s", "refresh_token": "r"}`}}
	if token, err := accessToken(t.Context(), args, client); token != "own" {
		t.Errorf("got %q, %v", token, err)
	}
	args.Values["impersonate_service_account"], args.Values["impersonate_service_account_delegates"] = "reader", []any{"middle"}
	if token, err := accessToken(t.Context(), args, client); token != "borrowed" {
		t.Errorf("got %q, %v", token, err)
	}
}

type redirect struct{ host string }

func (d redirect) RoundTrip(r *http.Request) (*http.Response, error) {
	r.URL.Scheme, r.URL.Host = "http", d.host
	return http.DefaultTransport.RoundTrip(r)
}
