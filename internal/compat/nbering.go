package compat

import (
	"cmp"

	"github.com/tf-inventory/tf-inventory/internal/source"
)

// nbering replaces nbering/terraform-inventory.
func nbering(s *Settings, _ Flags) error {
	if s.Rules.HostsFrom == nil {
		s.Rules.HostsFrom = []string{"declared"}
	}
	s.Rules.AllowTemplates = true
	if dir := s.Env["ANSIBLE_TF_DIR"]; dir != "" && len(s.Sources) == 0 {
		s.Sources = []source.Spec{{Path: dir}}
	}
	// It selects the default workspace unless told otherwise, whichever is selected.
	s.Options.DefaultWorkspace = cmp.Or(s.Env["ANSIBLE_TF_WS_NAME"], s.Options.DefaultWorkspace, s.Env["TF_WORKSPACE"], "default")
	s.Options.Binary = cmp.Or(s.Options.Binary, s.Env["ANSIBLE_TF_BIN"])
	return nil
}
