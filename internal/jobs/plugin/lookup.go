package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/runner"
	"github.com/tf-inventory/tf-inventory/internal/secret"
)

// LookupCommand is the hidden command that the lookup runs, with a Request as its argument.
const LookupCommand = "__lookup"

// A LookupRequest is what the lookup asks.
type LookupRequest struct {
	References []string
	Refresh    bool     // read the states again
	Config     string   // empty to find it among Sources
	Sources    []string // Ansible's inventory sources
	Directory  string   // Ansible's private directory for this run
	Ansible    int      // the id of its main process

	Overrides []config.Override `json:"-"`
	IsServer  bool
}

type answer struct {
	Values  []json.RawMessage `json:"values"`
	Secrets []string          `json:"secrets"` // for Ansible to mask
	Error   string            `json:"error,omitempty"`
}

// Lookup answers a request in JSON.
func Lookup(ctx context.Context, argument string) ([]byte, error) {
	var r LookupRequest
	if err := json.Unmarshal([]byte(argument), &r); err != nil {
		return nil, errors.New("this command is only for the lookup plugin")
	}
	if err := r.findConfig(); err != nil {
		return nil, err
	}
	c, err := config.Load(r.Config, r.Overrides)
	if err != nil {
		return nil, err
	}
	getter := &build.Getter{Config: c, Detail: build.Whole}
	if r.IsServer {
		return nil, r.serve(ctx, getter)
	}
	found, err := r.askServer(ctx)
	if err != nil { // the answer is the same without it, only slower
		found = r.answer(ctx, getter)
	}
	if found.Error != "" {
		return nil, errors.New(found.Error)
	}
	return json.Marshal(found)
}

// findConfig follows the run that started Ansible, if its inventory is meant.
func (r *LookupRequest) findConfig() error {
	if run, isSet := runner.Inherited(); isSet {
		isMeant := files.Same(r.Config, run.Config) || (r.Config == "" && slices.Equal(r.Sources, run.Sources))
		if isMeant {
			r.Config, r.Overrides = run.Config, run.Overrides
			return nil
		}
	}
	if r.Config != "" {
		r.Config, _ = filepath.Abs(r.Config)
		return nil
	}
	configs := config.Among(r.Sources)
	if len(configs) != 1 {
		return hint.Errorf("Ansible's inventory sources contain %d configs of tf-inventory", len(configs)).Hint("name one with config=FILE")
	}
	r.Config = configs[0]
	return nil
}

func (r *LookupRequest) answer(ctx context.Context, getter *build.Getter) answer {
	if r.Refresh {
		getter.Forget()
	}
	found := answer{Values: []json.RawMessage{}, Secrets: []string{}}
	for _, text := range r.References {
		value, err := getter.Get(ctx, text)
		if err != nil {
			return answer{Error: err.Error()}
		}
		if value.IsSensitive {
			found.Secrets = secret.AppendMaskable(found.Secrets, value.Value)
		}
		found.Values = append(found.Values, jsonvar.Plain(value.Value))
	}
	return found
}
