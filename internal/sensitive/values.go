package sensitive

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Values is all that states mark. It is for what people read, where hiding too much does no harm. The zero value has none.
type Values struct {
	texts secret.Known
	names map[string]bool
	// settings are the variables of inventories that Terraform hides whole, as any of them may be the reason.
	settings map[string]bool
}

// ValuesOf gathers the marked values of the stacks.
func ValuesOf(stacks []stack.Stack) *Values {
	s := &Values{names: map[string]bool{}, settings: map[string]bool{}}
	for m := range markedIn(stacks) {
		s.names[m.name] = true
		eachText(m.name, m.value, s.add)
		if m.resource == nil && m.value.Kind() == tfstate.String {
			s.addInventory([]byte(m.value.Text()))
		}
	}
	for _, source := range stacks {
		for i := range source.State.Resources {
			if r := &source.State.Resources[i]; catalog.IsSensitiveFile(r) {
				s.addInventory(catalog.FileContent(r))
			}
		}
	}
	return s
}

func (s *Values) add(name, text string) {
	s.names[name] = true
	if !address.IsIP(text) {
		s.texts.Add(text)
	}
}

func (s *Values) addInventory(text []byte) {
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
		s.settings[assignment(f.Key, f.Value)] = !isHarmlessSetting(f)
	}
}

func assignment(name string, value any) string {
	return string(jsonvar.Append([]byte(name+"="), value))
}

// isHarmlessSetting knows the variables that say where a host is and how Ansible runs there.
func isHarmlessSetting(f inventory.Field) bool {
	_, isSwitch := f.Value.(bool)
	isAnsibles := slices.Contains(connection.Variables, f.Key) || f.Key == "ansible_python_interpreter" || strings.HasPrefix(f.Key, "ansible_become")
	return isSwitch || isAnsibles || address.IsIP(jsonvar.Text(f.Value))
}

// AreIn reports whether a variable holds a secret, by its name, its looks or the states' marks.
func (s *Values) AreIn(name string, value any) bool {
	return s.Marks(name, value) || secret.Variable(name, value) || jsonvar.Has(value, static.IsVaulted)
}

// Marks is AreIn by the states' marks alone.
func (s *Values) Marks(name string, value any) bool {
	isLogin := name == "ansible_user" || name == "ansible_ssh_user" // Azure's is often marked
	return (len(s.settings) > 0 && s.settings[assignment(name, value)]) || (!isLogin && s.texts.AreIn(value))
}

// HasName reports whether a marked attribute or output, or a key in one, has a name.
func (s *Values) HasName(name string) bool { return s.names[name] }
