package catalog

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
)

func TestIsInventory(t *testing.T) {
	for _, c := range []struct {
		filename, content string
		want              bool
	}{
		{"../ansible/inventory.ini", "[web]\na", true},
		{"hosts", "a ansible_host=b", true},
		{"inventory/k3s.yml", "all:\n  hosts:\n    a:", true},
		{"hosts", "192.0.2.1 a", false},
		{"passwords.ini", "[db]\nx", false},
		{"inventory/group_vars/all.yml", "ansible_host: x", false},
		{"inventory/ansible.cfg", "[defaults]", false},
	} {
		file := fleet.Instance{Type: "local_file", Name: "f", Attributes: fleet.Object{"filename": c.filename, "content_base64": []byte(c.content)}}
		if RendersInventory(&fleet.Of(file).State(t, fleet.V4).Resources[0]) != c.want {
			t.Errorf("%s with %q is not %t", c.filename, c.content, c.want)
		}
	}
}
