//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// A site is a machine, app, that is reached directly or through a bastion, from a home directory with no known host.
type site struct {
	*testenv.Shell
	app, gate *sshd
}

const deploy = "tf-inventory run --since last.json --save last.json site.yml"

func eachSite(t *testing.T, test func(*testing.T, *site)) {
	t.Parallel()
	for _, way := range []string{"directly", "behind a bastion"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, "ansible-playbook")
			sh.Run("sed -i '/^StrictHostKeyChecking/d' ../ssh_config && echo HashKnownHosts yes >>../ssh_config")
			s := &site{Shell: sh, app: newSSHD(sh, "app")}
			config := "plugin: tf-inventory\nhost_keys: per_machine\n"
			if way != "directly" {
				s.gate = newSSHD(sh, "gate").start()
				sh.Write("host_vars/gate.yml", connectionVars(s.gate))
				config += "bastion: gate\n"
			}
			sh.Write(".tf-inventory.yml", config)
			sh.Write("host_vars/app.yml", connectionVars(s.app))
			s.playbook("first")
			s.build("i-0000000001")
			test(t, s)
		})
	}
}

func (s *site) playbook(word string) {
	s.Write("site.yml", "- {hosts: app, gather_facts: false, tasks: [raw: 'echo "+word+" >>"+s.Path("log")+"']}\n")
}

func (s *site) build(id string) {
	writeState(s.Shell, ec2("app", id, "127.0.0.1", "127.0.0.1"), ec2("gate", "i-00000000ff", "127.0.0.1", "127.0.0.9"))
	if s.gate == nil {
		writeState(s.Shell, ec2("app", id, "127.0.0.1", "127.0.0.1"))
	}
}

func (s *sshd) restartWithNewKey() {
	s.stop()
	s.rekey()
	s.start()
}

// awaitReason returns once a run that has started says why it waits.
func (s *site) awaitReason(reason string) {
	testenv.Eventually(s.T, reason, func() bool { return strings.Contains(s.Run("cat tmp/*/waiting/* 2>/dev/null; true"), reason) })
}

func TestAMachineThatBootsSlowly(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		s.app.sh.Write("bin/cloud-init", "#!/bin/sh\nread status <"+s.Write("boot", "running\n")+"; echo status: $status")
		s.app.sh.Run("echo SetEnv PATH=$PWD/bin:/usr/bin:/bin >>config && mv 'client key.pub' later")
		s.Run("mkdir tmp")
		ended, _ := start(s.With("TMPDIR="+s.Path("tmp")), deploy+" >out 2>&1")
		s.awaitReason("onnect")
		s.app.start()
		s.awaitReason("Permission denied")
		s.app.sh.Run("mv later 'client key.pub'")
		s.awaitReason("cloud-init is running")
		testenv.Equal(t, exists(s.Path("log")), "false")
		s.Write("boot", "error\n")
		testenv.Check(t, ended())
		testenv.Equal(t, s.Read("log"), "first\n")
		testenv.Has(t, s.Read("out"), "cloud-init failed on app")
		testenv.Has(t, s.Read("out"), "Waiting for app: ")
	})
}

// A second key stands for the user, as a test cannot create accounts.
func TestALoginThatAnEarlierPlayCreates(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		s.app.start()
		s.Run("ssh-keygen -q -t ed25519 -N '' -f second")
		s.Write("host_vars/app.yml", strings.Replace(connectionVars(s.app), s.app.key, s.Path("second"), 1))
		const play = `- {hosts: app, gather_facts: false, tasks: [{raw: "cp %s.pub '%s.pub'", vars: {ansible_ssh_private_key_file: %[2]q}}]}`
		first := fmt.Sprintln(fmt.Sprintf(play, s.Path("second"), s.app.key))
		s.Write("site.yml", first+s.Read("site.yml"))
		s.Run(deploy + " --timeout 30s")
		testenv.Equal(t, s.Read("log"), "first\n")
	})
}

func TestTheRecordKeepsEachMachinesKey(t *testing.T) {
	eachSite(t, func(t *testing.T, s *site) {
		s.app.start()
		s.Run(deploy)
		firstKey := strings.Fields(s.app.sh.Read("host.pub"))[1]
		testenv.Has(t, s.Read("last.json"), firstKey)

		// This runner has even accepted the other key itself.
		s.app.restartWithNewKey()
		s.playbook("second")
		s.Run("tf-inventory run site.yml && rm log")
		s.Expect(4, deploy, "IDENTIFICATION HAS CHANGED", "host_keys: per_machine")
		testenv.Equal(t, exists(s.Path("log")), "false")

		s.build("i-0000000002")
		s.Run("rm ../known_hosts && " + deploy)
		testenv.Equal(t, s.Read("log"), "second\n")
		testenv.Equal(t, strings.Contains(s.Read("last.json"), firstKey), "false")

		// A key that ssh knows already is no first key.
		s.Run("tf-inventory run site.yml")
		s.app.restartWithNewKey()
		s.Expect(4, "tf-inventory run site.yml --save other.json", "IDENTIFICATION HAS CHANGED")

		if s.gate != nil {
			s.build("i-0000000003")
			s.gate.restartWithNewKey()
			s.Expect(4, "rm ../known_hosts && "+deploy, "IDENTIFICATION HAS CHANGED")
		}
	})
}

func TestAUsersStrictCheckingIsNotOverridden(t *testing.T) {
	eachSite(t, func(_ *testing.T, s *site) {
		s.Run("echo StrictHostKeyChecking yes >>../ssh_config")
		var pinned string
		for _, server := range []*sshd{s.app.start(), s.gate} {
			if server != nil {
				pinned += fmt.Sprintf("[127.0.0.1]:%d %s", server.port, server.sh.Read("host.pub"))
			}
		}
		s.Write("../known_hosts", pinned)
		s.Run(deploy)
		s.app.restartWithNewKey()
		s.build("i-0000000002")
		s.Expect(4, deploy, "Host key verification failed")
	})
}

func TestWaitIsNotFooledByAProxyOrAPort(t *testing.T) {
	t.Parallel()
	sh := newSSHShell(t)
	gate, app := newSSHD(sh, "gate").start(), newSSHD(sh, "app").start()
	writeState(sh, ec2("app", "i-1", "127.0.0.1", ""))
	wait := func(code int, variable, value, text string) {
		sh.Write("host_vars/app.yml", strings.Replace(connectionVars(app), "{", fmt.Sprintf("{%s: %q, ", variable, value), 1))
		sh.Expect(code, "tf-inventory wait --timeout 3s", text)
	}
	proxy := func(key string) string {
		return fmt.Sprintf(`-o ProxyCommand="ssh -i '%s' -p %d -W %%h:%%p %%r@127.0.0.1"`, key, gate.port)
	}
	wait(0, "ansible_ssh_common_args", proxy(gate.key), "1 host ready")
	wait(1, "ansible_ssh_common_args", proxy(app.key), "Permission denied")
	wait(1, "ansible_ssh_args", fmt.Sprint("-o Port=", freePort(t)), "refused")
}
