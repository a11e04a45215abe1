//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"syscall"

	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// An sshd is a real OpenSSH server on a loopback port, with a key of its own for its client.
type sshd struct {
	sh        *testenv.Shell
	port      int
	user, key string
	stop      func()
}

// newSSHShell returns a shell whose ssh keeps to its own known hosts, and whose Ansible finds a Python.
func newSSHShell(t *testing.T, tools ...string) *testenv.Shell {
	t.Helper()
	sh := newShell(t, append(tools, "ssh-keygen")...)
	// ssh finds its files through the password database, not through HOME.
	config := sh.Write(filepath.Join(sh.Home, "ssh_config"), fmt.Sprintf(
		"UserKnownHostsFile %s/known_hosts\nGlobalKnownHostsFile /dev/null\nIdentitiesOnly yes\nBatchMode yes\nStrictHostKeyChecking accept-new\n", sh.Home))
	for _, name := range []string{"ssh", "scp", "sftp"} {
		sh.Write(filepath.Join(sh.Bin, name), fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", testenv.Tool(t, name), config))
	}
	return sh.With("ANSIBLE_SSH_ARGS=-o ControlMaster=no", "ANSIBLE_PIPELINING=true", "ANSIBLE_REMOTE_TEMP="+sh.Home+"/remote",
		"ANSIBLE_ASYNC_DIR="+sh.Home+"/async", "ANSIBLE_PYTHON_INTERPRETER="+testenv.Tool(t, "oldest/python"))
}

func newSSHD(sh *testenv.Shell, name string) *sshd {
	me, err := user.Current()
	testenv.Check(sh.T, err)
	s := &sshd{sh: sh.In(filepath.Join(sh.Home, name)), port: freePort(sh.T.(*testing.T)), user: me.Username}
	s.key = s.sh.Path("client key") // a space tests the quoting
	s.sh.Run("ssh-keygen -q -t ed25519 -N '' -f 'client key'")
	s.sh.Write("config", fmt.Sprintf(`ListenAddress 127.0.0.1:%d
HostKey %[2]s/host
PidFile %[2]s/pid
AuthorizedKeysFile "%[2]s/client key.pub"
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
Subsystem sftp internal-sftp
`, s.port, s.sh.Dir))
	s.rekey()
	return s
}

func (s *sshd) rekey() { s.sh.Run("rm -f host host.pub && ssh-keygen -q -t ed25519 -N '' -f host") }

func (s *sshd) start() *sshd {
	line := fmt.Sprintf("exec %s -D -e -f %s", testenv.Tool(s.sh.T, "sshd"), s.sh.Path("config"))
	isolate := func(*syscall.SysProcAttr) {}
	if _, err := user.Lookup("sshd"); os.Getuid() == 0 && (err != nil || !exists("/var/empty")) {
		// As root it needs an account and a directory to drop its rights into. They exist for it alone.
		line = `{ echo 'sshd:x:65533:65533::/var/empty:/bin/false'; cat /etc/passwd; } >passwd &&
			mount --bind passwd /etc/passwd && mount -t tmpfs -o mode=755 none /var && mkdir -m 755 /var/empty && ` + line
		isolate = func(a *syscall.SysProcAttr) { a.Unshareflags = syscall.CLONE_NEWNS }
	}
	_, s.stop = start(s.sh, line, isolate)
	awaitPort(s.sh.T.(*testing.T), s.port)
	return s
}
