package adopt

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestNamesThatMeanOneRole(t *testing.T) {
	for pair, want := range map[[2]string]string{
		{"web", "web_servers"}:  "true",
		{"frontend_web", "web"}: "true",
		{"web", "frontend_web"}: "true",
		{"db", "dbs"}:           "true",
		{"db", "mongodb"}:       "false", // two letters may be chance
		{"node", "host"}:        "false",
		{"", ""}:                "false",
	} {
		testenv.Equal(t, resembles(pair[0], pair[1]), want)
	}
}

func TestAWordIsCutOnlyWhereItStandsWhole(t *testing.T) {
	testenv.Equal(t, cutAround("10.0.0.1,10.0.0.11,10.0.0.1", "10.0.0.1"), "[ ,10.0.0.11, ]")
	testenv.Equal(t, cutAround("mongodb-db1", "db"), "[mongodb- 1]")
	testenv.Equal(t, cutAround("1-1-1", "1-1"), "[ -1]")
}

func TestTheFollowingName(t *testing.T) {
	isTaken := map[string]bool{"web-09-eu": true, "web-10-eu": true, "k8s": true, "next": true}
	testenv.Equal(t, following("web-09-eu", isTaken), "web-11-eu")
	testenv.Equal(t, following("k8s", isTaken), "next1")
}
