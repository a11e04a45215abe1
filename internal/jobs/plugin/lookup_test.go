//go:build unix

package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// The server is this program, started again.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == LookupCommand {
		_, _ = Lookup(context.Background(), os.Args[2])
		return
	}
	m.Run()
}

func ask(t *testing.T, r LookupRequest) string {
	r.Directory, r.Ansible = "run", os.Getpid()
	argument, _ := json.Marshal(r)
	text, err := Lookup(t.Context(), string(argument))
	return fmt.Sprint(string(text), err)
}

func TestAStateIsDownloadedOnce(t *testing.T) {
	var downloads atomic.Int32
	server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"version": 4, "outputs": {"n": {"value": %d}, "key": {"value": "{{ SECRET }}", "sensitive": true}}, "resources": []}`, downloads.Add(1))
	})
	text := "\ufeffplugin: tf-inventory\nsources: ['" + server + "']\n"
	testenv.InTree(t, map[string]string{"inventory/a.yml": text, "inventory/a.yml~": text, "inventory/b.aws_ec2.yml": "plugin: amazon.aws.aws_ec2", "run/.keep": ""})
	request := LookupRequest{Sources: []string{"inventory"}, References: []string{"output.n", "output.key"}}
	for range 3 {
		testenv.Equal(t, ask(t, request), `{"values":[1,"{{ SECRET }}"],"secrets":["{{ SECRET }}"]}<nil>`)
	}
	request.Refresh = true
	testenv.Has(t, ask(t, request), `"values":[2,`)
	testenv.Has(t, ask(t, LookupRequest{Config: "inventory/a.yml", References: []string{"output.none"}}), "there is no output.none")
	testenv.Equal(t, downloads.Load(), "2")
	testenv.Has(t, ask(t, LookupRequest{Sources: []string{"run"}}), "contain 0 configs")
}

func TestALocalStateIsReadEachTime(t *testing.T) {
	testenv.InTree(t, map[string]string{"c.yml": "plugin: tf-inventory", "run/.keep": ""})
	for _, value := range []string{"1", "2"} {
		testenv.Check(t, os.WriteFile("terraform.tfstate", []byte(`{"version": 4, "outputs": {"n": {"value": `+value+`}}, "resources": []}`), 0o600))
		testenv.Has(t, ask(t, LookupRequest{Config: "c.yml", References: []string{"output.n"}}), `"values":[`+value+`]`)
	}
}
