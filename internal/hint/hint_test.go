package hint

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestTheRemedyIsOnItsOwnLine(t *testing.T) {
	err := fmt.Errorf("prod: %w", For(fs.ErrNotExist).Hint("run %s", "terraform apply"))
	testenv.Equal(t, err, "prod: file does not exist\n  hint: run terraform apply")
	testenv.Equal(t, errors.Is(err, fs.ErrNotExist), "true")
}

func TestChoices(t *testing.T) {
	err := Errorf("%d pools", 2).Offer(Set("to query AWS", "pools: live", "timeout: 1m"), Set("to skip them", "pools: ignore"))
	testenv.Equal(t, err, "2 pools\n  hint: "+`set "pools: live" and "timeout: 1m" to query AWS, or "pools: ignore" to skip them`)
}

func TestACauseHasNoRemedy(t *testing.T) {
	testenv.Equal(t, Cause(Errorf("it is locked").Hint("wait")), "it is locked")
}
