package source

import (
	"cmp"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const applyLock = `{"ID": "1", "Operation": "OperationTypeApply", "Who": "ci"}`

func withBackend(kind, body string) string {
	return fmt.Sprintf("terraform {\n backend %q {\n%s\n}\n}\n", kind, body)
}

func TestLocalStatesThatAreNotWhole(t *testing.T) {
	isolate(t)
	const state = `{"version": 4, "serial": 7, "lineage": "l", "resources": []}`
	newer := strings.Replace(state, "7", "8", 1)
	for name, c := range map[string]struct {
		files      map[string]string
		options    Options
		allowEmpty bool
		source     string
		want       string
	}{
		"errored":             {files: map[string]string{"b/terraform.tfstate": state, "b/errored.tfstate": newer}, want: "left a newer one in b/errored.tfstate"},
		"errored, and pushed": {files: map[string]string{"b/terraform.tfstate": newer, "b/errored.tfstate": newer}, want: "a@default ; b@default"},
		"of another lineage":  {files: map[string]string{"b/terraform.tfstate": state, "b/errored.tfstate": `{"serial": 9, "lineage": "m"}`}, want: "a@default ; b@default"},
		"errored at once":     {files: map[string]string{"b/errored.tfstate": newer}, want: "left a newer one"},
		"killed":              {files: map[string]string{"b/terraform.tfstate": state, "b/.terraform.tfstate.lock.info": applyLock}, want: "was killed and left its lock file (apply by ci)"},
		"killed at once":      {files: map[string]string{"b/.terraform.tfstate.lock.info": applyLock}, want: "was killed"},
		"a killed first plan": {files: map[string]string{"b/terraform.tfstate": "", "b/.terraform.tfstate.lock.info": `{"Operation": "OperationTypePlan"}`}, want: "a@default [b]"},
		"emptied":             {files: map[string]string{"b/terraform.tfstate": ""}, want: "b/terraform.tfstate: there is no state: the file is empty"},
		"deleted":             {files: map[string]string{"b/terraform.tfstate.backup": state}, want: "the file is empty or was deleted"},
		"an emptied workspace": {
			files: map[string]string{"a/terraform.tfstate.d/dev/terraform.tfstate": ""}, options: Options{Workspace: "*"}, source: "a", want: "the file is empty",
		},
		"a stack": {files: map[string]string{"b/terragrunt.stack.hcl": `unit "db" { path = "db" }`, "b/.terragrunt-stack/old/x": ""}, want: "b: its Terragrunt stack is not generated"},
		"a generated one": {
			files: map[string]string{"b/terragrunt.stack.hcl": `unit "db" { path = "db" }`, "b/.terragrunt-stack/db/terraform.tfstate": state}, want: "a@default ; db@default",
		},
		"Terraform Stacks": {files: map[string]string{"b/x.tfdeploy.hcl": ""}, source: "b", want: "Stacks are not supported"},
		"two environments": {files: map[string]string{"b/main.tf": withBackend("local", `path = "../a/terraform.tfstate"`)}, source: "{env}", want: "env=a (a) and env=b (b) lead to the same state"},

		"a workspace of a file": {options: Options{DefaultWorkspace: "dev"}, source: "a/terraform.tfstate", want: "the workspace dev is set"},
		"its own workspace": {
			files: map[string]string{"terraform.tfstate.d/dev/terraform.tfstate": state}, options: Options{Workspace: "dev"}, source: "terraform.tfstate.d/dev/terraform.tfstate", want: "@dev",
		},

		"no state yet":        {files: map[string]string{"b/main.tf": ""}, allowEmpty: true, source: "b", want: ""},
		"but another has one": {files: map[string]string{"b/main.tf": ""}, allowEmpty: true, source: "*", want: "there is no state"},
		"or it was lost":      {files: map[string]string{"b/terraform.tfstate": ""}, allowEmpty: true, source: "b", want: "the file is empty"},
		"or there is no path": {allowEmpty: true, source: "b", want: "no such file"},
		"or no such value":    {allowEmpty: true, options: Options{Select: []string{"env=b"}}, source: "{env}", want: "there is no state with env=b"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a/terraform.tfstate": state}
			for path, text := range c.files {
				files[path] = text
			}
			testenv.InTree(t, files)
			got := loadFor(t, Needs{AllowEmpty: c.allowEmpty}, c.options, Specs(cmp.Or(c.source, "**"))...)
			testenv.Has(t, got, c.want)
			if c.want == "" || strings.HasSuffix(c.want, "@default") {
				testenv.Equal(t, got, c.want)
			}
		})
	}
}

func TestDeepGlobsFollowLinks(t *testing.T) {
	isolate(t)
	testenv.InTree(t, map[string]string{"live/a/terraform.tfstate": goodState, "elsewhere/b/terraform.tfstate": goodState})
	for link, target := range map[string]string{"live/more": "../elsewhere", "live/a/up": "..", "elsewhere/back": "../live", "live/broken": "nothing"} {
		testenv.Check(t, os.Symlink(target, link))
	}
	testenv.Equal(t, load(t, Options{}, Specs("live/**")...), "a@default ; b@default")
}

func TestAGlobSkipsOnlyWhatWasNeverApplied(t *testing.T) {
	isolate(t)
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/empty":
			w.WriteHeader(http.StatusNoContent)
		case "/b/there/o":
			fmt.Fprint(w, "{}")
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	const gcs = "bucket = %q\naccess_token = \"t\"\nstorage_custom_endpoint = %q"
	for block, want := range map[string]string{
		withBackend("http", `address = "`+server+`/empty"`):   "a@default [b]",
		withBackend("http", `address = "`+server+`/hidden"`):  "or the credentials may not read it",
		withBackend("gcs", fmt.Sprintf(gcs, "there", server)): "a@default [b]",
		withBackend("gcs", fmt.Sprintf(gcs, "gone", server)):  "the bucket does not exist",
	} {
		testenv.InTree(t, map[string]string{"a/terraform.tfstate": goodState, "b/main.tf": block})
		testenv.Has(t, load(t, Options{}, Specs("**")...), want)
	}
}

func TestTheHTTPLockIsProbedBeforeTheDownload(t *testing.T) {
	isolate(t)
	for status, want := range map[int]string{
		http.StatusOK:         "[LOCK UNLOCK GET] [] <nil>",
		http.StatusForbidden:  "[LOCK GET] [the credentials may not take it] <nil>",
		http.StatusLocked:     "[LOCK] [] http://SERVER: the state is locked (apply by ci)",
		http.StatusBadGateway: "[LOCK] [] http://SERVER: the request for the state's lock got no answer",
	} {
		var requests, unchecked []string
		var mu sync.Mutex
		address := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			requests = append(requests, r.Method)
			if r.Method == "LOCK" {
				w.WriteHeader(status)
				fmt.Fprint(w, applyLock)
			} else {
				fmt.Fprint(w, goodState)
			}
		})
		spec := Spec{Backend: "http", Config: map[string]any{"address": address, "lock_address": address, "unlock_address": address}}
		stacks, err := Load(t.Context(), []Spec{spec}, Options{}, Needs{})
		for _, s := range stacks {
			unchecked = append(unchecked, s.UncheckedLock)
		}
		testenv.Has(t, fmt.Sprint(requests, unchecked, err), strings.Replace(want, "http://SERVER", address, 1))
	}
}

func TestS3LocksAndDigests(t *testing.T) {
	isolate(t)
	const denied = "<Error><Code>AccessDenied</Code><Message>not authorized to perform: %s</Message></Error>"
	digest := fmt.Sprintf(`{"Item": {"Digest": {"S": "%x"}}}`, md5.Sum([]byte(goodState)))
	for name, c := range map[string]struct{ lockFile, table, want string }{
		"a matching digest":       {table: digest, want: "@default"},
		"another digest":          {table: `{"Item": {"Digest": {"S": "0"}}}`, want: "does not match its digest"},
		"a denied table":          {table: `{"__type": "x#AccessDeniedException"}`, want: "denied the state's lock"},
		"a denied lock file":      {lockFile: fmt.Sprintf(denied, "s3:GetObject"), table: "{}", want: "denied the state's lock"},
		"one that may be missing": {lockFile: fmt.Sprintf(denied, "s3:ListBucket"), table: "{}", want: "@default"},
	} {
		t.Run(name, func(t *testing.T) {
			server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				switch {
				case r.Method == http.MethodPost && strings.Contains(c.table, "Denied"):
					http.Error(w, c.table, http.StatusBadRequest)
				case strings.Contains(string(body), "-md5"):
					fmt.Fprint(w, c.table)
				case r.Method == http.MethodPost:
					fmt.Fprint(w, "{}")
				case r.URL.Path == "/b/app":
					fmt.Fprint(w, goodState)
				case c.lockFile != "":
					http.Error(w, c.lockFile, http.StatusForbidden)
				default:
					w.WriteHeader(http.StatusNotFound)
				}
			})
			spec := spokenOverHTTP(server)["s3"]
			spec.Config["dynamodb_table"], spec.Config["dynamodb_endpoint"], spec.Config["use_lockfile"] = "t", server, true
			got := load(t, Options{Timeout: time.Second}, spec)
			testenv.Has(t, got, c.want)
			testenv.Equal(t, strings.Contains(got, "hint"), fmt.Sprint(c.want != "@default"))
		})
	}
}

func TestAFailedApplyKeepsEveryAttribute(t *testing.T) {
	isolate(t)
	const state = `{"version": 4, "outputs": {"o": {"value": 1}}, "resources": [
		{"type": "a", "name": "a", "instances": [{"attributes": {"ip": "x"}}, {"attributes": {}, %s}]}]}`
	for mark, want := range map[string]string{`"status": "tainted"`: "x", `"deposed": "1"`: "x", `"index_key": 1`: ""} {
		testenv.InTree(t, map[string]string{"s": fmt.Sprintf(state, mark)})
		options := Options{}
		options.Stdin = strings.NewReader(fmt.Sprintf(state, mark))
		needs := Needs{Keep: &tfstate.Keep{Attribute: func(_, _ string) bool { return false }}}
		loaded, err := Load(t.Context(), Specs("s", "-"), options, needs)
		testenv.Check(t, err)
		for _, l := range loaded {
			testenv.Equal(t, l.State.Resources[0].Get("ip").Text(), want)
		}
	}
}

func TestAnEditedBackend(t *testing.T) {
	isolate(t)
	const record = `{"backend": {"type": "local", "config": {"path": "dev"}}}`
	for name, c := range map[string]struct {
		block, more, cli string
		given            []string
		want             string
	}{
		"as recorded":             {block: `path = "dev"`, want: "@default"},
		"no CLI":                  {block: `path = "prod"`, want: "differs in path from what terraform init recorded (neither terraform nor tofu"},
		"an edit, says the CLI":   {block: `path = "prod"`, cli: "echo 'Error: Backend configuration changed' >&2; exit 1", want: "Backend configuration changed)"},
		"an override, it says":    {block: `path = "prod"`, cli: "echo default", want: "@default"},
		"settled":                 {block: `path = "prod"`, given: []string{"path=dev"}, want: "@default"},
		"a variable as recorded":  {block: `path = local.p`, more: "variable \"e\" { default = \"dev\" }\nlocals { p = var.e }", want: "@default"},
		"a variable that changed": {block: `path = local.p`, more: "variable \"e\" { default = \"prod\" }\nlocals { p = var.e }", want: "differs in path"},
		"one from -var":           {block: `path = lower(var.e)`, more: `variable "e" {}`, want: "@default"},
		"a function":              {block: `path = lower("DEV")`, want: "differs in path"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InTree(t, map[string]string{"main.tf": withBackend("local", c.block) + c.more, ".terraform/terraform.tfstate": record, "dev": goodState})
			bin := t.TempDir()
			t.Setenv("PATH", bin)
			if c.cli != "" {
				testenv.Check(t, os.WriteFile(bin+"/terraform", []byte("#!/bin/sh\n"+c.cli), 0o700))
			}
			testenv.Has(t, load(t, Options{BackendConfig: c.given}, Specs(".")...), c.want)
		})
	}
}

func TestErrorsHoldNoCredential(t *testing.T) {
	t.Setenv("ARM_ACCESS_KEY", "SECRET-of-the-environment")
	o := &origin{args: backend.Args{Values: map[string]any{"token": "SECRET-of-the-block", "address": "https://u:SECRET-of-a-URL@h"}}}
	leaky := errors.New("SECRET-of-the-environment SECRET-of-the-block SECRET-of-a-URL https://u:SECRET@h/p?sig=SECRET")
	testenv.Equal(t, o.explainAt("s", leaky), "s: [hidden] [hidden] [hidden] https://h/p")
}
