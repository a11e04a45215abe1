package source

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/local"
)

const (
	tries      = 5
	firstPause = 100 * time.Millisecond
)

// try calls f until it meets no transient failure, within what is left of the origin's timeout.
func (l *loader) try(ctx context.Context, o *origin, f func(context.Context) error) error {
	pause := firstPause
	if _, isLocal := o.backend.(*local.Backend); isLocal {
		pause = 5 * time.Millisecond
	}
	return retry(ctx, l.Timeout, o.spent, pause, f)
}

// Retry calls f until it meets no transient failure, within a timeout. Zero is no limit.
func Retry(ctx context.Context, timeout time.Duration, f func(context.Context) error) error {
	return retry(ctx, timeout, 0, firstPause, f)
}

func retry(ctx context.Context, timeout, spent, pause time.Duration, f func(context.Context) error) error {
	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout-spent)
		defer cancel()
	}
	for try := 1; ; try, pause = try+1, 2*pause {
		err := f(limited)
		transient := errors.As(err, new(*backend.TransientError))
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case limited.Err() != nil && (transient || errors.Is(err, context.DeadlineExceeded)):
			return fmt.Errorf("timed out: no whole answer within %s; check the backend, or raise --timeout", timeout)
		case !transient:
			return err
		case try == tries || backend.Sleep(limited, pause) != nil:
			return fmt.Errorf("%w (tried %d times)", err, try)
		}
	}
}
