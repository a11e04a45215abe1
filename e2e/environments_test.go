//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// The commands are those of the example's README.
func TestEnvironmentsExample(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform", "ansible-playbook")
	sh.Copy("examples/environments", ".")
	_, block, _ := strings.Cut(sh.Read("README.md"), "```sh\n")
	commands := strings.Split(block, "\n")
	sh.Run(commands[0])
	sh.Expect(0, commands[1], "app-1.dev uses dev.db.example.com:5432", "app-2.prod uses prod.db.example.com:5432").Lacks(t, "WARNING")
	sh.Expect(0, commands[3], "prod.db.example.com:5432\n")
	sh.Expect(0, commands[4], "app-2.prod: added")
	sh.Expect(0, "tf-inventory drift --select env=dev", "No drift")

	sh.Write("envs/prod/database/terraform.tfstate", "{broken")
	sh.Expect(0, commands[2], "app-1.dev uses dev.db").Lacks(t, "prod")
	sh.Expect(1, "tf-inventory", "envs/prod/database")
}

func TestTerragruntTree(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "tofu", "terragrunt")
	sh.Write("modules/node/main.tf", `variable "name" {}
		output "nodes" { value = { (var.name) = { ansible_host = "127.0.0.1" } } }`)
	sh.Write("live/root.hcl", `remote_state {
			backend  = "local"
			generate = { path = "backend.tf", if_exists = "overwrite" }
			config   = { path = "${get_parent_terragrunt_dir()}/../states/${path_relative_to_include()}/state.json" }
		}`)
	for _, unit := range []string{"dev/eu/web", "prod/eu/web", "prod/db", "prod/never"} {
		sh.Write("live/"+unit+"/terragrunt.hcl", fmt.Sprintf(`include { path = find_in_parent_folders("root.hcl") }
			terraform { source = %q }
			inputs = { name = %q }`, sh.Path("modules/node"), strings.ReplaceAll(unit, "/", "-")))
		if unit != "prod/never" {
			sh.Run("cd live/" + unit + " && terragrunt apply -auto-approve")
		}
	}
	expectHosts(sh, "tf-inventory 'live/{env}/**'", "dev-eu-web prod-db prod-eu-web")
	expectHosts(sh, "tf-inventory 'live/{env}/**' --select env=dev", "dev-eu-web")
	sh.Expect(0, "tf-inventory explain 'live/{env}/**'", "live/prod/never", "env=prod")
}

// A spy passes requests on to a server, and remembers them.
type spy struct {
	lock sync.Mutex
	seen []string
}

func (s *spy) before(server string) http.HandlerFunc {
	target, _ := url.Parse(server)
	proxy := httputil.NewSingleHostReverseProxy(target)
	return func(w http.ResponseWriter, r *http.Request) {
		path, _ := url.QueryUnescape(r.RequestURI)
		s.lock.Lock()
		s.seen = append(s.seen, path)
		s.lock.Unlock()
		proxy.ServeHTTP(w, r)
	}
}

// take returns the requests since the last call.
func (s *spy) take() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	seen := strings.Join(s.seen, "\n")
	s.seen = nil
	return seen
}

// A bucket is a store that holds files under any key.
type bucket struct {
	put  func(key, content string) error
	glob string // its URL, with %s for the key
	env  []string
	spy  *spy
}

func TestGlobsInBuckets(t *testing.T) {
	t.Parallel()
	s3 := func(t *testing.T, sh *testenv.Shell) store { return startS3(t, sh, "") }
	for name, start := range map[string]func(*testing.T, *testenv.Shell) store{"s3": s3, "gcs": startGCS, "azurerm": startAzure} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			s := start(t, sh.In("../server"))
			sh = sh.With(s.env...).With(s.bucket.env...)
			var uploads errgroup.Group
			uploads.SetLimit(8)
			put := func(key, content string) { uploads.Go(func() error { return s.bucket.put(key, content) }) }
			for i := range 1100 { // these sort first, and fill the first page
				put(fmt.Sprintf("live/dev/a/%04d.log", i), "no state")
			}
			for key, host := range map[string]string{"live/dev/web": "dev-web", "live/dev/eu/db": "dev-db", "live/prod/web": "prod-web", "old/dev/web": "old"} {
				put(key+".tfstate", string(fleet.Of(ec2(host, "i-"+host, fmt.Sprint("192.0.2.", len(key)), "")).Bytes(fleet.V4)))
			}
			put("live/dev/web.tfstate.backup", "no state")
			testenv.Check(t, uploads.Wait())

			line := "tf-inventory '" + fmt.Sprintf(s.bucket.glob, "live/{env}/**/*.tfstate") + "'"
			expectHosts(sh, line, "dev-db dev-web prod-web")
			testenv.Has(t, s.bucket.spy.take(), "live/prod/web.tfstate")
			expectHosts(sh, line+" --select env=dev", "dev-db dev-web")
			requests := s.bucket.spy.take()
			testenv.Has(t, requests, "prefix=live/")
			if strings.Contains(requests, "prod/web") {
				t.Errorf("a state outside select was requested:\n%s", requests)
			}

			if name != "azurerm" { // which locks the state's own blob
				testenv.Check(t, s.bucket.put("live/dev/first.tfstate.tflock", "{}"))
				sh.Expect(1, line, "live/dev/first.tfstate", "locked")
			}
		})
	}
}
