package find

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const (
	pool    = `aws_autoscaling_group.workers {"name": "workers", "desired_capacity": 2}`
	listing = `data.aws_instances.all {"instance_tags": {"aws:autoscaling:groupName": "workers"}, "ids": ["i-1", "i-2"]}`
)

func TestMissingMembersAreWarnedOf(t *testing.T) {
	for _, c := range []struct {
		mode      string
		resources []string
		want      string
	}{
		{"warn", []string{pool}, "are not hosts: set \"pools: live\" to query"},
		{"warn", []string{pool, listing}, "set \"pools: state\" for those that the state lists, or \"pools: live\""},
		{"state", []string{pool}, "nothing in the state lists them, so set \"pools: live\""},
		{"warn", []string{`azurerm_linux_virtual_machine_scale_set.s {"instances": 1}`}, "add the data source azurerm_virtual_machine_scale_set and set \"pools: state\""},
		{"warn", []string{`alicloud_ess_scaling_group.s {"min_size": 1}`}, "an output can list them"},
	} {
		testenv.Has(t, claims(t, mapping.Rules{Pools: c.mode}, sketch.State("", c.resources...)).Warnings, c.want)
	}
}

func TestPoolsThatDrawNoWarning(t *testing.T) {
	for mode, resources := range map[string][]string{
		"ignore": {pool},
		"warn":   {strings.Replace(pool, "2", "0", 1), "data." + pool},
		"state":  {pool, listing},
	} {
		testenv.Equal(t, claims(t, mapping.Rules{Pools: mode}, sketch.State("", resources...)).Warnings, "[]")
	}
}

func TestAMemberThatIsAResourceIsOneMachine(t *testing.T) {
	set := claims(t, mapping.Rules{Pools: "state"}, sketch.State("", pool, listing, `aws_instance.a {"id": "i-1", "tags": {"Name": "a"}}`))
	testenv.Equal(t, spell(set), "machine a; machine i-2")
	testenv.Has(t, set.Machines[0].Origin.Pools, "workers")
}

func TestLiveMembers(t *testing.T) {
	live := func(mode string, members ...string) *claim.Set {
		source := sketch.Source("A", sketch.State("", pool, listing))
		source.Members = map[string][]tfstate.Resource{"aws_autoscaling_group.workers": sketch.State("", members...).Resources}
		set, err := Claims(source, sketch.Options(mapping.Rules{Pools: mode}))
		testenv.Check(t, err)
		return set
	}
	named := func(id, name string) string {
		return `aws_instance.m {"id": "` + id + `", "tags": {"Name": "` + name + `"}}`
	}
	testenv.Equal(t, spell(live("live", named("i-7", "own"), named("i-8", "shared"), named("i-9", "shared"))), "machine own; machine i-8; machine i-9")
	testenv.Equal(t, spell(live("state", named("i-7", "own"))), "machine i-1; machine i-2")
	testenv.Has(t, live("live").Warnings, "the cloud reports that none is running")
}
