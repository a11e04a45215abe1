package hostvars

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestResolver(t *testing.T) {
	vars := func(text string) inventory.Map { return jsonvar.Parse(text).(inventory.Map) }
	web := &inventory.Host{Name: "web", Vars: vars(`{"tf": {"private_ip": "10.0.0.1"}, "tf_list": [1], "tf_key": "hidden", "mine": 1}`), Sensitive: [][]string{{"tf_key"}}}
	loop := &inventory.Host{Name: "loop", Vars: inventory.Map{{Key: "ansible_host", Value: inventory.Template(Own("ansible_host"))}}}
	inv := &inventory.Inventory{Hosts: []*inventory.Host{loop, web}, Groups: []*inventory.Group{{Name: "front", Hosts: []string{"loop", "web"}}}}
	r := NewResolver(inv, inventory.NewView(inv, inventory.Surroundings{}))
	resolve := func(text string) any {
		return r.Vars(web, inventory.Map{{Key: "v", Value: inventory.Template(text)}})[0].Value
	}
	testenv.Equal(t, resolve("-J me@"+OfHost("web", "tf.private_ip")+":22"), "-J me@10.0.0.1:22")
	testenv.Equal(t, resolve(OfMember("front", 1, "ansible_host")), "web")
	testenv.Equal(t, resolve(Own("tf_list")).([]any), "[1]")
	for _, text := range []string{
		Own("tf_key"), Own("mine"), Own("tf.zone"), OfHost("gone", "ansible_host"), OfMember("front", 2, "ansible_host"), OfHost("loop", "ansible_host"),
	} {
		if _, isLeft := resolve(text).(inventory.Template); !isLeft {
			t.Errorf("%s became %v", text, resolve(text))
		}
	}
}
