//go:build unix

package ssh

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestSSHIsAskedOnceForHostsThatMustGetOneAnswer(t *testing.T) {
	for config, want := range map[string]string{
		"":                                      "a1 a1",
		"Host a*\n ForwardAgent yes":            "a1 a1",
		"Host a*\n Port 2":                      "a1 a1 b1",
		"host = * !a2\n port=2":                 "a1 a1 a2",
		"Host b?\n Include more":                "a1 a1 b1",
		"Match final all\n Include more":        "a1 a1",
		"Match exec test\n Compression yes":     "a1 a1",
		"Match exec test\n Port 2":              "a1 a1 a2 b1 b2",
		"CanonicalizeHostname yes":              "a1 a1 a2 b1 b2",
		"Host b*\n HostName %h.example\n# maps": "a1 a1 b1 b2",
	} {
		sh := testenv.NewShell(t)
		sh.Write("ssh", `#!/bin/sh
for host; do :; done
echo $host >>`+sh.Path("asked")+`
echo 'debug1: Reading configuration data `+sh.Write("config", config)+`' >&2
case "$host `+config+`" in b*maps) echo hostname $host.example;; *) echo hostname $host;; esac`)
		t.Setenv("PATH", sh.Dir)
		r := New("hostname", "port")
		for _, host := range strings.Fields("a1 a2 b1 b2") {
			settings := r.Resolve(t.Context(), connection.Connection{Address: host, Port: host[1:], Args: []string{"-o", "HostKeyAlias=" + host}})
			if name := settings["hostname"]; name != "" && name != host+".example" {
				t.Errorf("%q gives %s the name %s", config, host, name)
			}
		}
		testenv.Equal(t, []any{config, strings.Fields(sh.Read("asked"))}, "["+config+" ["+want+"]]")
	}
}

func TestTheOptionsComeBeforeTheConfig(t *testing.T) {
	sh := testenv.NewShell(t)
	sh.Write("ssh", "#!/bin/sh\necho stricthostkeychecking true")
	t.Setenv("PATH", sh.Dir)
	isStrict := StrictChecker(t.Context())
	for args, want := range map[string]string{"": "true", "-oStrictHostKeyChecking=no": "false", "-o StrictHostKeyChecking=yes -o StrictHostKeyChecking=no": "true"} {
		testenv.Equal(t, isStrict(connection.Connection{Address: "a", Args: strings.Fields(args)}), want)
	}
}
