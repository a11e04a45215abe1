package build

import (
	"errors"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// LacksHosts reports whether an error says that there is not a state, or no host in it.
func LacksHosts(err error) bool {
	return errors.Is(err, source.ErrNoState) || errors.As(err, new(*mapping.NoHostsError))
}

// WithAdvice points from a working directory without hosts to where they may be.
func WithAdvice(c *config.Config, err error) error {
	if !LacksHosts(err) {
		return err
	}
	if len(c.Sources) == 0 {
		terraformFiles, _ := workdir.ConfigFiles(".")
		if files.Exists("terraform.tfstate") && len(terraformFiles) == 0 && workdir.IsBlank("terraform.tfstate") {
			err = hint.For(err).Hint("terraform.tfstate is empty and has no Terraform files beside it, as after running terraform in the wrong directory")
		}
		if nearby := workdir.Nearby(); len(nearby) > 0 {
			return hint.For(err).Hint("Terraform files are in: %s. Name one as the source, or run: tf-inventory init %s", words.List(nearby, 10), nearby[0])
		}
	}
	if errors.As(err, new(*mapping.NoHostsError)) {
		return hint.For(err).Hint("run tf-inventory explain for details, or permit this with --allow-empty")
	}
	return err
}
