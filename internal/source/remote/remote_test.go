package remote

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/time/rate"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestTokensAreFoundAsTheCLIFindsThem(t *testing.T) {
	rc := func(token string) string { return `credentials "h.test" { "token" = "` + token + `" }` }
	asJSON := func(token string) string { return `{"credentials": {"h.test": {"token": "` + token + `"}}}` }
	type files = map[string]string
	for _, c := range []struct {
		files    files
		variable string
		isTofu   bool
		want     string
	}{
		{files{".terraformrc": rc("A"), ".terraform.d/credentials.tfrc.json": asJSON("B")}, "", false, "B<nil>"},
		{files{".terraform.d/a.tfrc": rc("A"), ".terraform.d/work.tfrc": rc("B"), ".terraform.d/z.txt": rc("C")}, "", false, "B<nil>"},
		{files{".terraformrc": asJSON("A")}, "", false, "A<nil>"},
		{files{".terraformrc": rc("A")}, "TF_TOKEN_h_test=B", false, "B<nil>"},
		{files{".terraformrc": rc("A"), "own": rc("B")}, "TERRAFORM_CONFIG=own", false, "B<nil>"},
		{files{".terraformrc": rc("A"), "own": ""}, "TF_CLI_CONFIG_FILE=own", false, "no token for h.test"},
		{files{".terraformrc": rc("A"), ".tofurc": rc("B")}, "", false, "A<nil>"},
		{files{".terraformrc": rc("A"), ".tofurc": rc("B")}, "", true, "B<nil>"},
		{files{".config/opentofu/credentials.tfrc.json": asJSON("A")}, "", false, "A<nil>"},
		{files{".terraformrc": `credentials_helper "x" {}`}, "", false, "a credentials helper is not read natively"},
		{files{".terraformrc": "{{ SECRET"}, "", false, ".terraformrc is not read natively"},
	} {
		t.Run(c.want, func(t *testing.T) {
			testenv.InTree(t, c.files)
			for _, variable := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "XDG_CONFIG_HOME", cmp.Or(c.variable, "UNUSED")} {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			testenv.Has(t, fmt.Sprint(findToken("h.test", c.isTofu)), c.want)
		})
	}
}

// standIn has the workspaces "open", which has no state yet, and "shut", of which only the outputs may be read.
func standIn(t *testing.T) (*organization, *[]string) {
	var asked []string
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.Path)
		w.Header().Set("X-RateLimit-Limit", "300")
		answer := map[string]string{
			"/organizations/o/workspaces/open":            `{"id": "1", "attributes": {"execution-mode": "local", "permissions": {"can-read-state-versions": true}}}`,
			"/organizations/o/workspaces/shut":            `{"id": "2", "attributes": {"permissions": {"can-read-state-versions": false}}}`,
			"/workspaces/2/current-state-version-outputs": `[{"attributes": {"name": "a", "value": [1]}}, {"id": "9", "attributes": {"name": "b", "sensitive": true}}]`,
			"/state-version-outputs/9":                    `{"attributes": {"value": "s"}}`,
		}[r.URL.Path]
		if answer == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprintf(w, `{"data": %s}`, answer)
	})
	api, _ := url.Parse(server)
	client, _ := backend.NewClient(backend.TLS{}, func(inner http.RoundTripper) http.RoundTripper { return paced{inner} })
	return &organization{client: client, api: api, name: "o", isCloud: true}, &asked
}

func TestForbiddenIsNotAbsent(t *testing.T) {
	o, asked := standIn(t)
	_, _ = o.Holder(t.Context(), "open")
	_, absent := o.Open(t.Context(), "open")
	testenv.Equal(t, *asked, "[/organizations/o/workspaces/open /workspaces/1/current-state-version]")
	_, forbidden := o.Open(t.Context(), "shut")
	testenv.Equal(t, errors.Is(absent, backend.ErrNoState), "true")
	testenv.Equal(t, errors.Is(forbidden, backend.ErrNoState), "false")
	testenv.Has(t, forbidden, "read state versions")
	testenv.Equal(t, o.RunsLocally("open"), "true")
	testenv.Equal(t, o.RunsLocally("shut"), "false")

	limiter, _ := limiters.Load(o.api.Host)
	testenv.Equal(t, limiter.(*rate.Limiter).Limit(), "200")
}

func TestOutputsNeedLess(t *testing.T) {
	o, _ := standIn(t)
	body, err := o.OpenOutputs(t.Context(), "shut")
	testenv.Check(t, err)
	text, _ := io.ReadAll(body)
	testenv.Equal(t, string(text), `{"a":{"value":[1],"sensitive":false},"b":{"value":"s","sensitive":true}}`)
}
