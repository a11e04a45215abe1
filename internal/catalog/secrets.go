package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Sensitive reports whether the state marks the value at path, or one that
// holds it. An unmarked copy is as sensitive as its original.
func Sensitive(r *tfstate.Resource, path []string) bool {
	if len(r.Sensitive) == 0 || len(path) == 0 {
		return slices.ContainsFunc(r.Sensitive, func(marked []string) bool { return len(marked) == 0 })
	}
	if path[0] == "rendered" { // made of all the others
		return true
	}
	if r.Type == "terraform_data" && path[0] == "output" {
		path = append([]string{"input"}, path[1:]...)
	}
	return slices.ContainsFunc(r.Sensitive, func(marked []string) bool {
		return len(marked) <= len(path) && slices.EqualFunc(marked, path[:len(marked)], func(m, step string) bool {
			return m == step || step == "*" || original(step) == m
		})
	})
}

// original names the attribute of which providers keep an unmarked copy.
func original(name string) string {
	switch name {
	case "tags_all", "all_tags":
		return "tags"
	case "all_metadata":
		return "metadata"
	case "effective_labels", "terraform_labels":
		return "labels"
	}
	return name
}

// HasSecrets reports whether IsSecret holds for any path.
func (m *Machine) HasSecrets(r *tfstate.Resource) bool {
	return len(r.Sensitive) > 0 || len(m.Secret) > 0
}

// IsSecret reports whether the state or the catalogue marks a path as secret.
func (m *Machine) IsSecret(r *tfstate.Resource, path []string) bool {
	return Sensitive(r, path) || m.listsSecret(path)
}

func (m *Machine) listsSecret(path []string) bool {
	return slices.ContainsFunc(m.Secret, func(listed string) bool {
		for _, step := range path {
			var wanted string
			wanted, listed = cutStep(listed)
			if wanted != "*" && step != "*" && original(wanted) != original(step) {
				return false
			}
			if listed == "" {
				return true
			}
		}
		return false
	})
}

// IsSecret reports whether a path in any resource is secret by the state's marks, the catalogue or the resource's type.
func (c *Catalog) IsSecret(r *tfstate.Resource, path []string) bool {
	if custom := c.custom[r.Type]; custom != nil {
		return custom.IsSecret(r, path)
	}
	known := Machine{Secret: c.knownSecrets(r.Type)}
	return known.IsSecret(r, path)
}

// knownSecrets returns what is secret in a type, whatever the user says of that type.
func (c *Catalog) knownSecrets(resourceType string) Paths {
	if builtIn := c.provider(resourceType).Machines[resourceType]; builtIn != nil {
		return builtIn.Secret
	}
	// Older states do not mark what only the provider calls sensitive, such as a random_password's result.
	if secret.Name(resourceType) || strings.Contains(resourceType, "sensitive") || resourceType == "aws_ssm_parameter" {
		return Paths{"result", "bcrypt_hash", "value", "data", "data_json", "binary_data", "content", "content_base64", "part", "rendered"}
	}
	return nil
}
