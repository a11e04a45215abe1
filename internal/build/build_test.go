package build

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source"
)

func outcomeOf(t *testing.T, keys string) (*Outcome, error) {
	c, err := config.Parse([]byte("plugin: tf-inventory\n"+keys), "c.yml", nil, nil)
	testenv.Check(t, err)
	return Inventory(t.Context(), c)
}

func TestInventory(t *testing.T) {
	indexed := func(module string, key any, name string) fleet.Instance {
		return fleet.Instance{Module: module, Type: "aws_instance", Name: name, Key: key, Attributes: fleet.Machine(name, "i-"+name, "10.0.0."+fmt.Sprint(len(name)))}
	}
	state := fleet.Of(indexed("", 3, "a"), indexed(`module.m["7"].module.n`, nil, "bb"), indexed("module.o[2]", nil, "ccc"), indexed("", nil, "gate"))
	testenv.InTree(t, map[string]string{"terraform.tfstate": string(state.Bytes(fleet.V4)), ".git/HEAD": ""})
	const static = "static_hosts: {nas: {ansible_host: 10.9.9.9}}\n"
	for keys, want := range map[string]string{
		"compose: {i: tf_index}":                                  `"i":3} "i":"7"} "i":2}`,
		static + "bastion: gate\ncompose: {x: '1'}":               `"nas":{"ansible_host":"10.9.9.9"}}`,
		static + "bastion: nas":                                   `10.9.9.9\""`,
		static + "members: {g: [nas, gate]}":                      `"g":{"hosts":["nas","gate"]}`,
		static + "filter: 'false'":                                "no hosts:",
		"static_hosts:\n  gate: {}":                               "c.yml:3: static_hosts.gate: aws_instance.gate terraform.tfstate has that name too",
		"static_hosts: {'a b': {}}":                               "c.yml:2: static_hosts.a b: a host's name is one word",
		"\n\nhost_vars: {a: {ansible_host: 10.0.0.2}}\nstrict: 1": "would all be reached at 10.0.0.2",
	} {
		built, err := outcomeOf(t, keys)
		var listing strings.Builder
		if err == nil {
			err = built.Inventory.WriteJSON(&listing)
		}
		for part := range strings.FieldsSeq(want) {
			testenv.Has(t, fmt.Sprint(&listing, err), part)
		}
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
