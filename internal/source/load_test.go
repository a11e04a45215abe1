package source

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// load spells each state that was read, or the error.
func load(t *testing.T, options Options, specs ...Spec) string {
	return loadFor(t, Needs{}, options, specs...)
}

func loadFor(t *testing.T, needs Needs, options Options, specs ...Spec) string {
	options.MaxSize = 1 << 20
	loaded, err := Load(t.Context(), specs, options, needs)
	if err != nil {
		return err.Error()
	}
	var parts []string
	for _, l := range loaded {
		parts = append(parts, strings.NewReplacer("map[]", "", "[]", "").Replace(fmt.Sprint(l.Label, "@", l.Workspace, l.Wildcards, l.PassedOver, l.Refusals)))
	}
	return strings.Join(strings.Fields(strings.Join(parts, "; ")), " ")
}

func TestGlobs(t *testing.T) {
	isolate(t)
	testenv.InTree(t, map[string]string{
		"envs/dev/app/terraform.tfstate": goodState, "envs/dev/db/terraform.tfstate": goodState, "envs/prod/app/terraform.tfstate": "{broken",
		"pods/a/terraform.tfstate.d/dev/terraform.tfstate": goodState, "pods/a/terraform.tfstate.d/prod/terraform.tfstate": goodState,
		"pods/b/terraform.tfstate.d/prod/terraform.tfstate": goodState,
		"live/a/terraform.tfstate":                          goodState, "live/x/b/terraform.tfstate": goodState, "live/x/b/terraform.tfstate.backup": "{broken",
		"live/modules/m/main.tf": "", "live/new/main.tf": "", "live/a/.cache/terraform.tfstate": "{broken", "odd/{x}": goodState,
	})
	dev := Options{Select: []string{"env=dev"}}
	for _, c := range []struct {
		options Options
		specs   []Spec
		want    string
	}{
		{dev, Specs("envs/{env}/*", "live/a"), "app@defaultmap[env:dev] ; db@defaultmap[env:dev] ; a@default"},
		{Options{}, Specs("envs/{env}/*"), "envs/prod/app"},
		{Options{Select: []string{"env=prdo"}}, Specs("envs/{env}/*"), "there is no state with env=prdo\n  hint: the values are: dev, prod"},
		{Options{Select: []string{"evn=dev"}}, Specs("envs/{env}/*"), "no source has a wildcard {evn}\n  hint: the wildcards are: env"},
		{Options{Select: []string{"env=.."}}, Specs("envs/{env}/*"), "is not NAME=VALUE"},
		{Options{}, []Spec{{Path: "pods/*", Workspace: "{env}"}}, "a@devmap[env:dev] ; a@prodmap[env:prod] ; b@prodmap[env:prod]"},
		{dev, []Spec{{Path: "pods/*", Workspace: "{env}"}}, "a@devmap[env:dev] [pods/b]"},
		{Options{Select: []string{"env=x"}}, []Spec{{Path: "pods/*", Workspace: "{env}"}}, "the values are: dev, prod"},
		{Options{Workspace: "dev"}, Specs("pods/*"), "a@dev [pods/b]"},
		{Options{Workspace: "dev"}, Specs("pods/a", "pods/b"), "workspace dev: there is no state"},
		{Options{Workspace: "test"}, Specs("pods/*"), "workspace test: there is no state"},
		{Options{}, Specs("live/**"), "a@default [live/modules/m live/new] ; b@default"},
		{Options{}, Specs("live/x/**/terraform.*"), "b@"},
		{Options{}, Specs("live/*"), "there is no state"},
		{Options{}, Specs("live/modules/**"), "the glob matches nothing"},
		{Options{}, Specs("odd/{x}"), "{x}@"},
	} {
		testenv.Has(t, load(t, c.options, c.specs...), c.want)
	}
}

func TestGlobsInABucket(t *testing.T) {
	isolate(t)
	t.Setenv("AWS_ACCESS_KEY_ID", "id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "key")
	keys := []string{"dev/app.tfstate", "dev/app.tfstate.backup", "dev/app.tfstate.tflock", "dev/x/", "dev/x/db.tfstate", "env:/blue/dev/app.tfstate", "prod/app.tfstate"}
	var prefixes []string
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Query().Has("list-type"):
			prefixes = append(prefixes, r.FormValue("prefix"))
			fmt.Fprint(w, "<ListBucketResult>")
			for _, key := range keys {
				if strings.HasPrefix(key, r.FormValue("prefix")) {
					fmt.Fprintf(w, "<Contents><Key>%s</Key></Contents>", key)
				}
			}
			fmt.Fprint(w, "</ListBucketResult>")
		case strings.HasSuffix(r.URL.Path, ".tfstate"):
			fmt.Fprint(w, goodState)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	for _, c := range []struct {
		options   Options
		key, want string
	}{
		{Options{}, "{env}/**", "dev-app@defaultmap[env:dev] ; db@defaultmap[env:dev] ; prod-app@defaultmap[env:prod] listed []"},
		{Options{Select: []string{"env=dev"}}, "{env}/a*", "app@defaultmap[env:dev] listed [dev/a]"},
		{Options{Workspace: "blue"}, "d*/*", "app@blue listed [env:/blue/d]"},
		{Options{Workspace: "{colour}"}, "dev/*", "app@bluemap[colour:blue] ; app@defaultmap[colour:default] listed [dev/ env:/]"},
		{Options{}, "none/*", "the glob matches no state of the workspace default listed [none/]"},
	} {
		prefixes = nil
		got := load(t, c.options, Spec{Path: "s3://b/" + c.key + "?region=r&use_path_style=true&endpoint=" + server})
		testenv.Has(t, fmt.Sprint(got, " listed ", prefixes), c.want)
	}
}

func TestJSONThatIsNoState(t *testing.T) {
	isolate(t)
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{"/error": `{"error": "blocked", "ip": "192.0.2.77"}`, "/blank": "{}", "/outputs": `{"a": {"value": 1, "sensitive": false}}`}[r.URL.Path])
	})
	for path, want := range map[string]string{"/error": "not a Terraform state or the result of output -json", "/blank": "neither a state nor outputs", "/outputs": "outputs@default"} {
		testenv.Has(t, load(t, Options{}, Spec{Path: server + path}), want)
		testenv.Has(t, load(t, Options{}, Spec{Backend: "http", Config: map[string]any{"address": server + path}}), "the response is not a Terraform state")
	}
	testenv.Has(t, loadFor(t, Needs{BareValues: true}, Options{}, Spec{Path: server + "/error"}), "error@default")
}

func TestADirectorysBackend(t *testing.T) {
	isolate(t)
	t.Setenv("PATH", "")
	var asked string
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked = r.URL.Path
		fmt.Fprint(w, goodState)
	})
	block := func(text string) string { return "terraform {\n" + text + "\n}" }
	staging := block(`backend "http" { address = "` + server + `/staging" }`)
	record := `{"backend": {"type": "http", "config": {"address": "` + server + `/recorded"}}}`
	type files = map[string]string
	for _, c := range []struct {
		files    files
		variable string
		options  Options
		want     string
	}{
		{files{"main.tf": staging}, "TF_CLI_ARGS_init=-upgrade '-backend-config=address=" + server + "/prod'", Options{}, "/prod"},
		{files{"main.tf": staging}, "TF_CLI_ARGS_init=-backend-config address=x", Options{BackendConfig: []string{"address=" + server + "/own"}}, "/own"},
		{files{"main.tf": staging, ".terraform/terraform.tfstate": record}, "", Options{}, "differs in address from what terraform init recorded"},
		{files{"main.tf": "", ".terraform/terraform.tfstate": record}, "", Options{}, "its files now name none"},
		{files{"main.tf": block("backend \"http\" {\n address = var.a\n username = var.u\n}")}, "", Options{BackendConfig: []string{"username=u"}}, "no constant for address"},
		{files{"main.tf": block(`backend "s3" {}`), "terragrunt.hcl.json": "{}"}, "", Options{}, "terragrunt is not on PATH"},
		{files{"main.tf": staging, "terragrunt.hcl": ""}, "", Options{}, "/staging"},
		{files{"main.tf": block("cloud {}")}, "", Options{Workspace: "*"}, "add tags to the block"},
	} {
		t.Run(c.want, func(t *testing.T) {
			testenv.InTree(t, c.files)
			name, value, _ := strings.Cut(cmp.Or(c.variable, "UNUSED"), "=")
			t.Setenv(name, value)
			asked = ""
			got := load(t, c.options, Spec{Path: "."})
			testenv.Has(t, got+asked, c.want)
		})
	}
}

func TestOtherSpellingsOfASetting(t *testing.T) {
	isolate(t)
	testenv.InTree(t, map[string]string{"aws.ini": "[profile ci]\naws_access_key_id = id\naws_secret_access_key = key"})
	t.Setenv("AWS_SHARED_CONFIG_FILE", "aws.ini")
	server := testenv.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/b/app" && r.URL.Path != "/storage/v1/b/b/o/default.tfstate" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, goodState)
	})
	testenv.Has(t, load(t, Options{}, Spec{Path: "s3://b/app?region=r&profile=ci&use_path_style=true&endpoint=" + server}), "app@default")
	testenv.Has(t, load(t, Options{}, Spec{Path: "gs://b?access_token=t&storage_custom_endpoint=" + server + "/storage/v1/b"}), "b@default")
}

func TestAnEndlessErrorFromS3(t *testing.T) {
	isolate(t)
	server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		for err := error(nil); err == nil; {
			_, err = w.Write(make([]byte, 1<<16))
		}
	})
	testenv.Has(t, load(t, Options{}, spokenOverHTTP(server)["s3"]), "403")
}
