package words

import "testing"

func TestAPatternIsCompiledOnceAndOnlyIfItIsUsed(t *testing.T) {
	LazyRegexp("(") // it would panic
	digits := LazyRegexp(`\d+`)
	if first := digits(); first != digits() || first.FindString("web-12") != "12" {
		t.Error("it is not the one compiled pattern")
	}
}
