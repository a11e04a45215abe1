package compat

import (
	"cmp"
	"os"

	"github.com/tf-inventory/tf-inventory/internal/config/settings"
	"github.com/tf-inventory/tf-inventory/internal/source"
)

// nbering stands in for nbering/terraform-inventory.
func nbering(s *settings.Settings, _ Flags) error {
	if s.Rules.HostsFrom == nil {
		s.Rules.HostsFrom = []string{"declared"}
	}
	s.Rules.AllowTemplates = true
	if dir := os.Getenv("ANSIBLE_TF_DIR"); dir != "" && len(s.Sources) == 0 {
		s.Sources = []source.Spec{{Path: dir}}
	}
	// It selects the default workspace unless told otherwise, whichever is selected.
	s.Options.DefaultWorkspace = cmp.Or(os.Getenv("ANSIBLE_TF_WS_NAME"), s.Options.DefaultWorkspace, os.Getenv("TF_WORKSPACE"), "default")
	s.Options.Binary = cmp.Or(s.Options.Binary, os.Getenv("ANSIBLE_TF_BIN"))
	return nil
}
