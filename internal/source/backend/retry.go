package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// TransientError is a failure that another try may not meet.
type TransientError struct {
	Err error
	// Patience, if set, is how long the failure can last and still pass by itself.
	Patience time.Duration
}

func (e *TransientError) Error() string { return e.Err.Error() }
func (e *TransientError) Unwrap() error { return e.Err }

const (
	firstPause   = 25 * time.Millisecond
	longestPause = 3 * time.Second
	// utmostPatience ends the tries where there is no timeout.
	utmostPatience = time.Hour
)

type timeoutError time.Duration

func (e timeoutError) Error() string { return "timed out after " + time.Duration(e).String() }

// WithTimeout returns a context for Retry that ends after what is left of a timeout. Unless that is positive, there is no limit.
func WithTimeout(ctx context.Context, timeout, spent time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, timeout-spent, timeoutError(timeout))
}

// Retry calls f, with longer and longer pauses, until it meets no transient failure or ctx ends.
func Retry(ctx context.Context, f func(context.Context) error) error {
	start := time.Now()
	var last error // the latest failure that the end of ctx did not cause
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := f(ctx)
		var transient *TransientError
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return whyEnded(ctx, last, err)
		case !errors.As(err, &transient):
			return err
		case time.Since(start) > cmp.Or(transient.Patience, utmostPatience):
			return err
		}
		last = err
		// Partly at random, so that the waiting requests do not all return at once.
		if Sleep(ctx, pause+rand.N(pause/2)) != nil { //nolint:gosec // not a secret
			return whyEnded(ctx, last, last)
		}
	}
}

// whyEnded explains the final failure of tries whose context has ended.
func whyEnded(ctx context.Context, last, final error) error {
	cause := context.Cause(ctx)
	wasCutShort := errors.As(final, new(*TransientError)) || errors.Is(final, ctx.Err()) || errors.Is(final, cause)
	switch {
	case !errors.As(cause, new(timeoutError)):
		return cause
	case !wasCutShort:
		return final
	case errors.As(last, new(*hint.Error)):
		return fmt.Errorf("%w: %w", cause, last)
	case last != nil:
		cause = fmt.Errorf("%w: %w", cause, last)
	}
	return hint.For(cause).Hint(`check the server, or raise "timeout"`)
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
