//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
)

// hcpStandIn answers the calls of HCP Terraform's API that reading needs, one workspace to a page.
func hcpStandIn(t *testing.T, locked *atomic.Bool) http.Handler {
	tags := map[string]string{"app-dev": "app", "app-new": "app", "app-prod": "app", "net": "network"}
	names := []string{"app-dev", "app-new", "app-prod", "net"}
	workspace := func(name string) fleet.Object {
		return fleet.Object{
			"id": "ws-" + name, "type": "workspaces",
			"attributes": fleet.Object{
				"name": name, "locked": name == "app-dev" && locked.Load(), "permissions": fleet.Object{"can-read-state-versions": true},
			},
			"relationships": fleet.Object{"locked-by": fleet.Object{"data": fleet.Object{"id": "run-7", "type": "runs"}}},
		}
	}
	mux := http.NewServeMux()
	api := func(pattern string, answer func(*http.Request) any) {
		mux.HandleFunc("GET hcp.test/api/v2/"+pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer letmein1" {
				w.WriteHeader(http.StatusUnauthorized)
			} else if document := answer(r); document == nil {
				w.WriteHeader(http.StatusNotFound)
			} else {
				_ = json.NewEncoder(w).Encode(document)
			}
		})
	}
	mux.HandleFunc("hcp.test/.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"tfe.v2": "/api/v2/"}`) })
	api("organizations/acme/workspaces", func(r *http.Request) any {
		found := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return !strings.Contains(name, r.FormValue("search[name]")) || !strings.HasPrefix(tags[name], r.FormValue("search[tags]"))
		})
		page, _ := strconv.Atoi(r.FormValue("page[number]"))
		page = max(page, 1)
		var next any
		if page < len(found) {
			next = page + 1
		}
		return fleet.Object{"data": []any{workspace(found[page-1])}, "meta": fleet.Object{"pagination": fleet.Object{"next-page": next}}}
	})
	api("organizations/acme/workspaces/{name}", func(r *http.Request) any {
		if tags[r.PathValue("name")] == "" {
			return nil
		}
		return fleet.Object{"data": workspace(r.PathValue("name"))}
	})
	api("workspaces/{id}/current-state-version", func(r *http.Request) any {
		if r.PathValue("id") == "ws-app-new" {
			return nil
		}
		return fleet.Object{"data": fleet.Object{"attributes": fleet.Object{"hosted-state-download-url": "https://archive.test/" + r.PathValue("id") + "?sig=1"}}}
	})
	mux.HandleFunc("archive.test/{id}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another server")
		}
		_, _ = w.Write(fleet.Of(ec2(strings.TrimPrefix(r.PathValue("id"), "ws-"), "i-1", fmt.Sprint("127.0.0.", len(r.PathValue("id"))), "")).Bytes(fleet.V4))
	})
	return mux
}

func TestRemoteAndCloud(t *testing.T) {
	t.Parallel()
	var locked atomic.Bool
	bare := newShell(t)
	_, env := serveTLS(t, bare, hcpStandIn(t, &locked), "hcp.test", "archive.test")
	bare = bare.With(env...)
	sh := bare.With("TF_TOKEN_hcp_test=letmein1")
	configure := func(block, workspaces string) {
		sh.Write("main.tf", "terraform {\n "+block+" {\n hostname = \"hcp.test\"\n organization = \"acme\"\n workspaces {\n"+workspaces+"\n}\n}\n}\n")
	}

	configure(`backend "remote"`, `prefix = "app-"`)
	expectHosts(sh, "tf-inventory --workspace prod", "app-prod")
	expectHosts(sh, "tf-inventory --workspace '*'", "app-dev app-prod")
	sh.Expect(1, "tf-inventory", "dev, new, prod")
	sh.Expect(1, "tf-inventory --workspace new", "no state")
	configure(`backend "remote"`, `name = "net"`)
	expectHosts(sh, "tf-inventory", "net")
	configure("cloud", `name = "net"`)
	sh.Expect(0, "tf-inventory", "workspace_net")
	sh.Expect(1, "tf-inventory --workspace app-dev", "no state")
	configure("cloud", `tags = ["app"]`)
	expectHosts(sh, "tf-inventory --workspace '*'", "app-dev app-prod")
	sh.Expect(1, "tf-inventory --workspace net", "no state")
	sh.Write(".terraform/terraform.tfstate", `{"version": 3, "backend": {"type": "cloud", "config": {"hostname": "hcp.test", "organization": "acme",
		"token": null, "workspaces": {"name": null, "project": null, "tags": {"value": ["network"], "type": ["tuple", ["string"]]}}}}}`)
	expectHosts(sh, "tf-inventory --workspace '*'", "net")

	const url = "tf-inventory remote://hcp.test/acme/app-dev"
	bare.Expect(1, url, "TF_TOKEN_hcp_test")
	bare.With("TF_TOKEN_hcp_test="+wrongSecret).Expect(1, url, "401").Lacks(t, wrongSecret)
	sh.With("SSL_CERT_FILE=/dev/null").Expect(1, url, "certificate")
	bare.Write("../.terraform.d/credentials.tfrc.json", `{"credentials": {"hcp.test": {"token": "letmein1"}}}`)
	expectHosts(bare, url, "app-dev")

	locked.Store(true)
	sh.Expect(1, url, "is locked", "run-7")
	expectHosts(sh, url+" --lock=false", "app-dev")
}
