package catalog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

var (
	launchTemplates = Join{
		Types: []string{"aws_launch_template"}, Theirs: Paths{"id", "name"},
		Ours: Paths{
			"launch_template.*.id", "launch_template.*.name",
			"mixed_instances_policy.*.launch_template.*.launch_template_specification.*.launch_template_id",
			"launch_template_config.*.launch_template_specification.*.launch_template_id",
			"launch_template_config.*.launch_template_specification.*.id",
		},
	}
	instanceDetails = Join{Types: []string{"aws_instance"}, Ours: byID, Theirs: byID}
)

// ec2Pool describes a pool whose members EC2 marks with a tag.
func ec2Pool(member *Machine, mark string, size ...string) *Pool {
	return &Pool{
		Size: size, Member: member, Mark: mark, List: listedInstances,
		Reads: append(Paths{"id", "name", "arn", "region", "tag", "tags", "fleet_instance_set"}, launchTemplates.Ours...),
		Uses: map[string]Paths{
			"aws_launch_template": {"id", "name", "tag_specifications"},
			"aws_instances":       {"id", "ids", "private_ips", "public_ips", "ipv6_addresses", "instance_tags", "filter"},
			"aws_instance":        {"instance_tags", "filter"},
		},
	}
}

// PoolID returns the value of a pool's Mark: an autoscaling group's name, or a fleet's id.
func PoolID(pool *tfstate.Resource) string {
	id, _ := Paths{"name", "id"}.First(pool)
	return id
}

// A heritage is the tags that a pool hands on to its members.
type heritage struct {
	tags        map[string]string
	isSensitive bool
}

func (x *Index) heritage(p *Pool, pool *tfstate.Resource) heritage {
	h := heritage{tags: map[string]string{}}
	marks := func(r *tfstate.Resource, attribute string) bool {
		return slices.ContainsFunc(r.Sensitive, func(path []string) bool { return len(path) > 0 && path[0] == attribute })
	}
	for _, template := range x.matches(&launchTemplates, pool) {
		h.isSensitive = h.isSensitive || marks(template, "tag_specifications")
		for _, specification := range template.Get("tag_specifications").All() {
			if specification.Get("resource_type").Text() != "instance" {
				continue
			}
			for key, value := range specification.Get("tags").All() {
				h.tags[key] = value.Text()
			}
		}
	}
	for _, attribute := range []string{"tags", "tag"} { // before release 5, tags holds such blocks too
		h.isSensitive = h.isSensitive || marks(pool, attribute)
		for _, tag := range pool.Get(attribute).All() {
			if tag.Get("propagate_at_launch").Text() == "true" {
				h.tags[tag.Get("key").Text()] = tag.Get("value").Text()
			}
		}
	}
	h.tags[p.Mark] = PoolID(pool)
	return h
}

// member gives r the pool's tags, unless it has its own.
func (h heritage) member(r *tfstate.Resource, blocks ...string) Member {
	borrow(r, "tags", tfstate.ValueOf(h.tags), &tfstate.Resource{}, nil)
	if h.isSensitive {
		r.Sensitive = append(r.Sensitive, []string{"tags"})
	}
	return Member{Resource: r, Blocks: blocks, SharedName: h.tags["Name"]}
}

// Running returns the members of a pool that the cloud itself listed.
func (x *Index) Running(p *Pool, pool *tfstate.Resource, instances []tfstate.Resource) []Member {
	h := x.heritage(p, pool)
	members := make([]Member, len(instances))
	for i := range instances {
		r := blank(pool)
		borrowAll(r, &instances[i])
		members[i] = h.member(r, pool.Name)
	}
	return members
}

// listedInstances returns the instances of the data sources that ask for the pool, and those of an instant fleet.
func listedInstances(x *Index, p *Pool, pool *tfstate.Resource) []Member {
	h := x.heritage(p, pool)
	var members []Member
	add := func(from, r *tfstate.Resource, isCertain bool) {
		for _, details := range x.dataSources(&instanceDetails, r) {
			borrowAll(r, details)
		}
		if isCertain {
			members = append(members, h.member(r, from.Name, pool.Name))
		} else {
			members = append(members, Member{Resource: r, Blocks: []string{from.Name}, SharedName: h.tags["Name"]})
		}
	}
	const inFleet = "fleet_instance_set.*.instance_ids.*"
	visit(pool, inFleet, func(id tfstate.Value) bool {
		add(pool, memberOf(pool, Steps(inFleet), id), true)
		return true
	})
	for _, l := range x.listersOf(p, pool.Type)[pool] {
		for _, r := range instancesOf(l.Resource) {
			add(l.Resource, r, l.isCertain)
		}
	}
	return members
}

// A lister is a data source that asks for a pool's members.
type lister struct {
	*tfstate.Resource
	isCertain bool // it asks for no other pool, so its instances must be this one's
}

// listersOf returns the listers of each pool of a type.
func (x *Index) listersOf(p *Pool, poolType string) map[*tfstate.Resource][]lister {
	if x.listers[poolType] != nil {
		return x.listers[poolType]
	}
	var pools []*tfstate.Resource
	handedOn := map[*tfstate.Resource]map[string]string{}
	byTag := map[[2]string][]*tfstate.Resource{}
	for _, pool := range x.byType[poolType] {
		if pool.Data {
			continue
		}
		pools = append(pools, pool)
		handedOn[pool] = x.heritage(p, pool).tags
		for key, value := range handedOn[pool] {
			byTag[[2]string{key, value}] = append(byTag[[2]string{key, value}], pool)
		}
	}
	listers := map[*tfstate.Resource][]lister{}
	for _, r := range slices.Concat(x.byType["aws_instances"], x.byType["aws_instance"]) {
		if !r.Data {
			continue
		}
		wanted := wantedTags(r, p.Mark)
		candidates := pools
		for key, patterns := range wanted {
			exact := byTag[[2]string{key, strings.Join(patterns, "")}]
			if len(patterns) == 1 && !strings.ContainsAny(patterns[0], `*?\`) && len(exact) < len(candidates) {
				candidates = exact
			}
		}
		answers := lists.Filter(candidates, func(pool *tfstate.Resource) bool { return hasAll(handedOn[pool], wanted) })
		for _, pool := range answers {
			listers[pool] = append(listers[pool], lister{r, len(answers) == 1})
		}
	}
	x.listers[poolType] = listers
	return listers
}

// wantedTags returns the patterns that a data source has for each tag, or only those for the pool's mark if it has any.
func wantedTags(r *tfstate.Resource, mark string) map[string][]string {
	wanted := map[string][]string{}
	for key, value := range r.Get("instance_tags").All() {
		wanted[key] = []string{value.Text()}
	}
	for _, filter := range r.Get("filter").All() {
		key, isTag := strings.CutPrefix(filter.Get("name").Text(), "tag:")
		if isTag {
			wanted[key] = appendTexts(nil, filter.Get("values"))
		}
	}
	if wanted[mark] != nil {
		return map[string][]string{mark: wanted[mark]}
	}
	return wanted
}

func hasAll(tags map[string]string, wanted map[string][]string) bool {
	for key, patterns := range wanted {
		value, hasTag := tags[key]
		if !hasTag || !fnmatch.MatchAnyText(patterns, value) {
			return false
		}
	}
	return len(wanted) > 0
}

// instancesOf splits a data source. Its lists leave out the addresses that
// an instance lacks, so only one as long as ids can be paired with them.
func instancesOf(lister *tfstate.Resource) []*tfstate.Resource {
	if lister.Type == "aws_instance" {
		r := blank(lister)
		borrowAll(r, lister)
		return []*tfstate.Resource{r}
	}
	var instances []*tfstate.Resource
	for index, id := range lister.Get("ids").All() {
		r := memberOf(lister, []string{"ids", index}, id)
		borrow(r, "region", lister.Get("id"), lister, byID)
		instances = append(instances, r)
	}
	for _, names := range [][2]string{{"private_ips", "private_ip"}, {"public_ips", "public_ip"}, {"ipv6_addresses", "ipv6_addresses"}} {
		list, attribute := names[0], names[1]
		addresses := appendTexts(nil, lister.Get(list))
		if len(addresses) != len(instances) {
			continue
		}
		for i, r := range instances {
			borrow(r, attribute, tfstate.ValueOf(addresses[i]), lister, []string{list, strconv.Itoa(i)})
		}
	}
	return instances
}
