package source

import (
	"context"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// try calls f until it meets no transient failure, within what is left of the origin's timeout.
func (l *loader) try(ctx context.Context, o *origin, f func(context.Context) error) error {
	ctx, cancel := backend.WithTimeout(ctx, l.Timeout, o.spent)
	defer cancel()
	return backend.Retry(ctx, f)
}
