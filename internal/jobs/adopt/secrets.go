package adopt

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// secrets holds the values that the states mark sensitive, which give a secret away under a harmless name.
type secrets map[string]bool

// shortestSecret keeps a sensitive "true" or "admin" from making a secret of every such word.
const shortestSecret = 6

func secretsOf(states []*tfstate.State) secrets {
	s := secrets{}
	for _, state := range states {
		for _, o := range state.Outputs {
			if o.Sensitive {
				s.add(o.Value)
			}
		}
		for _, r := range state.Resources {
			if r.Type == "random_password" {
				s.add(r.Get("result"))
			}
			for _, path := range those(r.Sensitive, func(path []string) bool { return len(path) > 0 }) {
				value := r.Get(path[0])
				for _, step := range path[1:] {
					value = value.Get(step)
				}
				s.add(value)
			}
		}
	}
	return s
}

func (s secrets) add(value tfstate.Value) {
	text := value.Text()
	if len(text) >= shortestSecret && !address.IsIP(text) {
		s[text] = true
	}
	for _, part := range value.All() {
		s.add(part)
	}
}

// areIn reports whether a variable holds a secret, by its name, its looks or the states' word.
func (s secrets) areIn(name string, value any) bool {
	isLogin := name == "ansible_user" || name == "ansible_ssh_user" // Azure's is often marked
	return secret.Variable(name, value) || !isLogin && s.holds(value)
}

func (s secrets) holds(value any) bool {
	switch v := value.(type) {
	case inventory.Map:
		return slices.ContainsFunc(v, func(f inventory.Field) bool { return s.holds(f.Value) })
	case []any:
		return slices.ContainsFunc(v, s.holds)
	}
	text := inventory.Text(value)
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'=:@,;&/", r) })
	return static.IsVaulted(value) || s[text] || slices.ContainsFunc(parts, func(part string) bool { return s[part] })
}
