package rules_test

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/example"
)

func TestExamples(t *testing.T) { example.Run(t) }
