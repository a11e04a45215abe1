package lazy

import "testing"

func TestAPatternIsCompiledOnceAndOnlyIfItIsUsed(t *testing.T) {
	Regexp("(") // it would panic
	digits := Regexp(`\d+`)
	if first := digits(); first != digits() || first.FindString("web-12") != "12" {
		t.Error("it is not the one compiled pattern")
	}
}
