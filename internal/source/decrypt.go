package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/tofucrypt"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func (l *loader) decrypt(ctx context.Context, t *target, envelope *tfstate.EncryptedError) (*tfstate.State, error) {
	o := t.origin
	keys, err := tofucrypt.FindKeys(o.dir)
	if err != nil {
		return nil, err
	}
	plain, err := tofucrypt.Decrypt(envelope, keys)
	if envelope.IsPlan && !bytes.HasPrefix(plain, []byte("{")) && !errors.Is(err, tofucrypt.ErrTooCostly) {
		return nil, errors.New("to read it, pipe it: tofu show -json FILE | tf-inventory diff -")
	}
	if err == nil {
		return l.parse(bytes.NewReader(plain))
	}
	// A chained key or a passphrase in a variable's default looks like a wrong passphrase, so OpenTofu has the last word.
	const hint = "or pipe it: tofu state pull | tf-inventory -"
	hasSettings := o.dir != "" || backend.Env("TF_ENCRYPTION") != ""
	switch {
	case errors.Is(err, tofucrypt.ErrTooCostly):
		return nil, err
	case o.file == "-" || !hasSettings:
		return nil, fmt.Errorf("%w, %s", err, hint)
	}
	tofu, failure := l.throughCLI(ctx, o, "tofu")
	if failure == nil {
		defer tofu.Close()
		workspace := t.Workspace
		if o.file != "" {
			workspace = backend.Default
		}
		var state *tfstate.State
		if state, failure = l.fetch(ctx, tofu, workspace); failure == nil {
			return state, nil
		}
	}
	return nil, fmt.Errorf("%w, %s (%w)", err, hint, failure)
}
