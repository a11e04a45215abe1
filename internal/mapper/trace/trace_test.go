package trace

import (
	"errors"
	"io"
	"testing"
)

func TestAFaultNamesItsKeyAndKeepsItsCause(t *testing.T) {
	err := Blame("groups.web", io.EOF)
	if err.Error() != "groups.web: EOF" || !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
