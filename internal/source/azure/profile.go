package azure

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// defaultSubscription returns the subscription that the Azure CLI has selected, or "".
func defaultSubscription() string {
	dir := files.Resolve("", cmp.Or(backend.Env("AZURE_CONFIG_DIR"), "~/.azure"))
	var profile struct {
		Subscriptions []struct {
			ID        string
			IsDefault bool
		}
	}
	if text, err := decode.File(filepath.Join(dir, "azureProfile.json"), 16<<20); err == nil && json.Unmarshal(text, &profile) == nil {
		for _, s := range profile.Subscriptions {
			if s.IsDefault {
				return s.ID
			}
		}
	}
	return ""
}
