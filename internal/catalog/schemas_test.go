//go:build schemas

package catalog

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// otherReleases are names that the builds at hand lack, because they belong to
// an earlier or a later release of the provider.
var otherReleases = strings.Fields(`
	google_compute_instance:network_interface.*.access_config.*.assigned_nat_ip google_compute_instance:network_interface.*.address
	google_compute_instance_from_template:network_interface.*.access_config.*.assigned_nat_ip
	google_compute_instance_from_template:network_interface.*.address
	docker_container:ip_address aws_instance:platform aws_spot_instance_request:platform
	openstack_containerinfra_nodegroup_v1 digitalocean_reserved_ip digitalocean_reserved_ip_assignment digitalocean_reserved_ipv6_assignment digitalocean_droplet_autoscale`)

func blockType(b *tfjson.SchemaBlock) cty.Type {
	fields := map[string]cty.Type{}
	for name, a := range b.Attributes {
		if fields[name] = a.AttributeType; a.AttributeNestedType != nil {
			fields[name] = cty.List(blockType(&tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes}))
		}
	}
	for name, nested := range b.NestedBlocks {
		fields[name] = cty.List(blockType(nested.Block))
	}
	return cty.Object(fields)
}

func has(t cty.Type, steps []string) bool {
	switch {
	case len(steps) == 0:
		return true
	case t.IsObjectType():
		return t.HasAttribute(steps[0]) && has(t.AttributeType(steps[0]), steps[1:])
	}
	return t.IsCollectionType() && has(t.ElementType(), steps[1:])
}

func TestPathsAgainstSchemas(t *testing.T) {
	text, err := os.ReadFile(os.Getenv("TEST_SCHEMAS"))
	testenv.Check(t, err)
	var all tfjson.ProviderSchemas
	testenv.Check(t, json.Unmarshal(text, &all))
	types, vendors := map[string][]cty.Type{}, map[string]bool{}
	for _, p := range all.Schemas {
		for _, schemas := range []map[string]*tfjson.Schema{p.ResourceSchemas, p.DataSourceSchemas} {
			for name, s := range schemas {
				types[name], vendors[firstWord(name)] = append(types[name], blockType(s.Block)), true
			}
		}
	}
	checked := 0
	// A join reads each of its paths from all its types, and one of them must have it.
	check := func(names []string, lists ...Paths) {
		for _, name := range names {
			if vendors[firstWord(name)] && types[name] == nil && !slices.Contains(otherReleases, name) {
				t.Errorf("there is no type %s", name)
			}
		}
		for _, path := range slices.Concat(lists...) {
			known, found := false, false
			for _, name := range names {
				known = known || types[name] != nil
				found = found || slices.Contains(otherReleases, name+":"+path) || slices.ContainsFunc(types[name], func(t cty.Type) bool { return has(t, Steps(path)) })
			}
			if known && !found && !slices.Contains(names, "azapi_resource") { // its schema does not describe its body
				t.Errorf("%s has no %s", names, path)
			} else if known {
				checked++
			}
		}
	}
	var checkJoins func(from []string, joins []Join)
	checkJoins = func(from []string, joins []Join) {
		for _, j := range joins {
			check(from, j.Ours)
			check(j.Types, j.Theirs, j.Public, j.Private, j.IP, j.DNS, j.Stopped.paths(), j.Windows.paths(), strings.Fields(j.TagKey+" "+j.TagValue))
			checkJoins(j.Types, j.Then)
		}
	}
	for _, p := range Providers() {
		check(p.NodePools)
		for name, pool := range p.Pools {
			for _, roll := range pool.Rolls {
				check(roll.In.Types, roll.In.Theirs)
				check(roll.listers(name), Paths{roll.At})
			}
			for other, paths := range pool.Uses {
				check([]string{other}, paths)
			}
			if known := types[name]; known != nil && !slices.ContainsFunc(pool.Size, func(path string) bool { return has(known[0], Steps(path)) }) {
				t.Errorf("%s has none of %s", name, pool.Size)
			}
		}
		for name, m := range p.Machines {
			check([]string{name}, m.paths(), m.Secret)
			checkJoins([]string{name}, m.Joins)
			s := signIns()[name]
			for _, place := range slices.Concat(s.userData, s.keys, s.account, s.image) {
				if place.In.Types == nil {
					check([]string{name}, place.At)
				} else {
					check([]string{name}, place.In.Ours)
					check(place.In.Types, place.In.Theirs, place.At)
				}
			}
		}
	}
	for name, s := range services() {
		check([]string{name}, s.at)
		checkJoins([]string{name}, s.joins)
	}
	if t.Logf("%d paths of %d providers", checked, len(vendors)); checked == 0 {
		t.Error("nothing was checked")
	}
}
