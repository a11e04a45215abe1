// Package testenv gives tests real programs to run, cut off from the
// developer's own settings and from every network but the loopback.
package testenv

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"
)

// Root returns the repository's top directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Rounds returns how many cases a property test tries: n, or a tenth of it under -short.
func Rounds(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// Find returns a program's path, from "make tools" or else from PATH.
// "oldest/NAME" is the one that goes with the oldest supported Ansible, and
// "newest/NAME" is never taken from PATH, which may have any release.
// "cloud/NAME" has the clouds' collections and SDKs, and Terraform's providers beside it.
func Find(name string) (string, error) {
	for prefix, environment := range map[string]string{"newest/": "env", "oldest/": "oldest", "cloud/": "cloud"} {
		if program, ok := strings.CutPrefix(name, prefix); ok {
			return exec.LookPath(filepath.Join(Root(), ".tools", environment, "bin", program))
		}
	}
	for _, dir := range []string{"env/bin", "bin", "node_modules/.bin"} {
		if path, err := exec.LookPath(filepath.Join(Root(), ".tools", dir, name)); err == nil {
			return path, nil
		}
	}
	return exec.LookPath(name)
}

// Tool is Find for a test. Without the program, the test fails in CI and is left out elsewhere.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err == nil {
		return path
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing; run make tools", name)
	}
	if log, err := os.OpenFile(os.Getenv("TEST_SKIP_LOG"), os.O_APPEND|os.O_WRONLY, 0); err == nil {
		fmt.Fprintf(log, "  %s needs %s\n", t.Name(), name)
		log.Close()
	}
	t.Skipf("%s is missing", name)
	return ""
}

// A Shell runs programs in a directory, with an environment of its own.
type Shell struct {
	T    testing.TB
	Dir  string
	Home string
	Bin  string // first on PATH
	Env  []string
}

// NewShell returns a shell in an empty directory, with the named tools on its PATH.
func NewShell(t testing.TB, tools ...string) *Shell {
	t.Helper()
	// Short, as sockets are made in it.
	home, err := os.MkdirTemp("", "t")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	s := &Shell{T: t, Home: home, Dir: filepath.Join(home, "work"), Bin: filepath.Join(home, "bin")}
	for _, dir := range []string{s.Dir, s.Bin, filepath.Join(home, "tmp")} {
		Check(t, os.Mkdir(dir, 0o755))
	}
	s.Env = []string{
		"HOME=" + home, "TMPDIR=" + filepath.Join(home, "tmp"), "PATH=" + s.Bin + ":/usr/bin:/bin", "LC_ALL=C.UTF-8",
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "AWS_EC2_METADATA_DISABLED=true", "ANSIBLE_NOCOLOR=1",
	}
	for _, tool := range tools {
		s.Link(filepath.Base(tool), Tool(t, tool))
	}
	return s
}

// Link puts a program on the shell's PATH.
func (s *Shell) Link(name, path string) { Check(s.T, os.Symlink(path, filepath.Join(s.Bin, name))) }

// In returns the shell in a subdirectory, which it creates.
func (s *Shell) In(dir string) *Shell {
	sub := *s
	sub.Dir = s.Path(dir)
	Check(s.T, os.MkdirAll(sub.Dir, 0o755))
	return &sub
}

// With returns the shell with more variables.
func (s *Shell) With(env ...string) *Shell {
	sub := *s
	sub.Env = slices.Concat(s.Env, env)
	return &sub
}

// Path returns the absolute path of a file in the shell's directory.
func (s *Shell) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

// Write writes a file, which is executable if it starts with #!, and returns its path.
func (s *Shell) Write(name, content string) string {
	s.T.Helper()
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	Check(s.T, os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	Check(s.T, os.WriteFile(s.Path(name), []byte(content), mode))
	return s.Path(name)
}

// Read returns a file's content.
func (s *Shell) Read(name string) string {
	s.T.Helper()
	content, err := os.ReadFile(s.Path(name))
	Check(s.T, err)
	return string(content)
}

// Copy copies a file or a directory's content from the repository.
func (s *Shell) Copy(from, to string) {
	s.T.Helper()
	if content, err := os.ReadFile(filepath.Join(Root(), from)); err == nil {
		s.Write(to, string(content))
		return
	}
	Check(s.T, os.CopyFS(s.Path(to), os.DirFS(filepath.Join(Root(), from))))
}

// Command returns a command for sh.
func (s *Shell) Command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	s.T.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Dir, s.Env, time.Second
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs a command line.
func (s *Shell) Try(line string) Result {
	s.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.Command(line)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) && !errors.Is(err, exec.ErrWaitDelay) {
		s.T.Fatalf("%s: %v", line, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a command line that must succeed, and returns its output.
func (s *Shell) Run(line string) string {
	s.T.Helper()
	return s.Expect(0, line).Stdout
}

// Expect runs a command line that must exit with code, and print each of texts.
func (s *Shell) Expect(code int, line string, texts ...string) Result {
	s.T.Helper()
	r := s.Try(line)
	if r.Code != code {
		s.T.Fatalf("%s: exit %d, want %d\n%s%s", line, r.Code, code, r.Stdout, r.Stderr)
	}
	for _, text := range texts {
		if !strings.Contains(r.Stdout+r.Stderr, text) {
			s.T.Fatalf("%s: no %q in\n%s%s", line, text, r.Stdout, r.Stderr)
		}
	}
	return r
}

// Lacks fails the test if the command printed one of texts.
func (r Result) Lacks(t testing.TB, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(r.Stdout+r.Stderr, text) {
			t.Fatalf("unwanted %q in\n%s%s", text, r.Stdout, r.Stderr)
		}
	}
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got prints as want. It shows texts of several lines as a diff.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	text := fmt.Sprint(got)
	switch {
	case text == want:
		return
	case strings.Contains(text+want, "\n"):
		t.Errorf("\n%s", diff.Diff("want", []byte(want), "got", []byte(text)))
	default:
		t.Errorf("\n got %s\nwant %s", text, want)
	}
}

// Has fails the test unless got, when printed, holds want.
func Has(t testing.TB, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("\n got %v\nwant something with %s", got, want)
	}
}

// InTree makes these files in a new directory, which becomes the working directory and the home.
func InTree(t testing.TB, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	for name, content := range files {
		Check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		Check(t, os.WriteFile(name, []byte(content), 0o600))
	}
}

// Serve returns the URL of a server on the loopback.
func Serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Eventually waits for something that another process does.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Golden compares text with a file, or rewrites the file if update is set.
func Golden(t testing.TB, path, text string, update bool) {
	t.Helper()
	if update {
		Check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	if have, _ := os.ReadFile(path); string(have) != text {
		t.Errorf("%s is out of date; run make docs", filepath.Base(path))
	}
}

// Gzip returns a text compressed.
func Gzip(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text)) // a buffer does not fail
	w.Close()
	return b.String()
}
