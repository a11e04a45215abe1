package route

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
)

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]target{
		"ops@jump":               {"ops", "jump", ""},
		"ops@192.0.2.1:2222":     {"ops", "192.0.2.1", "2222"},
		"ops@[2001:db8::1]:2222": {"ops", "2001:db8::1", "2222"},
	} {
		if got, isTarget := parseTarget(text); !isTarget || got != want {
			t.Errorf("%s: got %v, %v", text, got, isTarget)
		}
	}
	for _, text := range []string{"jump", "@jump", "ops@", "ops@jump:0", "ops@jump:65536", "-o@jump", "ops@-oProxyCommand=x"} {
		if _, isTarget := parseTarget(text); isTarget {
			t.Errorf("%s is taken for a target", text)
		}
	}
}

func TestJumpingThroughATarget(t *testing.T) {
	for value, want := range map[string]string{
		"ops@jump":         "-l ops -i all.key -- jump",
		"ops@jump:2200":    "-p 2200 -l ops -i all.key -- jump",
		"ops@192.0.2.1":    "-p 22 -l ops -i gate.key -- 192.0.2.1",
		"ops@192.0.2.1:22": "-p 22 -l ops -i gate.key -- 192.0.2.1",
		"ops@192.0.2.1:23": "-p 23 -l ops -i all.key -- 192.0.2.1",
		"ops@gate:23":      "-p 23 -l ops -i gate.key -- 192.0.2.1",
	} {
		d := draft.New(true)
		gate, _ := network(d, sketch.Source("A", nil), "")
		gate.Written = sketch.Vars(`{"ansible_ssh_user": "own", "ansible_ssh_port": 22, "ansible_private_key_file": "gate.key"}`)
		d.WrittenGroup("all").Set("ansible_private_key_file", "all.key", "")
		d.WrittenGroup("all").Set("ansible_port", 7, "")
		app := routed(t, d, through(value), Standby{}).Host("app")
		testenv.Has(t, app.Vars.Text("ansible_ssh_common_args"), "%p' "+want)
	}
}
