package httpstate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/text/hint"
)

const (
	// readerPrefix marks our lock's id, the one field that every server returns as it was sent.
	readerPrefix = "tf-inventory-"
	operation    = "tf-inventory read"

	// grace is how long a lock request may outlive an interrupt or a timeout.
	grace = 1500 * time.Millisecond
	// unlockTimeout is how long a release is retried.
	unlockTimeout = 15 * time.Second
)

// An endpoint is where a lock is taken, or released.
type endpoint struct{ method, address string }

// A lockingServer has a lock_address.
type lockingServer struct {
	*server
	lock, unlock endpoint
}

func withLock(s *server, args backend.Args) backend.Backend {
	locking := &lockingServer{
		server: s,
		lock:   endpoint{cmp.Or(args.String("lock_method", "TF_HTTP_LOCK_METHOD"), "LOCK"), args.String("lock_address", "TF_HTTP_LOCK_ADDRESS")},
		unlock: endpoint{cmp.Or(args.String("unlock_method", "TF_HTTP_UNLOCK_METHOD"), "UNLOCK"), args.String("unlock_address", "TF_HTTP_UNLOCK_ADDRESS")},
	}
	if locking.lock.address == "" {
		return s
	}
	return locking
}

// record is Terraform's description of a lock. GitLab requires every field.
type record struct{ ID, Operation, Info, Who, Version, Created, Path string }

func newRecord() record {
	host, _ := os.Hostname()
	return record{
		ID:        readerPrefix + rand.Text(),
		Operation: operation,
		Who:       "tf-inventory@" + host,
		Created:   time.Now().UTC().Format(time.RFC3339),
	}
}

// TakeLock takes the lock, as terraform plan does.
func (s *lockingServer) TakeLock(ctx context.Context) (release func() error, holder *backend.Lock, err error) {
	if s.unlock.address == "" {
		return nil, nil, hint.Errorf("the backend has a lock_address but no unlock_address, so its lock could not be released").
			Hint(`add unlock_address to the backend, or set "lock: false"`)
	}
	ours := newRecord()
	done := child.Hold() // an interrupt waits for the release
	release = func() error {
		defer done()
		return s.release(ctx, ours)
	}
	holder, err = s.ask(ctx, ours)
	if isUnanswered(err) { // the server may have granted it, and then names us as the holder
		holder, err = s.ask(ctx, ours)
	}
	switch {
	case err == nil && holder == nil:
		return release, nil, nil
	case isUnanswered(err):
		_ = s.sendUnlock(ctx, ours) // it names our id, so it frees no other lock
	case err == nil && strings.HasPrefix(holder.ID, readerPrefix):
		err = &backend.TransientError{Patience: 10 * time.Second, Err: hint.Errorf("another tf-inventory holds the state's lock (%s)", holder).
			Hint("if it is not running any more, run terraform force-unlock %s", holder.ID)}
	}
	done()
	return nil, holder, err
}

func isUnanswered(err error) bool {
	return errors.As(err, new(*backend.TransientError)) || errors.Is(err, context.Canceled)
}

// ask returns no holder if the lock is ours.
func (s *lockingServer) ask(ctx context.Context, ours record) (*backend.Lock, error) {
	response, err := s.send(ctx, s.lock, ours)
	if err != nil {
		return nil, err
	}
	switch {
	case response.status/100 == 2:
		return nil, nil
	case response.status == http.StatusNotFound: // GitLab's answer to a token without access, too
		return nil, &backend.StatusError{Code: http.StatusForbidden}
	case response.status != http.StatusConflict && response.status != http.StatusLocked:
		return nil, backend.Status(response.status)
	}
	holder := backend.ParseLock(response.body)
	if holder.ID == ours.ID {
		return nil, nil
	}
	if holder.Operation == operation { // GitLab echoes the request's, so an apply cannot be told from a plan
		holder.Operation = ""
	}
	return holder, nil
}

func (s *lockingServer) release(ctx context.Context, ours record) error {
	patient, cancel := backend.WithTimeout(context.WithoutCancel(ctx), unlockTimeout, 0)
	defer cancel()
	err := backend.Retry(patient, func(ctx context.Context) error { return s.sendUnlock(ctx, ours) })
	if err == nil {
		return nil
	}
	return hint.Errorf("the state's lock was taken for the read, and could not be released: %s", hint.Cause(err)).
		Hint("run terraform force-unlock %s", ours.ID)
}

func (s *lockingServer) sendUnlock(ctx context.Context, ours record) error {
	response, err := s.send(ctx, s.unlock, ours)
	switch {
	case err != nil:
		return err
	case response.status/100 == 2, response.status == http.StatusConflict, response.status == http.StatusLocked:
		return nil // in a conflict, the lock is another's by now
	case response.status == http.StatusNotFound:
		return &backend.StatusError{Code: response.status}
	}
	return backend.Status(response.status)
}

type answer struct {
	status int
	body   []byte
}

// send lets a request outlive ctx for a moment: without its answer, we could not know whether we hold the lock.
func (s *lockingServer) send(ctx context.Context, to endpoint, ours record) (answer, error) {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()

	message, _ := json.Marshal(ours) // text cannot fail
	request, err := http.NewRequestWithContext(lingering, to.method, to.address, bytes.NewReader(message))
	if err != nil {
		return answer{}, errors.New("lock_address or unlock_address is not a valid URL, or its method is not valid")
	}
	request.Header = s.header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return answer{}, backend.Network(err)
	}
	defer response.Body.Close()
	body, _ := backend.ReadPage(response.Body) // the status alone says who has the lock
	return answer{response.StatusCode, body}, nil
}
