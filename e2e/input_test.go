//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "bash")
	files := map[string]string{
		"my state.json": string(fleet.Of(ec2("zürich", "i-1", "192.0.2.1", "10.0.0.1")).Bytes(fleet.V4)),
		"outputs.json":  "{\n\"nodes\": {\"sensitive\": false, \"value\": {\"köln\": {\"host\": \"192.0.2.2\"}}}\n}\n",
		"inventory":     "# Zürich\nplugin: tf-inventory\nsources:\n  - my state.json\n  - outputs.json\nvars:\n  site: Zürich\n",
	}
	var want string
	for i, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			for name, text := range files {
				saved, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", newline))
				testenv.Check(t, err)
				sh.Write(name, saved)
			}
			got := sh.Expect(0, "tf-inventory inventory", "zürich", "köln", "Zürich").Stdout
			if want == "" {
				want = got
			}
			if piped := sh.Run(`gzip <outputs.json | bash -c 'tf-inventory inventory <(cat "my state.json") -'`); got != want || piped != want {
				t.Errorf("encoding %d with %q gives\n%s%swant\n%s", i, newline, got, piped, want)
			}
		}
	}
}

// plant puts a value at a catalogue path.
func plant(steps []string, value any) any {
	switch {
	case len(steps) == 0:
		return value
	case steps[0] == "*":
		return []any{plant(steps[1:], value)}
	}
	return fleet.Object{steps[0]: plant(steps[1:], value)}
}

func TestSecretsAppearNowhere(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	secretState := func(marker string) fleet.Fleet {
		var instances []fleet.Instance
		for _, p := range catalog.Providers() {
			for name, m := range p.Machines {
				for i, path := range append(catalog.Paths{"password", "deep.*.api_key", "user_data", "marked"}, m.Secret...) {
					attributes := plant(catalog.Steps(path), marker).(fleet.Object)
					attributes["id"], attributes["dsn"], attributes["pem"] = fmt.Sprint(name, i), "db://u:"+marker+"@h", "-----BEGIN PRIVATE KEY-----\n"+marker
					in := fleet.Instance{Type: name, Name: fmt.Sprint("n", i), Attributes: attributes, Sensitive: [][]string{{"marked"}, {"tags", "Licence"}}}
					if name == "aws_instance" {
						attributes["tags"] = fleet.Object{"Licence": marker, "db_password": marker}
						attributes["tags_all"] = attributes["tags"]
					}
					instances = append(instances, in)
				}
			}
		}
		f := fleet.Of(instances...)
		f.Outputs = map[string]fleet.Output{
			"hidden": {Value: fleet.Object{marker: fleet.Object{"ansible_host": "192.0.2.1", "note": marker}}, Sensitive: true}, "db_token": {Value: marker},
			"nodes": {Value: fleet.Object{"rack": fleet.Object{"host": "192.0.2.2", "port": 22, "root_pass": marker, "login": fleet.Object{"Password": marker}}}},
		}
		return f
	}
	sh.Write("old.tfstate", string(secretState("MARKER1").Bytes(fleet.V4)))
	sh.Write("new.json", string(secretState("MARKER2").Bytes(fleet.Show)))
	sh.Write("cut.tfstate", sh.Read("old.tfstate")[:strings.Index(sh.Read("old.tfstate"), "MARKER1")+7])
	sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nattributes: all\noutput_vars: all\nrequire_tags: []\noutputs: [nodes]\nhosts_from: [resources, outputs]\n"+
		"keyed_groups: [{key: tags}]\ncompose: {every: tf_outputs, below: deep}")
	for _, file := range []string{"old.tfstate", "new.json"} {
		for _, args := range []string{
			"", "--host rack", "--format table", "--format ini", "--format yaml", "--format ssh-config", "--format hosts", "--format mermaid", "--graph",
			"explain --all", "explain --host aws_instance.n0", "--compat terraform-inventory", "--compat sacloud", "--compat kubespray",
			"diff old.tfstate", "diff --format json old.tfstate",
		} {
			sh.Expect(0, "tf-inventory "+args+" "+file).Lacks(t, "MARKER")
		}
		for _, args := range []string{"--strict --filter 'user_data + 1'", "--address public", "--output nope", "--filter false", "cut.tfstate"} {
			sh.Expect(1, "tf-inventory "+args+" "+file).Lacks(t, "MARKER")
		}
	}
	sh.Expect(0, "tf-inventory old.tfstate --attributes user_data", "MARKER1") // the marker can show

	var listed struct {
		Meta struct{ Hostvars map[string]json.RawMessage } `json:"_meta"`
	}
	testenv.Check(t, json.Unmarshal([]byte(sh.Run("tf-inventory old.tfstate")), &listed))
	checked := 0
	for name, vars := range listed.Meta.Hostvars {
		if checked++; checked%10 == 0 && sh.Run("tf-inventory old.tfstate --host "+name) != string(vars)+"\n" {
			t.Errorf("--host %s disagrees with --list", name)
		}
	}
}
