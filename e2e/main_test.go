//go:build linux

// Package e2e runs the built program with real Terraform, OpenTofu, Ansible,
// OpenSSH and storage servers, all on the loopback.
package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

var binary = os.Getenv("TEST_BINARY") // an installed one, in place of a fresh build

func TestMain(m *testing.M) {
	if binary == "" {
		dir, err := os.MkdirTemp("", "e2e")
		if err != nil {
			panic(err)
		}
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "tf-inventory")
		build := exec.Command("go", "build", "-trimpath", "-o", binary, "../cmd/tf-inventory")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			panic(string(out))
		}
	}
	m.Run()
}

// ansibles holds the prefix of each supported release's tools.
var ansibles = map[string]string{"newest": "", "oldest": "oldest/"}

func newShell(t *testing.T, tools ...string) *testenv.Shell {
	t.Helper()
	sh := testenv.NewShell(t, tools...)
	sh.Link("tf-inventory", binary)
	return sh
}

// hostsOf returns the host names that a command prints as JSON.
func hostsOf(sh *testenv.Shell, line string) string {
	sh.T.Helper()
	var document struct {
		Meta struct{ Hostvars map[string]any } `json:"_meta"`
	}
	testenv.Check(sh.T, json.Unmarshal([]byte(sh.Run(line)), &document))
	return strings.Join(slices.Sorted(maps.Keys(document.Meta.Hostvars)), " ")
}

func expectHosts(sh *testenv.Shell, line, want string) {
	sh.T.Helper()
	if got := hostsOf(sh, line); got != want {
		sh.T.Fatalf("%s: hosts are %q, want %q", line, got, want)
	}
}

var lastPort atomic.Int32

// freePort stays below the ports that the kernel hands out, so that none is
// taken between now and a server's start. SeaweedFS also needs the port plus 10,000.
func freePort(t *testing.T) int {
	t.Helper()
	for range 5000 {
		port := 11000 + (os.Getpid()*61+int(lastPort.Add(1)))%9000
		if isFree(port) && isFree(port+10000) {
			return port
		}
	}
	t.Fatal("no free port")
	return 0
}

func isFree(port int) bool {
	l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err == nil {
		l.Close()
	}
	return err == nil
}

// start runs a command line until the test ends, or until stop is called.
func start(sh *testenv.Shell, line string, adjust ...func(*syscall.SysProcAttr)) (wait func() error, stop func()) {
	sh.T.Helper()
	cmd := sh.Command(line)
	log, err := os.CreateTemp(sh.Home, "log")
	testenv.Check(sh.T, err)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setpgid: true}
	for _, f := range adjust {
		f(cmd.SysProcAttr)
	}
	testenv.Check(sh.T, cmd.Start())
	done := make(chan struct{})
	go func() { err = cmd.Wait(); close(done) }()
	stop = func() {
		select {
		case <-done:
		default:
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			<-done
		}
	}
	sh.T.Cleanup(func() {
		stop()
		if text, _ := os.ReadFile(log.Name()); sh.T.Failed() {
			sh.T.Logf("%s:\n%s", line, text[max(len(text)-2000, 0):])
		}
		log.Close()
	})
	return func() error { <-done; return err }, stop
}

func awaitPort(t *testing.T, port int) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint("port ", port), func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		if err == nil {
			conn.Close()
		}
		return err == nil
	})
}

func exists(path string) bool { _, err := os.Stat(path); return err == nil }
