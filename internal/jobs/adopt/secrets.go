package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// secrets holds what the states mark sensitive, which gives a secret away under a harmless name.
type secrets struct {
	values secret.Known
	// settings are the variables of inventories that Terraform hides whole, as any of them may be the reason.
	settings map[string]bool
}

func secretsOf(stacks []stack.Stack) secrets {
	s := secrets{values: secret.Known{}, settings: map[string]bool{}}
	for _, source := range stacks {
		for _, o := range source.State.Outputs {
			if o.Sensitive {
				s.add(o.Value)
				s.addInventory([]byte(o.Value.Text()))
			}
		}
	}
	for r := range resourcesOf(stacks) {
		s.addResource(r)
	}
	return s
}

func (s secrets) addResource(r *tfstate.Resource) {
	if r.Type == "random_password" {
		s.add(r.Get("result"))
	}
	if rendered.IsSensitive(r) {
		s.addInventory(rendered.Content(r))
	}
	for _, path := range lists.Filter(r.Sensitive, func(path []string) bool { return len(path) > 0 }) {
		value := r.Get(path[0])
		for _, step := range path[1:] {
			value = value.Get(step)
		}
		s.add(value)
	}
}

func (s secrets) add(value tfstate.Value) {
	if !address.IsIP(value.Text()) {
		s.values.Add(value.Text())
	}
	for _, part := range value.All() {
		s.add(part)
	}
}

func (s secrets) addInventory(text []byte) {
	inv, err := static.Parse(text)
	if err != nil { // some other file
		return
	}
	var vars inventory.Map
	for _, h := range inv.Hosts {
		vars = append(vars, h.Vars...)
	}
	for _, g := range inv.Groups {
		vars = append(vars, g.Vars...)
	}
	for _, f := range vars {
		s.settings[assignment(f.Key, f.Value)] = !isPlainlyOpen(f)
	}
}

func assignment(name string, value any) string {
	return string(jsonvar.Append([]byte(name+"="), value))
}

// isPlainlyOpen knows the variables that say where a host is and how Ansible runs there.
func isPlainlyOpen(f inventory.Field) bool {
	_, isSwitch := f.Value.(bool)
	isAnsibles := slices.Contains(connection.Variables, f.Key) || f.Key == "ansible_python_interpreter" || strings.HasPrefix(f.Key, "ansible_become")
	return isSwitch || isAnsibles || address.IsIP(jsonvar.Text(f.Value))
}

// areIn reports whether a variable holds a secret, by its name, its looks or the states' word.
func (s secrets) areIn(name string, value any) bool {
	isLogin := name == "ansible_user" || name == "ansible_ssh_user" // Azure's is often marked
	isKnown := s.settings[assignment(name, value)] || (!isLogin && s.values.AreIn(value))
	return isKnown || secret.Variable(name, value) || jsonvar.Has(value, static.IsVaulted)
}
