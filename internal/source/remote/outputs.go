package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// An output is as "terraform output -json" prints it.
type output struct {
	Value     json.RawMessage `json:"value"`
	Sensitive bool            `json:"sensitive"`
}

// OpenOutputs takes a lesser permission than Open. Not every server has the call for it.
func (o *organization) OpenOutputs(ctx context.Context, workspace string) (io.ReadCloser, error) {
	w, err := o.ownWorkspace(ctx, workspace)
	if err != nil {
		return nil, err
	}
	outputs, err := o.outputs(ctx, w)
	if errors.Is(err, backend.ErrNoState) || (err == nil && len(outputs) == 0) {
		return o.Open(ctx, workspace)
	}
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(outputs)
	return io.NopCloser(bytes.NewReader(text)), err
}

func (o *organization) outputs(ctx context.Context, w resource) (map[string]output, error) {
	all, err := o.getAll(ctx, url.Values{}, "workspaces", w.ID, "current-state-version-outputs")
	if err != nil {
		return nil, err
	}
	outputs := map[string]output{}
	for _, listed := range all {
		value, err := o.outputValue(ctx, listed)
		if err != nil {
			return nil, err
		}
		outputs[listed.Attributes.Name] = output{value, listed.Attributes.Sensitive}
	}
	return outputs, nil
}

// outputValue asks again for a sensitive output, as the list leaves its value out.
func (o *organization) outputValue(ctx context.Context, listed resource) (json.RawMessage, error) {
	if !listed.Attributes.Sensitive {
		return listed.Attributes.Value, nil
	}
	whole, err := get[resource](ctx, o, nil, "state-version-outputs", listed.ID)
	return whole.Data.Attributes.Value, err
}
