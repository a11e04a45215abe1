//go:build unix

package child

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestForegroundGivesTheExitCode(t *testing.T) {
	for script, want := range map[string]string{`test "$A" = b`: "<nil>", "exit 4": "exit status 4", "kill -TERM $$": "exit status 143"} {
		testenv.Equal(t, Foreground(t.Context(), []string{"A=b"}, "sh", "-c", script), want)
	}
}
