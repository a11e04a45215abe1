//go:build unix

package main

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAMissedTargetIsMarked(t *testing.T) {
	testenv.Equal(t, verdict(2, 2), "at most 2")
	testenv.Equal(t, verdict(2.1, 2), "at most 2, MISSED")
	testenv.Equal(t, verdict(5, -5), "at least 5")
	testenv.Equal(t, verdict(4.9, -5), "at least 5, MISSED")
}
