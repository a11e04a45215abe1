package compat

import (
	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// Settings say what to read, how, and what to make of it.
type Settings struct {
	Sources []source.Spec
	Options source.Options
	Rules   mapping.Rules

	Plugin cloudplugin.File  // the keys of the cloud's plugin that the mode replaces
	Env    map[string]string // the environment variables, from which the replaced tools take their settings

	Mode           options.Mode // nil for the built-in one
	RootModuleOnly bool         // leave out the resources of child modules
	OptInTags      []string     // replace those that some types need by default, unless nil
}

// ForMapper returns the part that says what to make of the states.
func (s *Settings) ForMapper() options.Options {
	return options.Options{Rules: s.Rules, Mode: s.Mode, RootModuleOnly: s.RootModuleOnly, OptInTags: s.OptInTags}
}
