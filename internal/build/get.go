package build

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Get reads the sources, and returns the value that a reference such as output.api_url names.
func Get(ctx context.Context, c *config.Config, text string) (reference.Value, error) {
	return (&Getter{Config: c, Detail: Lean}).Get(ctx, text)
}

// A Getter answers references. If it keeps Whole states, it downloads each once.
type Getter struct {
	Config *config.Config
	Detail Detail

	stacks  []stack.Stack
	failure error // of the last read
	retryAt time.Time
}

// Forget makes the next Get read the sources again.
func (g *Getter) Forget() { g.stacks, g.retryAt = nil, time.Time{} }

// read remembers a failure for several times as long as it took, or each host's lookup would wait for the same timeout.
func (g *Getter) read(ctx context.Context, c *config.Config) error {
	const patience = 10
	if start := time.Now(); !start.Before(g.retryAt) {
		if g.stacks, g.failure = Read(ctx, c, g.Detail); g.failure != nil && time.Since(start) > time.Second/10 {
			g.retryAt = time.Now().Add(patience * time.Since(start))
		}
	}
	return g.failure
}

// Get returns the value that a reference names.
func (g *Getter) Get(ctx context.Context, text string) (reference.Value, error) {
	ref, err := reference.Parse(text)
	if err != nil {
		return reference.Value{}, fmt.Errorf("%s: %w", text, err)
	}
	c := g.Config.With(func(c *config.Config) {
		c.Mode = nil
		c.Rules = mapping.Rules{
			HostsFrom:     []string{"outputs"},
			Outputs:       c.Rules.Outputs,
			AllowEmpty:    c.Rules.AllowEmpty,
			ResourceTypes: c.Rules.ResourceTypes,
			StateVars:     map[string]string{text: text},
		}
	})
	if !g.canReuse(ref) {
		if err := g.read(ctx, c); err != nil {
			return reference.Value{}, err
		}
	}
	// On this disk, a play that applies sees its result at no cost.
	if lists.Every(g.stacks, func(s stack.Stack) bool { return files.IsRegular(s.Location) }) {
		g.Detail = Lean
	}
	if refusals := stack.Refusals(g.stacks); len(refusals) > 0 {
		return reference.Value{}, refusals[0]
	}
	m, err := compile(c, inventory.Surroundings{})
	if err != nil {
		return reference.Value{}, err
	}
	return m.Get(g.stacks, ref)
}

func (g *Getter) canReuse(ref *reference.Reference) bool {
	lacksResources := func(s stack.Stack) bool { return s.State.Format == tfstate.FormatOutputs && s.Backend != "" }
	isEnough := ref.IsOutput() || !slices.ContainsFunc(g.stacks, lacksResources)
	return g.Detail == Whole && isEnough && len(g.stacks) > 0 && stack.Refusals(g.stacks) == nil
}
