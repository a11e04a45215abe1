package source

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const goodState = `{"version": 4, "serial": 7, "resources": []}`

// isolate keeps the SDKs from the developer's own credentials, and from metadata services.
func isolate(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TF_") || strings.HasPrefix(name, "GOOGLE_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
}

// spokenOverHTTP returns a source of each such backend at a server, with SECRET as its credential.
func spokenOverHTTP(server string) map[string]Spec {
	return map[string]Spec{
		"http":   {Backend: "http", Config: map[string]any{"address": server + "/app?sig=SECRET", "username": "u", "password": "SECRET"}},
		"gcs":    {Backend: "gcs", Config: map[string]any{"bucket": "b", "access_token": "SECRET", "storage_custom_endpoint": server}},
		"consul": {Backend: "consul", Config: map[string]any{"path": "app", "access_token": "SECRET", "address": server}},
		"s3": {Backend: "s3", Config: map[string]any{
			"bucket": "b", "key": "app", "region": "r", "endpoint": server, "use_path_style": true, "access_key": "id", "secret_key": "SECRET", "token": "SECRET",
		}},
	}
}

func TestErrors(t *testing.T) {
	isolate(t)
	elsewhere := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if text := fmt.Sprint(r.Header, r.URL); strings.Contains(text, "SECRET") || strings.Contains(text, "Authorization") {
			t.Errorf("credentials followed a redirect: %s", text)
		}
		fmt.Fprint(w, goodState)
	})
	for name, c := range map[string]struct {
		failure http.HandlerFunc
		want    string // if it goes on
		passing bool   // a second try gets past it
	}{
		"stall": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "timed out", false},
		"stall in the body": {func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, goodState)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}, "timed out", false},
		"reset": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "EOF", true},
		"short body": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, goodState)
		}, "was interrupted", true},
		"5xx":        {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "SECRET", http.StatusBadGateway) }, "502", true},
		"refusal":    {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "SECRET", http.StatusForbidden) }, "403", false},
		"login page": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>SECRET") }, "login page", false},
		"redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		}, "", false},
	} {
		for kind := range spokenOverHTTP("") {
			t.Run(name+"/"+kind, func(t *testing.T) {
				var failuresLeft atomic.Int32
				spec := spokenOverHTTP(testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
					switch {
					case strings.Contains(r.URL.Path, "lock"):
						w.WriteHeader(http.StatusNotFound)
					case failuresLeft.Add(-1) >= 0:
						c.failure(w, r)
					default:
						fmt.Fprint(w, goodState)
					}
				}))[kind]
				options := Options{}
				if failuresLeft.Store(2); c.passing {
					if loaded, err := Load(t.Context(), []Spec{spec}, options, Needs{}); err != nil || loaded[0].State.Serial != 7 {
						t.Errorf("no recovery: %v", err)
					}
				}
				if failuresLeft.Store(1000); c.passing || c.want == "timed out" {
					options.Timeout = 400 * time.Millisecond
				}
				want := c.want
				if name == "redirect" && kind == "s3" {
					want = "307" // a signed request is for one server
				}
				loaded, err := Load(t.Context(), []Spec{spec}, options, Needs{})
				if text := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(text, want) || strings.Contains(fmt.Sprint(text, loaded), "SECRET") {
					t.Errorf("got %v, want %q", err, want)
				}
			})
		}
	}
}

func TestTLSIsVerified(t *testing.T) {
	isolate(t)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, goodState) }))
	defer server.Close()
	for kind, spec := range spokenOverHTTP(server.URL) {
		if _, err := Load(t.Context(), []Spec{spec}, Options{}, Needs{}); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestApplyThatStartsDuringTheRead(t *testing.T) {
	isolate(t)
	var read atomic.Bool
	spec := spokenOverHTTP(testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !strings.HasSuffix(r.URL.Path, ".tflock"):
			read.Store(true)
			fmt.Fprint(w, goodState)
		case read.Load():
			fmt.Fprint(w, `{"Operation": "OperationTypeApply", "Who": "ci@runner"}`)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))["s3"]
	if _, err := Load(t.Context(), []Spec{spec}, Options{}, Needs{}); err == nil || !strings.Contains(err.Error(), "apply by ci@runner") {
		t.Errorf("got %v", err)
	}
}

func TestListingsArePaged(t *testing.T) {
	isolate(t)
	sources := spokenOverHTTP(testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("continuation-token") != "":
			fmt.Fprint(w, `<ListBucketResult><Contents><Key>env:/two/app</Key></Contents></ListBucketResult>`)
		case r.FormValue("list-type") != "":
			fmt.Fprint(w, `<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>
				<Contents><Key>env:/one/app</Key></Contents><Contents><Key>env:/one/other</Key></Contents></ListBucketResult>`)
		case r.FormValue("pageToken") != "":
			fmt.Fprint(w, `{"items": [{"name": "two.tfstate"}]}`)
		case r.FormValue("delimiter") != "":
			fmt.Fprint(w, `{"items": [{"name": "one.tfstate"}, {"name": "one.tflock"}], "nextPageToken": "t"}`)
		case strings.HasSuffix(r.URL.Path, ".tflock"):
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, goodState)
		}
	}))
	options := Options{}
	options.Workspace = "*"
	for _, kind := range []string{"s3", "gcs"} {
		if loaded, err := Load(t.Context(), []Spec{sources[kind]}, options, Needs{}); err != nil || len(loaded) != 2 || loaded[1].Workspace != "two" {
			t.Errorf("%s: %v, %v", kind, loaded, err)
		}
	}
}

func TestS3AssumesARole(t *testing.T) {
	isolate(t)
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch signer := r.Header.Get("Authorization"); {
		case r.FormValue("Action") == "AssumeRole" && r.FormValue("ExternalId") == "ours" && strings.Contains(signer, "Credential=id/"):
			fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
				<SessionToken>t</SessionToken><Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
		case strings.Contains(signer, "Credential=role/") && r.URL.Path == "/b/app":
			fmt.Fprint(w, goodState)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	})
	spec := spokenOverHTTP(server)["s3"]
	spec.Config["endpoints"] = map[string]any{"sts": server}
	for id, works := range map[string]bool{"ours": true, "theirs": false} {
		spec.BackendConfig = []string{`assume_role={role_arn = "arn:aws:iam::123456789012:role/read", external_id = "` + id + `"}`}
		if _, err := Load(t.Context(), []Spec{spec}, Options{}, Needs{}); (err == nil) != works {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestFileRewrittenInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "terraform.tfstate")
	// Of equal length, so that a mixture of the two is valid JSON.
	version := func(letter string) []byte {
		return []byte(`{"version": 4, "serial": 1, "outputs": {"o": {"value": "` + strings.Repeat(letter, 200_000) + `"}}}`)
	}
	versions := [][]byte{version("a"), version("b")}
	testenv.Check(t, os.WriteFile(path, versions[0], 0o600))
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	testenv.Check(t, err)
	defer f.Close()
	var done atomic.Bool
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; !done.Load(); i++ {
			if i%3 == 0 { // as Terraform does
				_ = f.Truncate(0)
			}
			_, _ = f.WriteAt(versions[i%2], 0)
			time.Sleep(time.Duration(i%8) * 5 * time.Millisecond)
		}
	}()
	results := make(chan error)
	for range 10 {
		go func() {
			for range 100 {
				loaded, err := Load(t.Context(), []Spec{{Path: path}}, Options{}, Needs{})
				if err == nil {
					if text := loaded[0].State.Outputs[0].Value.Text(); strings.Count(text, text[:1]) != 200_000 {
						t.Error("a mixture of two states was read")
					}
				}
				results <- err
			}
		}()
	}
	successes := 0
	for range 1000 {
		if <-results == nil {
			successes++
		}
	}
	done.Store(true)
	if <-stopped; successes == 0 {
		t.Error("no read succeeded")
	}
}

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"s3://b/a/k?region=r":                     "s3 map[bucket:b key:a/k region:r] ",
		"gs://b/team/app":                         "gcs map[bucket:b prefix:team/app] ",
		"gs://b/team/dev.tfstate":                 "gcs map[bucket:b prefix:team/] dev",
		"azurerm://acct/c/a/k":                    "azurerm map[container_name:c key:a/k storage_account_name:acct] ",
		"consul://h:8500/a/b?scheme=https":        "consul map[address:h:8500 path:a/b scheme:https] ",
		"remote://h/org/ws":                       "cloud map[hostname:h organization:org] ws",
		"postgres://u@h/d?schema_name=s&sslmode=": "pg map[conn_str:postgres://u@h/d?sslmode= schema_name:s table_name:] ",
	} {
		if kind, args, workspace, err := parseURL(text); err != nil || fmt.Sprint(kind, " ", args, " ", workspace) != want {
			t.Errorf("%s: %s %v %s, %v", text, kind, args, workspace, err)
		}
	}
}

// FuzzSourceText covers the readers of what describes a source: URLs, HCL, and a file's encoding.
func FuzzSourceText(f *testing.F) {
	for _, seed := range []string{"https://u:SECRET@h/p?q=1", "gs://b/a.tfstate", `a={b = [1, "c"]}`, "\xff\xfe{\x00}\x00", "\x1f\x8b\x08\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if kind, _, _, err := parseURL(text); err == nil && native[kind] == nil {
			t.Fatalf("%q gives the backend %q", text, kind)
		}
		if !strings.Contains(text, "e") { // 1e999999999 is a fair number to HCL, and slow to spell out
			_, _ = workdir.Override([]string{"k=" + text})
		}
		if plain, err := decode.Reader(bytes.NewReader([]byte(text)), 1<<16); err == nil {
			if _, err := tfstate.Read(plain, nil); errors.Is(err, ErrNoState) {
				t.Fatal("bad input passed for no state")
			}
		}
	})
}
