package settings

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestDefaultsAreSafe(t *testing.T) {
	options := Defaults().Options
	testenv.Equal(t, []any{options.Lock, options.Timeout, options.MaxSize >> 30}, "[true 30s 1]")
}
