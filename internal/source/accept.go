package source

import (
	"errors"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// accept refuses what a server may send in place of a state. Any JSON is some output's value, a proxy's complaint included.
func (l *loader) accept(o *origin, state *tfstate.State) error {
	const advice = hint.Next + "check the address and the credentials"
	isBackend := !o.isURL && o.file == "" && (o.work == nil || o.work.Backend != "")
	switch {
	case state.Format == tfstate.FormatState:
		return nil
	case state.Format == tfstate.FormatOutputs && l.OutputsOnly && o.givesOutputs():
		return nil
	case isBackend:
		return errors.New("the response is not a Terraform state" + advice)
	case !o.isURL:
		return nil
	case state.Format == tfstate.FormatOutputs && len(state.Outputs) == 0:
		return errors.New("the response contains neither a state nor outputs" + advice)
	case state.Format == tfstate.FormatValue && !l.BareValues:
		return errors.New("the response is not a Terraform state or the result of output -json" + advice + ", or name the value with --output NAME")
	}
	return nil
}

func (o *origin) givesOutputs() bool {
	_, gives := o.backend.(backend.OutputReader)
	return gives
}
