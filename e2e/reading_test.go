//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// askAnsible runs Python with Ansible's own modules, on inputs as JSON, and returns its answers.
func askAnsible(sh *testenv.Shell, inputs []string, program string) []string {
	text, _ := json.Marshal(inputs)
	sh.Write("inputs.json", string(text))
	sh.Write("ask.py", "import json\n"+program+"\nprint(json.dumps([answer(text) for text in json.load(open('inputs.json'))]))\n")
	python := filepath.Join(filepath.Dir(testenv.Tool(sh.T, "newest/ansible")), "python")
	var answers []string
	testenv.Check(sh.T, json.Unmarshal([]byte(sh.Run(python+" ask.py")), &answers))
	if refused := len(answers) - len(slices.DeleteFunc(slices.Clone(answers), func(a string) bool { return a == "error" })); refused > len(inputs)*3/4 {
		sh.T.Fatalf("Ansible refuses %d of %d inputs, so too little is compared", refused, len(inputs))
	}
	return answers
}

// drawTexts joins up to most of the pieces, count times.
func drawTexts(count, most int, pieces ...string) []string {
	random := rand.New(rand.NewPCG(9, 10))
	texts := make([]string, count)
	for i := range texts {
		for range 1 + random.IntN(most) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return texts
}

func TestHostPatternsAsAnsibleReadsThem(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	inv, err := static.Load(sh.Write("hosts", "lone\n10.0.0.1\n[web]\nweb1\nweb2\nweb3.lan\n[db]\ndb1\nweb2\n[site:children]\nweb\n[spare]\n"))
	testenv.Check(t, err)
	terms := strings.Fields(`web db site spare all ungrouped web1 lone 10.0.0.1 22 a* w* *1 web? web[0] web[-1] web[1:] web[0:1] web[1:0] web[!1] [dw]* ~a ~web\d$ x`)
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for range 2000 {
		pattern := terms[random.IntN(len(terms))]
		for range random.IntN(4) {
			pattern += []string{":", ",", ", ", ":&", ",&", ":!", ",!"}[random.IntN(7)] + terms[random.IntN(len(terms))]
		}
		patterns = append(patterns, pattern)
	}
	answers := askAnsible(sh, patterns, `from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
manager = InventoryManager(DataLoader(), ["hosts"])
def answer(pattern):
    try:
        return " ".join(sorted(host.name for host in manager.get_hosts(pattern)))
    except Exception:
        return "error"`)
	matcher := playbook.NewMatcher(inv.Inventory)
	for i, pattern := range patterns {
		hosts := matcher.Hosts(playbook.Terms(pattern))
		slices.Sort(hosts)
		if got := strings.Join(hosts, " "); got != answers[i] && answers[i] != "error" {
			t.Errorf("%s selects %q, and in Ansible %q", pattern, got, answers[i])
		}
	}
}

func TestYAMLScalarsAsAnsibleReadsThem(t *testing.T) {
	t.Parallel()
	scalars := drawTexts(4000, 4, strings.Fields("0 1 7 9 30 59 60 . : _ - + e e+ x o b f ? ~ yes No oN null 99999999999999999999")...)
	for i := range scalars {
		scalars[i] = "a: " + scalars[i]
	}
	answers := askAnsible(newShell(t), scalars, `from ansible.parsing.utils.yaml import from_yaml
def answer(text):
    try:
        return json.dumps(from_yaml(text), allow_nan=False)
    except Exception:
        return "error"`)
	for i, text := range scalars {
		if answers[i] == "error" {
			continue
		}
		root, err := yamlfile.Parse([]byte(text))
		testenv.Check(t, err)
		value, err := yamlfile.Value(root)
		testenv.Check(t, err)
		if want := jsonvar.Parse(answers[i]); !reflect.DeepEqual(value, want) {
			t.Errorf("%s is %#v, and in Ansible %#v", text, value, want)
		}
	}
}

func TestAnsiblesConfigAsAnsibleReadsIt(t *testing.T) {
	sh := newShell(t)
	texts := drawTexts(500, 7, "[defaults]\n", "[DEFAULT]\n", "[Defaults]\n", "remote_user = a", "REMOTE_USER:b", "remote_user='c d'", " ;e", "\t;f", ";g", " #h", "\n", "\r\n", "\n  i", "\n#j\n")
	for i := range texts {
		texts[i] = "[defaults]\n" + texts[i]
	}
	answers := askAnsible(sh, texts, `from ansible.config.manager import ConfigManager
manager = ConfigManager()
def answer(text):
    name = f"{abs(hash(text))}.cfg"  # as Ansible remembers each file
    open(name, "w", newline="").write(text)
    try:
        manager._parse_config_file(name)
        return manager.get_config_value("DEFAULT_REMOTE_USER", cfile=name) or ""
    except Exception:
        return "error"`)
	t.Setenv("ANSIBLE_CONFIG", sh.Path("drawn.cfg"))
	for i, text := range texts {
		sh.Write("drawn.cfg", text)
		// Blank lines within a value of several lines mean nothing to any setting.
		got := strings.Fields(setup.Load().Value("", "defaults.remote_user"))
		if answers[i] != "error" && !slices.Equal(got, strings.Fields(answers[i])) {
			t.Errorf("%q gives %q, and in Ansible %q", text, got, answers[i])
		}
	}
}

func TestWaitAsksSSHForTheEndpoint(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t)
	server := newSSHD(sh, "server").start()
	writeState(sh, ec2("a", "i-1", "127.0.0.9", ""))
	sh.Write("config", fmt.Sprintf("Host 127.0.0.9\n  HostName 127.0.0.1\n  Port %d\n", server.port))
	sh.Expect(0, "tf-inventory wait --timeout 20s --var 'ansible_ssh_common_args=-F config'", "1 host ready")
}

func TestThePluginListsAsTheScriptDoes(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newPluginShell(t, prefix+"ansible-inventory", prefix+"ansible-playbook")
			var downloads atomic.Int32
			server := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
				downloads.Add(1)
				state := fleet.Of(ec2("a", "i-1", "127.0.0.1", ""), ec2("b", "i-2", "127.0.0.2", ""), ec2("c", "i-3", "127.0.0.3", ""))
				state.Outputs = map[string]fleet.Output{"text": {Value: "True"}, "marks": {Value: []any{"{{ 1 }}", "x"}}, "key": {Value: "MARKER", Sensitive: true}}
				_, _ = w.Write(state.Bytes(fleet.V4))
			})
			keys := "plugin: tf-inventory\nsources: ['" + server + "']\noutput_vars: all\nvars: {twice: '{{ 2 * 2 }}', ansible_connection: local}\n"
			sh.Write("script", "#!/usr/bin/env tf-inventory\n"+keys)
			sh.Write("plugin.yml", keys)
			testenv.Equal(t, sh.Run("chmod -x plugin.yml && ansible-inventory -i plugin.yml --list"), sh.Run("ansible-inventory -i script --list"))

			sh.Write("group_vars/all.yml", `text: "{{ lookup('tf_inventory.core.value', 'output.text') }}"`+"\n"+
				`key: "{{ lookup('tf_inventory.core.value', 'output.key') }}"`)
			sh.Write("site.yml", `- hosts: all
  gather_facts: false
  tasks:
    - assert: {that: "text is string and key | length == 6"}
    - assert: {that: "text == 'True'"}
    - raw: "! grep -rs MARK[E]R ~/.ansible/tmp $TMPDIR"
`)
			downloads.Store(0)
			sh.Run("ansible-playbook -i script site.yml")
			testenv.Equal(t, downloads.Load(), "2") // the inventory's, and the lookup's
			testenv.Eventually(t, "the server's end", func() bool { return sh.Try("grep -qs '__looku[p].*"+sh.Home+"' /proc/[0-9]*/cmdline").Code != 0 })
		})
	}
}
