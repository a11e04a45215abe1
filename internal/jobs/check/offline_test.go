package check

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestOfflineTakesAConfigAndNothingElse(t *testing.T) {
	c, err := config.Parse([]byte("plugin: tf-inventory"), "c.yml", nil, nil)
	testenv.Check(t, err)
	testenv.Check(t, Job{}.checkOffline(c))
	testenv.Has(t, Job{Plans: []string{"plan.json"}}.checkOffline(c), "cannot be combined")
	testenv.Has(t, Job{Playbooks: []string{"site.yml"}}.checkOffline(c), "cannot be combined")
	testenv.Has(t, Job{}.checkOffline(&config.Config{}), "no config to check")
}
