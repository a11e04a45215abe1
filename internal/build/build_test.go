package build

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source"
)

func outcomeOf(t *testing.T, keys string) (*Outcome, error) {
	c, err := config.Parse([]byte("plugin: tf-inventory\n"+keys), "c.yml", nil, nil)
	testenv.Check(t, err)
	return Inventory(t.Context(), c)
}

func TestAConfigGivesAnInventoryOrAnErrorAtItsLine(t *testing.T) {
	testenv.InTree(t, map[string]string{".git/HEAD": "", "terraform.tfstate": fleet.Lines(`
		aws_instance.a[3] {"private_ip": "10.0.0.1", "tags": {"Name": "a"}}
		module.m["7"].module.n.aws_instance.b {"private_ip": "10.0.0.2", "tags": {"Name": "b"}}
		module.o[2].aws_instance.gate {"private_ip": "10.0.0.3", "tags": {"Name": "gate"}}`)})
	const nas = "static_hosts: {nas: {ansible_host: 10.9.9.9}}\n"
	jump := func(through string) string {
		return `ansible_ssh_common_args="-o ProxyCommand=\"ssh -W '[%h]:%p' -l %r -- ` + through + `\""`
	}
	for name, c := range map[string]struct{ config, want string }{
		"tf_index is the innermost key": {"compose: {i: tf_index}", `
a ansible_host=10.0.0.1 i=3
b ansible_host=10.0.0.2 i="7"
gate ansible_host=10.0.0.3 i=2
`},
		"neither the bastion nor compose applies to a static host": {nas + "bastion: gate\ncompose: {x: '1'}", `
a ansible_host=10.0.0.1 x=1 ` + jump("10.0.0.3") + `
b ansible_host=10.0.0.2 x=1 ` + jump("10.0.0.3") + `
gate ansible_host=10.0.0.3 x=1
nas ansible_host=10.9.9.9
`},
		"a static host can be the bastion": {nas + "bastion: nas\nfilter: tags.Name == 'a'", `
a ansible_host=10.0.0.1 ` + jump("10.9.9.9") + `
nas ansible_host=10.9.9.9
`},
		"it joins groups through members": {nas + "members: {g: [nas, gate]}\nfilter: tags.Name == 'gate'", `
gate ansible_host=10.0.0.3
nas ansible_host=10.9.9.9
[g]
nas
gate
`},
		"it does not count as a host of the state": {nas + "filter: 'false'", `
no hosts:
  terraform.tfstate: aws_instance.a[3], module.m["7"].module.n.aws_instance.b, module.o[2].aws_instance.gate (filtered): it does not satisfy filter
  hint: run tf-inventory explain for details, or permit this with --allow-empty`},
		"a refusal has its line": {"static_hosts:\n  gate: {}", `
c.yml:4: static_hosts.gate: module.o[2].aws_instance.gate in terraform.tfstate has that name too
  hint: rename one of them, or set its variables with "host_vars"`},
		"so has a rule that does not compile": {"static_hosts: {'a b': {}}", `
c.yml:3: static_hosts.a b: a host's name is one word, which does not start with a dash`},
		"a refusal that is not a rule's has none": {"host_vars: {a: {ansible_host: 10.0.0.2}}\nstrict: 1", `
terraform.tfstate: a, b would all be reached at 10.0.0.2, port 22
  hint: if the state is out of date, run terraform apply -refresh-only. Otherwise choose another "address", or set "host_vars: {b: {ansible_host: ADDRESS}}"`},
	} {
		t.Run(name, func(t *testing.T) {
			built, err := outcomeOf(t, "auto_groups: []\n"+c.config)
			if err != nil {
				testenv.Equal(t, "\n"+err.Error(), c.want)
				return
			}
			testenv.Equal(t, "\n"+example.INI(built.Inventory), c.want)
		})
	}
}

func TestSavingSparesTheInputs(t *testing.T) {
	state := fleet.Machines(fleet.Machine("a", "i-1", "10.0.0.1"))
	testenv.InTree(t, map[string]string{"source": state, "other": state, "c.yml": "", "dir/old": "old"})
	built, err := outcomeOf(t, "sources: [source]")
	testenv.Check(t, err)
	for path, want := range map[string]string{
		"source": "one of this run's inputs", "c.yml": "one of this run's inputs", "other": "contains a Terraform state",
		"new.tfstate": "name of a Terraform state", "dir": "not a regular file", "dir/old": "<nil>",
	} {
		testenv.Has(t, built.Save(t.Context(), path, []byte("new")), want)
	}
}

func TestAGetterDoesNotWaitForOneFailureTwice(t *testing.T) {
	var requests atomic.Int32
	address := testenv.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		time.Sleep(300 * time.Millisecond)
		w.WriteHeader(http.StatusForbidden)
	})
	getter := &Getter{Config: &config.Config{}, Detail: Whole}
	getter.Config.Sources = source.Specs(address)
	for range 3 {
		_, err := getter.Get(t.Context(), "output.a")
		testenv.Has(t, err, "403")
	}
	testenv.Equal(t, requests.Load(), "1")
	getter.Forget()
	_, _ = getter.Get(t.Context(), "output.a")
	testenv.Equal(t, requests.Load(), "2")
}
