package route

import (
	"testing"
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
