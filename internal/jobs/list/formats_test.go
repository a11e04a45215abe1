package list

import (
	"os"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func parsed(t *testing.T, text string) *inventory.Inventory {
	inv, err := static.Parse([]byte(text))
	testenv.Check(t, err)
	return inv
}

func TestEachFormat(t *testing.T) {
	inv := parsed(t, `
lone ansible_connection=local
[web]
web-1 ansible_host=10.0.0.1 ansible_port=2222 ansible_ssh_private_key_file='my 100% key' ansible_ssh_common_args='-A -o ProxyCommand=nc -o Host=x -oCompression=yes'
10.0.0.2
[front/end:children]
web
[web:vars]
ansible_user=ops
`)
	web := inv.Host("web-1")
	web.Via, web.ViaUser, web.ViaPort = "10.0.0.2", "jump", "22"
	for format, want := range map[string]string{
		"hosts": "10.0.0.1\tweb-1\n",
		"graph": `@all:
  |--@ungrouped:
  |  |--lone
  |--@front/end:
  |  |--@web:
  |  |  |--web-1
  |  |  |--10.0.0.2
`,
		"mermaid": `flowchart LR
  g0(["front#47;end"])
  g1(["web"])
  h0["lone"]
  h1["web-1"]
  h2["10.0.0.2"]
  g0 --> g1
  g1 --> h1
  g1 --> h2
  h2 -.->|jump| h1
`,
		"ssh-config": `Host web-1
  HostName 10.0.0.1
  Port 2222
  User ops
  IdentityFile "my 100%% key"
  ProxyJump jump@10.0.0.2:22
  Compression yes

Host 10.0.0.2
  HostName 10.0.0.2
  User ops
`,
		"table": `HOST      ADDRESS   PORT  USER  VIA               GROUPS
lone      lone      -     -     local             -
web-1     10.0.0.1  2222  ops   jump@10.0.0.2:22  front/end, web
10.0.0.2  10.0.0.2  -     ops   -                 front/end, web
`,
		"yaml": `all:
  hosts:
    lone:
      ansible_connection: local
    web-1:
      ansible_host: 10.0.0.1
      ansible_port: 2222
      ansible_ssh_private_key_file: "my 100% key"
      ansible_ssh_common_args: "-A -o ProxyCommand=nc -o Host=x -oCompression=yes"
    10.0.0.2: {}
front/end:
  hosts: {}
  children:
    web: {}
web:
  hosts:
    web-1: {}
    10.0.0.2: {}
  vars:
    ansible_user: ops
`,
	} {
		testenv.Equal(t, rendered(format, inv), want)
	}
}

func TestWhatAFormatCannotRepresent(t *testing.T) {
	at := func(address string) inventory.Map { return inventory.Map{{Key: "ansible_host", Value: address}} }
	for _, c := range []struct {
		format string
		host   inventory.Host
		want   string
	}{
		{"ini", inventory.Host{Name: "a:22"}, `the host name "a:22"`},
		{"ini", inventory.Host{Name: ";a"}, `the host name ";a"`},
		{"ini", inventory.Host{Name: "a", Vars: inventory.Map{{Key: "k=", Value: "v"}}}, `the variable name "k="`},
		{"ini", inventory.Host{Name: "a", Vars: inventory.Map{{Key: "k", Value: []any{inventory.Map{{Key: "x", Value: "{{ y }}"}}}}}}, "the variable k of a"},
		{"yaml", inventory.Host{Name: "a[1:2]"}, `the host name "a[1:2]"`},
		{"hosts", inventory.Host{Name: "a b", Vars: at("10.0.0.1")}, `the host name "a b"`},
		{"ssh-config", inventory.Host{Name: "a*"}, `the host name "a*"`},
		{"ssh-config", inventory.Host{Name: "a", Vars: at(`x"y`)}, "the HostName of a"},
		{"ssh-config", inventory.Host{Name: "a", Vars: at("x\nProxyCommand y")}, "the HostName of a"},
	} {
		testenv.Has(t, rendered(c.format, &inventory.Inventory{Hosts: []*inventory.Host{&c.host}}), "the "+c.format+" format cannot represent "+c.want)
	}
}

func TestAJobWritesOrSaves(t *testing.T) {
	testenv.InTree(t, map[string]string{"host_vars/a.yml": "ansible_host: 10.0.0.9"})
	built := &build.Outcome{Config: &config.Config{}, Result: &mapping.Result{Inventory: parsed(t, "a n=1")}}
	for want, job := range map[string]Job{
		`{"_meta":{"hostvars":{"a":{"n":1}}}`: {Format: JSON},
		"{\n  \"_meta\": {\n":                 {Format: JSON, Indent: true},
		"{\"n\":1}\n":                         {Format: JSON, Printer: HostPrinter("a")},
		"{}\n":                                {Format: "table", Printer: HostPrinter("unknown")},
		"10.0.0.9\ta\n":                       {Format: "hosts"},
	} {
		var written strings.Builder
		testenv.Check(t, job.Write(&written, built))
		testenv.Has(t, &written, want)
		testenv.Check(t, job.Save(t.Context(), built, "out"))
		saved, _ := os.ReadFile("out")
		testenv.Equal(t, string(saved), written.String())
	}
	testenv.Has(t, Job{Format: JSON}.Save(t.Context(), built, "terraform.tfstate"), "--out: ")
}

func TestINIQuotesTextThatPythonWouldTakeForAConstant(t *testing.T) {
	for text, want := range map[string]string{"True": "'True'", "False": "'False'", "None": "'None'", "word": "word"} {
		got, err := literal(inventory.Field{Key: "k", Value: text}, "h")
		testenv.Check(t, err)
		testenv.Equal(t, got, want)
	}
}
