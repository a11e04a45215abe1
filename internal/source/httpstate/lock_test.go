package httpstate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestMain(m *testing.M) {
	unknownPatience, grace, releasePatience = 400*time.Millisecond, 400*time.Millisecond, 2*time.Second
	os.Exit(m.Run())
}

// A dialect is how a kind of server treats locks.
type dialect struct {
	echoes      bool // a conflict has the request's operation, and not the holder's
	replacesIDs bool
	freesForAll bool // UNLOCK does not compare ids
	conflict    int
}

var dialects = map[string]dialect{
	"GitLab":  {echoes: true, conflict: http.StatusConflict},
	"Forgejo": {conflict: http.StatusLocked},
	"Lynx":    {replacesIDs: true, freesForAll: true, conflict: http.StatusLocked},
}

var apply = record{ID: "9d2c", Operation: "OperationTypeApply", Who: "ci"}

type mockServer struct {
	dialect
	// interfere, if set, is called with a request's number and method once it is carried out. A status other than 0 replaces the answer.
	interfere func(s *mockServer, n int, method string) int
	// refusal, if set, answers the requests of a method without carrying them out.
	refusal map[string]int

	mu       sync.Mutex
	holder   record
	requests []string
}

func (s *mockServer) serve(w http.ResponseWriter, r *http.Request) {
	var asked record
	_ = json.NewDecoder(r.Body).Decode(&asked)
	n, status, shown := s.carryOut(r.Method, asked)
	if s.interfere != nil {
		if replaced := s.interfere(s, n, r.Method); replaced != 0 {
			status = replaced
		}
	}
	w.WriteHeader(status)
	if status == s.conflict {
		_ = json.NewEncoder(w).Encode(shown)
	}
}

func (s *mockServer) carryOut(method string, asked record) (n, status int, shown record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, method)
	n, shown = len(s.requests), s.holder
	switch {
	case s.refusal[method] != 0:
		return n, s.refusal[method], shown
	case method == "LOCK" && s.holder.ID == "":
		s.holder = asked
		if s.replacesIDs {
			s.holder.ID = fmt.Sprint("own-", n)
		}
		return n, http.StatusOK, shown
	case method == "UNLOCK" && (s.freesForAll || asked.ID == s.holder.ID):
		s.holder = record{}
		return n, http.StatusOK, shown
	case s.echoes:
		shown.Operation, shown.Info = asked.Operation, asked.Info
	}
	return n, s.conflict, shown
}

func (s *mockServer) hold(holder record) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holder = holder
}

// seen returns the requests, and who has the lock.
func (s *mockServer) seen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	who, _, _ := strings.Cut(s.holder.Who, "@")
	return fmt.Sprint(s.requests, " ", who)
}

func (s *mockServer) prober(t *testing.T) backend.Prober {
	address := testenv.Serve(t, s.serve)
	b, err := New(t.Context(), backend.Args{Values: map[string]any{"address": address, "lock_address": address, "unlock_address": address}})
	testenv.Check(t, err)
	return b.(backend.Prober)
}

func verdict(ctx context.Context, p backend.Prober) string {
	lock, warning, err := p.Probe(ctx)
	switch {
	case errors.As(err, new(*backend.LockLeftError)) && strings.Contains(err.Error(), "curl -u USER -X UNLOCK"):
		return "may be left"
	case backend.IsDenied(err):
		return "denied"
	case err != nil:
		return "error: " + err.Error()
	case strings.Contains(warning, "curl -u USER -X UNLOCK"):
		return "stale"
	case lock.Writes():
		return "locked"
	}
	return "free"
}

func eachDialect(t *testing.T, test func(*testing.T, *mockServer)) {
	for name, d := range dialects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, &mockServer{dialect: d})
		})
	}
}

func TestAFreeLockIsReleasedAtOnce(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "free")
		testenv.Equal(t, s.seen(), "[LOCK UNLOCK] ")
	})
}

func TestAnApplyKeepsItsLock(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.holder = apply
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "locked")
		if seen := s.seen(); strings.Contains(seen, "UNLOCK") || (!s.echoes && seen != "[LOCK] ci") {
			t.Error(seen)
		}
	})
}

func TestAPlanIsNoApplyUnlessTheServerHidesThat(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.holder = record{ID: "9d2c", Operation: "OperationTypePlan", Who: "ci"}
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), map[bool]string{false: "free", true: "locked"}[s.echoes])
	})
}

func TestALockThatAReaderLeftIsReported(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.holder = newRecord()
		s.holder.Created = time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "stale")
		testenv.Equal(t, s.seen(), "[LOCK] tf-inventory")
	})
}

func TestTwentyReadersAtOnce(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		prober := s.prober(t)
		var readers sync.WaitGroup
		for range 20 {
			readers.Go(func() { testenv.Equal(t, verdict(t.Context(), prober), "free") })
		}
		readers.Wait()
		testenv.Equal(t, s.holder.ID, "")
	})
}

func TestALostAnswerToLockIsNeitherRepeatedNorUndone(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.holder = apply
		s.interfere = func(*mockServer, int, string) int { return http.StatusBadGateway }
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "may be left")
		testenv.Equal(t, s.seen(), "[LOCK] ci")
	})
}

func TestALostAnswerToUnlockDoesNotFreeAnApplyThatHasStartedSince(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.interfere = func(s *mockServer, n int, _ string) int {
			if n != 2 {
				return 0
			}
			s.hold(apply)
			return http.StatusGatewayTimeout
		}
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "free")
		testenv.Equal(t, s.seen(), "[LOCK UNLOCK LOCK] ci")
	})
}

func TestAnInterruptDuringASlowAnswerStillReleases(t *testing.T) {
	for _, slow := range []string{"LOCK", "UNLOCK"} {
		eachDialect(t, func(t *testing.T, s *mockServer) {
			ctx, interrupt := context.WithCancel(t.Context())
			s.interfere = func(_ *mockServer, _ int, method string) int {
				if method == slow {
					interrupt()
					time.Sleep(20 * time.Millisecond)
				}
				return 0
			}
			prober := s.prober(t)
			testenv.Equal(t, verdict(ctx, prober), "free")
			testenv.Has(t, verdict(ctx, prober), "canceled")
			testenv.Equal(t, s.seen(), "[LOCK UNLOCK] ")
		})
	}
}

func TestAnAnswerThatOutlastsAnInterruptIsReported(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		ctx, interrupt := context.WithCancel(t.Context())
		done := make(chan bool)
		defer close(done)
		s.interfere = func(*mockServer, int, string) int {
			interrupt()
			<-done
			return 0
		}
		testenv.Equal(t, verdict(ctx, s.prober(t)), "may be left")
		testenv.Equal(t, s.seen(), "[LOCK] tf-inventory")
	})
}

func TestAReleaseThatFailsIsReported(t *testing.T) {
	eachDialect(t, func(t *testing.T, s *mockServer) {
		s.refusal = map[string]int{"UNLOCK": http.StatusInternalServerError}
		testenv.Equal(t, verdict(t.Context(), s.prober(t)), "may be left")
		testenv.Has(t, s.seen(), "[LOCK UNLOCK UNLOCK")
	})
}

func TestAReadOnlyTokenIsDenied(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound} {
		s := &mockServer{dialect: dialects["GitLab"], refusal: map[string]int{"LOCK": status}}
		testenv.Equal(t, []string{verdict(t.Context(), s.prober(t)), s.seen()}, "[denied [LOCK] ]")
	}
}
