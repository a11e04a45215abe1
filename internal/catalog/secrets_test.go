package catalog

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestCopiesOfSecretsAreSecret(t *testing.T) {
	marked := [][]string{{"input", "boot"}}
	described, dropped := New(), New()
	described.Set("terraform_data", &Machine{})
	described.Set("random_password", &Machine{})
	dropped.Set("random_password", nil)
	for _, c := range []struct {
		known    *Catalog
		resource tfstate.Resource
		path     string
		want     bool
	}{
		{New(), tfstate.Resource{Type: "terraform_data", Sensitive: marked}, "output.boot", true},
		{described, tfstate.Resource{Type: "terraform_data", Sensitive: marked}, "output.boot", true},
		{described, tfstate.Resource{Type: "terraform_data", Sensitive: marked}, "output.size", false},
		{described, tfstate.Resource{Type: "random_password"}, "result", true},
		{dropped, tfstate.Resource{Type: "random_password"}, "result", true},
		{New(), tfstate.Resource{Type: "cloudinit_config"}, "rendered", true},
		{New(), tfstate.Resource{Type: "template_file", Sensitive: [][]string{{"vars"}}}, "rendered", true},
		{New(), tfstate.Resource{Type: "template_file"}, "rendered", false},
	} {
		if c.known.IsSecret(&c.resource, Steps(c.path)) != c.want {
			t.Errorf("%s of %s is secret: %t", c.path, c.resource.Type, !c.want)
		}
	}
}
