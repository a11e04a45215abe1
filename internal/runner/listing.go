package runner

import (
	"encoding/json"
	"io"

	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// WriteListing writes what the inventory plugin reads: a line with the released secrets, for Ansible to mask, and then the inventory.
func WriteListing(w io.Writer, inv *inventory.Inventory) error {
	secrets := []string{}
	for _, h := range inv.Hosts {
		secrets = appendSecrets(secrets, h.Vars, h.Sensitive)
	}
	for _, g := range inv.Groups {
		secrets = appendSecrets(secrets, g.Vars, g.Sensitive)
	}
	if err := json.NewEncoder(w).Encode(secrets); err != nil {
		return err
	}
	return inv.WriteJSON(w)
}

func appendSecrets(secrets []string, vars inventory.Map, paths [][]string) []string {
	for _, path := range paths {
		var value any = vars
		for _, step := range path {
			if fields, isMap := value.(inventory.Map); isMap { // a list is taken whole
				value, _ = fields.Get(step)
			}
		}
		secrets = secret.AppendMaskable(secrets, value)
	}
	return secrets
}
