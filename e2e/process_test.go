//go:build linux

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestInterruptEndsChildrenAndLeavesNoFiles(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	// It ignores the interrupt, and so does its own child.
	sh.Write("../bin/terraform", "#!/bin/sh\ntrap '' INT\nsleep 300 &\necho $$ $! >"+sh.Path("new")+"\nmv "+sh.Path("new")+" "+sh.Path("pids")+"\nwait\n")
	sh.Write(".tf-inventory.yml", "plugin: tf-inventory\nsources: [{backend: oss, config: {bucket: b}}]")
	cmd := sh.Command("exec tf-inventory")
	testenv.Check(t, cmd.Start())
	testenv.Eventually(t, "the child", func() bool { return exists(sh.Path("pids")) })
	testenv.Check(t, cmd.Process.Signal(os.Interrupt))
	if cmd.Wait() == nil {
		t.Error("an interrupted run succeeded")
	}
	for pid := range strings.FieldsSeq(sh.Read("pids")) {
		testenv.Eventually(t, "the end of "+pid, func() bool {
			status, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(status), ") Z ")
		})
	}
	if left := sh.Run("ls -A $TMPDIR"); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestFailedWriteIsNoSuccess(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Copy("testdata/tfstate/aws.tfstate", "terraform.tfstate")
	for _, args := range []string{"--list", "--format table", "explain", "--version"} {
		sh.Expect(1, "tf-inventory "+args+" >/dev/full", "writing the result")
	}
	reader, writer, err := os.Pipe()
	testenv.Check(t, err)
	reader.Close()
	defer writer.Close()
	cmd := sh.Command("exec tf-inventory")
	if cmd.Stdout = writer; cmd.Run() == nil || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("with a closed pipe: %v", cmd.ProcessState)
	}
}

// The caps are on address space and processor time, which a busy machine does not change.
func TestRefusalsAreCheap(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "bash")
	aliases := "plugin: tf-inventory\nvars:\n  a0: &a0 [x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	sh.Write("aliases.yml", aliases)
	sh.Write("cycle.yml", "plugin: tf-inventory\nvars: &a {b: *a}")
	sh.Write("costly.tfstate", `{"encryption_version": "v0", "encrypted_data": "AAAA", "meta": {"k": "`+
		strings.TrimSpace(sh.Run(`echo '{"salt": "AAAA", "iterations": 9000000000, "hash_function": "sha512", "key_length": 32}' | base64 -w0`))+`"}}`)
	sh.Write("billion.tfstate", `{"version": 3, "modules": [{"path": ["root"], "resources": {"aws_instance.a": {"primary": {"attributes":
		{"id": "i-1", "ipv6_addresses.#": "1000000000", "ipv6_addresses.999999999": "2001:db8::1"}}}}}]}`)
	sh.Run(`head -c 64M /dev/zero | tr '\0' ' ' | gzip -1 >part.gz
		{ echo [ | gzip; for i in $(seq 17); do cat part.gz; done; } >bomb.gz; truncate -s 2G sparse.json`)
	capped := func(code int, line, want string) {
		t.Helper()
		sh.Expect(code, "bash "+sh.Write("script", "ulimit -d 400000 -t 30; "+line), want)
	}
	capped(1, "tf-inventory bomb.gz", "--max-size")
	capped(1, "tf-inventory sparse.json", "--max-size")
	capped(1, "tf-inventory diff sparse.json bomb.gz", "larger than")
	capped(1, `yes ' ' | tf-inventory --max-size 100MiB -`, "--max-size")
	capped(1, `yes [ | tf-inventory -`, "nested more than")
	capped(1, "tf-inventory aliases.yml", "aliases expand")
	capped(1, "tf-inventory cycle.yml", "cycle.yml")
	capped(1, "TF_INVENTORY_PASSPHRASE=x tf-inventory costly.tfstate", "rounds of key derivation")
	capped(0, "tf-inventory billion.tfstate", "2001:db8::1")
	capped(1, `tf-inventory billion.tfstate --filter "'x' * 100000000000"`, "limit of 16 MiB")
	capped(0, "tf-inventory <(gzip <billion.tfstate)", "2001:db8::1")
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Write("terraform.tfstate", string(fleet.AWS(3000, fleet.Shape{JoinEach: true}).Bytes(fleet.V4)))
	for _, args := range []string{"--list", "explain --all"} {
		if sh.Run("GOMAXPROCS=1 tf-inventory "+args) != sh.Run("GOMAXPROCS=7 tf-inventory "+args) {
			t.Errorf("%s differs", args)
		}
	}
	if lines := strings.Count(sh.Run("tf-inventory explain"), "\n"); lines > 60 {
		t.Errorf("explain printed %d lines", lines)
	}
}

func TestWaitTellsWhyEachHostIsLate(t *testing.T) {
	t.Parallel()
	serve := func(greeting string) int {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testenv.Check(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				fmt.Fprint(conn, greeting)
				conn.Close()
			}
		}()
		return listener.Addr().(*net.TCPAddr).Port
	}
	sh := newShell(t)
	sh.Write("hosts.json", fmt.Sprintf(`{"up": {"host": "127.0.0.1", "port": %d}, "mute": {"host": "127.0.0.1", "port": %d},
		"windows": {"host": "127.0.0.1", "port": %[2]d, "ansible_connection": "winrm"}, "down": {"host": "127.0.0.1", "port": %d},
		"box": {"host": "127.0.0.1", "port": %[3]d, "ansible_connection": "community.docker.docker"}}`, serve("Welcome\r\nSSH-2.0-test\r\n"), serve(""), freePort(t)))
	sh.Expect(1, "tf-inventory wait --timeout 3s hosts.json", "2 of 5 hosts", "down: ", "connection refused", "mute: ", "no SSH banner")
}

// Ansible starts the program for every command, so all that is linked costs every user.
func TestHeavyLibrariesStayOut(t *testing.T) {
	t.Parallel()
	linked, err := exec.Command("go", "list", "-deps", "../cmd/tf-inventory").Output()
	testenv.Check(t, err)
	for _, heavy := range []string{"google.golang.org/grpc", "github.com/apache/arrow", "gonja/v2/exec", "service/dynamodb"} {
		if strings.Contains(string(linked), heavy) {
			t.Errorf("%s is linked", heavy)
		}
	}
}

func TestNameOfTheLink(t *testing.T) {
	t.Parallel()
	sh := newShell(t)
	sh.Copy("testdata/tfstate/aws.tfstate", "terraform.tfstate")
	sh.Link("terraform-inventory", binary)
	sh.Link("sacloud_inventory.py", binary)
	sh.Expect(0, "terraform-inventory -list", `"web_0":{"hosts":["203.0.113.10"]}`)
	sh.Copy("examples/sakura/providers/sakuracloud/pod-a/terraform.tfstate.d/staging/terraform.tfstate", "sakura.tfstate")
	sh.Write("../bin/.tf-inventory.yml", "plugin: tf-inventory\nsources: ../work/sakura.tfstate") // beside the link, not the program
	sh.Expect(0, "sacloud_inventory.py --list", `"is1b":`)
	sh.Expect(0, "rm ../bin/.tf-inventory.yml ../bin/tf-inventory && "+binary+" init", "not on PATH")
	sh.Expect(0, binary+" --out saved.json && stat -c %a saved.json", "600")
}
