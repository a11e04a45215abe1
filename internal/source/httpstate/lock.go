package httpstate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"os"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

const (
	// readerPrefix starts our lock's id, which is all that GitLab shows of a holder's request. The id is a UUID, as Lynx takes no other.
	readerPrefix = "7f1a7e47-0000-4000-"
	operation    = "tf-inventory read"
	whoPrefix    = "tf-inventory@"

	// staleAfter is the age of a reader's lock that shows that it was never released.
	staleAfter = time.Minute
)

// These are variables for the tests' sake.
var (
	// unknownPatience is how long a holder that may be a reader gets to release the lock.
	unknownPatience = 2 * time.Second
	// grace is how long a request may outlive an interrupt or a timeout.
	grace = 5 * time.Second
	// releasePatience is how long a release is retried.
	releasePatience = 15 * time.Second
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
	var random [8]byte
	rand.Read(random[:])
	id := fmt.Sprintf("%s%x-%x", readerPrefix, []byte{0x80 | random[0]>>2, random[1]}, random[2:])
	host, _ := os.Hostname()
	return record{ID: id, Info: id, Operation: operation, Who: whoPrefix + host, Created: time.Now().UTC().Format(time.RFC3339)}
}

// is reports whether a holder is this record, also on a server that replaces ids. One that keeps them may echo our Info.
func (r record) is(holder record) bool {
	return holder.ID == r.ID || (!holder.isOfReader() && holder.Info == r.ID && holder.Who == r.Who)
}

// isOfReader also knows the ids of an earlier release, whose locks may still be on a server.
func (r record) isOfReader() bool {
	return strings.HasPrefix(r.ID, readerPrefix) || strings.HasPrefix(r.ID, "tf-inventory-")
}

// Probe takes the lock and releases it at once. If that succeeds, or a reader or a plan has it, no apply is under way.
func (s *lockingServer) Probe(ctx context.Context) (_ *backend.Lock, warning string, err error) {
	if s.unlock.address == "" {
		return nil, "", hint.Errorf("the backend has a lock_address but no unlock_address, so its lock could not be released").
			Hint(`add unlock_address to the backend, or set "lock: false"`)
	}
	defer child.Finish()() // an interrupt waits for the release
	ours := newRecord()
	for start := time.Now(); ; {
		holder, err := s.ask(ctx, ours)
		switch {
		case err != nil:
			return nil, "", err
		case ours.is(holder):
			return nil, "", s.release(ctx, ours)
		case holder.isOfReader():
			return nil, s.warnIfStale(holder), nil
		case strings.HasPrefix(holder.Operation, "OperationType"):
			return holder.lock(), "", nil
		case time.Since(start) > unknownPatience:
			holder.Operation = "" // GitLab echoes the request's, so an apply cannot be told from a plan
			return holder.lock(), s.warnIfStale(holder), nil
		}
		// At random, so that readers do not all return at once.
		if err := backend.Sleep(ctx, unknownPatience/40+mathrand.N(unknownPatience/10)); err != nil { //nolint:gosec // not a secret
			return nil, "", err
		}
	}
}

func (r record) lock() *backend.Lock {
	return &backend.Lock{ID: r.ID, Operation: r.Operation, Who: r.Who, Created: r.Created}
}

func (s *lockingServer) warnIfStale(holder record) string {
	created, err := time.Parse(time.RFC3339, holder.Created)
	if err != nil {
		created, err = time.Parse("2006-01-02T15:04:05", holder.Created) // Lynx leaves out the zone
	}
	isReader := holder.isOfReader() || strings.HasPrefix(holder.Who, whoPrefix)
	if err != nil || !isReader || time.Since(created) < staleAfter {
		return ""
	}
	return fmt.Sprintf("a tf-inventory left the state's lock behind at %s, and it blocks every plan. To release it, run: %s",
		created.UTC().Format(time.RFC3339), s.releaseCommand(holder.ID))
}

// releaseCommand is not terraform force-unlock, which sends no id, and Forgejo refuses that.
func (s *lockingServer) releaseCommand(id string) string {
	body, _ := json.Marshal(map[string]string{"ID": id}) // text cannot fail
	return words.Line(fmt.Sprintf("curl -u USER -X %s -H 'Content-Type: application/json' -d %s %s",
		shell.Quote(s.unlock.method), shell.Quote(string(body)), shell.Quote(backend.Public(s.unlock.address))))
}

func (s *lockingServer) mayBeLeft(ours record, problem string, cause error) error {
	return &backend.LockLeftError{Err: hint.Errorf("%s: %s", problem, hint.Cause(cause)).
		Hint("if Terraform reports the lock %s, release it with: %s", ours.ID, s.releaseCommand(ours.ID))}
}

// ask returns who has the lock after a request for it. If the answer is lost, the request must not be repeated or undone:
// we cannot know whether it was granted, and some servers release any lock for anyone.
func (s *lockingServer) ask(ctx context.Context, ours record) (holder record, err error) {
	if ctx.Err() != nil {
		return holder, context.Cause(ctx)
	}
	status, body, err := s.send(ctx, s.lock, ours)
	switch {
	case errors.As(err, new(lostError)):
		return holder, s.mayBeLeft(ours, "the request for the state's lock got no answer, so it may have been granted", err)
	case err != nil:
		return holder, err
	case status/100 == 2:
		return ours, nil
	case status == http.StatusNotFound: // GitLab's answer to a token without access, too
		return holder, &backend.StatusError{Code: http.StatusForbidden}
	case status != http.StatusConflict && status != http.StatusLocked:
		return holder, backend.Status(status)
	}
	_ = json.Unmarshal(body, &holder) // what cannot be read is still a lock
	return holder, nil
}

// release goes on for a moment after ctx has ended.
func (s *lockingServer) release(ctx context.Context, ours record) error {
	lingering, stop := outliving(ctx)
	defer stop()
	patient, cancel := backend.WithTimeout(lingering, releasePatience, 0)
	defer cancel()
	err := backend.Retry(patient, func(patient context.Context) error {
		status, _, err := s.request(patient, s.unlock, ours)
		switch {
		case errors.As(err, new(lostError)) && ctx.Err() == nil:
			return s.checkReleased(ctx, ours, err)
		case err != nil:
			return err
		case status/100 == 2, status == http.StatusConflict, status == http.StatusLocked: // in a conflict, the lock is another's by now
			return nil
		case status == http.StatusNotFound:
			return &backend.StatusError{Code: status}
		}
		return backend.Status(status)
	})
	if err != nil {
		return s.mayBeLeft(ours, "the state's lock was taken to look for an apply, and may not have been released", err)
	}
	return nil
}

// checkReleased is for a release whose answer was lost. Repeating it blindly could free the lock of an apply that has started since.
func (s *lockingServer) checkReleased(ctx context.Context, ours record, lost error) error {
	holder, err := s.ask(ctx, ours)
	switch {
	case err != nil:
		return lost
	case ours.is(holder):
		return &backend.TransientError{Err: lost}
	case holder.ID == "" || holder.Who == ours.Who: // it may be ours under another id
		return lost
	}
	return nil
}

// outliving returns a context that ends a moment after another.
func outliving(ctx context.Context) (context.Context, func()) {
	lingering, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	wait := grace
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(wait, func() { cancel(context.Cause(ctx)) }) })
	return lingering, func() {
		stop()
		cancel(nil)
	}
}

// send lets a request outlive ctx for a moment, as only its answer says whether we have the lock.
func (s *lockingServer) send(ctx context.Context, to endpoint, ours record) (status int, body []byte, err error) {
	lingering, stop := outliving(ctx)
	defer stop()
	return s.request(lingering, to, ours)
}

// A lostError is for a request that the server may have carried out.
type lostError struct{ cause string }

func (e lostError) Error() string { return e.cause }

func (s *lockingServer) request(ctx context.Context, to endpoint, ours record) (status int, body []byte, err error) {
	message, _ := json.Marshal(ours) // text cannot fail
	wasSent := false
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { wasSent = true }}
	request, err := http.NewRequestWithContext(httptrace.WithClientTrace(ctx, trace), to.method, to.address, bytes.NewReader(message))
	if err != nil {
		return 0, nil, errors.New("lock_address or unlock_address is not a valid URL, or its method is not valid")
	}
	request.Header = s.header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		err = backend.Network(err)
		if wasSent && !errors.As(err, new(*hint.Error)) { // those are about an answer, such as a redirect
			err = lostError{hint.Cause(err)}
		}
		return 0, nil, err
	}
	defer response.Body.Close()
	if status = response.StatusCode; status == http.StatusBadGateway || status >= http.StatusGatewayTimeout { // a proxy's, which does not know either
		return 0, nil, lostError{hint.Cause(&backend.StatusError{Code: status})}
	}
	body, _ = backend.ReadPage(response.Body) // the status alone says who has the lock
	return status, body, nil
}
