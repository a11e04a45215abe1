package cloudplugin

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// ec2Fields says where the variables hold what each of EC2's filters looks at. hostnames takes the same names.
// A path that ends in ? may lead nowhere. The others always have a value, so without one the state cannot answer.
var ec2Fields = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"architecture":             "architecture",
		"availability-zone":        "placement.availability_zone",
		"availability-zone-id":     "placement.availability_zone_id",
		"dns-name":                 "public_dns_name",
		"ebs-optimized":            "ebs_optimized",
		"group-id":                 "security_groups.group_id",
		"group-name":               "security_groups.group_name",
		"host-id":                  "placement.host_id?",
		"hypervisor":               "hypervisor",
		"iam-instance-profile.arn": "iam_instance_profile.arn?",
		"image-id":                 "image_id",
		"instance-id":              "instance_id",
		"instance-lifecycle":       "instance_lifecycle?",
		"instance-state-code":      "state.code",
		"instance-state-name":      "state.name",
		"instance-type":            "instance_type",
		"instance.group-id":        "security_groups.group_id",
		"instance.group-name":      "security_groups.group_name",
		"ip-address":               "public_ip_address?",
		"ipv6-address":             "network_interfaces.ipv6_addresses.ipv6_address",
		"key-name":                 "key_name?",
		"monitoring-state":         "monitoring.state",
		"owner-id":                 "owner_id",
		"placement-group-name":     "placement.group_name",
		"platform":                 "platform?",
		"platform-details":         "platform_details",
		"private-dns-name":         "private_dns_name",
		"private-ip-address":       "private_ip_address",
		"root-device-name":         "root_device_name",
		"root-device-type":         "root_device_type",
		"source-dest-check":        "source_dest_check",
		"spot-instance-request-id": "spot_instance_request_id?",
		"subnet-id":                "subnet_id",
		"tenancy":                  "placement.tenancy",
		"virtualization-type":      "virtualization_type",
		"vpc-id":                   "vpc_id",

		"block-device-mapping.device-name": "block_device_mappings.device_name",
		"block-device-mapping.volume-id":   "block_device_mappings.ebs.volume_id",

		"network-interface.addresses.association.public-ip": "public_ip_address?",
		"network-interface.addresses.private-ip-address":    "private_ip_address",
		"network-interface.association.public-ip":           "public_ip_address?",
		"network-interface.attachment.instance-id":          "instance_id",
		"network-interface.availability-zone":               "placement.availability_zone",
		"network-interface.group-id":                        "security_groups.group_id",
		"network-interface.group-name":                      "security_groups.group_name",
		"network-interface.ipv6-addresses.ipv6-address":     "network_interfaces.ipv6_addresses.ipv6_address",
		"network-interface.network-interface-id":            "network_interfaces.network_interface_id",
		"network-interface.private-dns-name":                "private_dns_name",
		"network-interface.private-ip-address":              "private_ip_address",
		"network-interface.subnet-id":                       "subnet_id",
		"network-interface.vpc-id":                          "vpc_id",
	}
})

// ec2Values returns what a filter looks at, and whether the state says all of it.
func ec2Values(m *machine, vars inventory.Map, name string) (values []string, isKnown bool) {
	tags := jsonvar.Member[inventory.Map](vars, "tags")
	key, isTag := strings.CutPrefix(name, "tag:")
	for _, tag := range tags {
		switch {
		case name == "tag-key":
			values = append(values, tag.Key)
		case name == "tag-value" || (isTag && tag.Key == key):
			values = append(values, jsonvar.Text(tag.Value))
		}
	}
	if isTagFilter(name) {
		return values, true
	}
	path, isOptional := strings.CutSuffix(ec2Fields()[name], "?")
	values, isKnown = textsAt(vars, path)
	switch {
	case isKnown || !isOptional:
		return values, isKnown
	case name == "platform":
		return nil, vars.Text("platform_details") != ""
	case name == "iam-instance-profile.arn":
		return nil, m.text("iam_instance_profile") == ""
	}
	return nil, true
}

func isTagFilter(name string) bool {
	return strings.HasPrefix(name, "tag:") || name == "tag-key" || name == "tag-value"
}

// ec2Filters hold together, as those of one request do.
type ec2Filters []ec2Filter

type ec2Filter struct {
	key, name string
	patterns  *regexp.Regexp
}

// ec2Filters reads one map of filters, or a list of them.
func (o *options) ec2Filters(key string) []ec2Filters {
	var all []ec2Filters
	_, isList := o.value(key).([]any)
	if isList && key == "filters" && expr.Truthy(o.value(key)) {
		o.fail(key, "it must be a map, such as {instance-state-name: running}")
	}
	for i, item := range jsonvar.Items(o.value(key)) {
		at := key
		if isList {
			at += "." + strconv.Itoa(i)
		}
		var together ec2Filters
		for _, f := range o.mapAt(at, item) {
			below := at + "." + f.Key
			name := o.scalar(below, jsonvar.Trusted(f.Key))
			if ec2Fields()[name] == "" && !isTagFilter(name) {
				o.fail(below, "this filter cannot be evaluated from a state"+hint.Next+"filter by something else, such as tag:KEY")
			}
			together = append(together, ec2Filter{below, name, ec2Pattern(o.scalars(below, f.Value))})
		}
		if len(together) > 0 || key != "filters" {
			all = append(all, together)
		}
	}
	return all
}

// ec2Pattern matches any of a filter's values, in which * is any text, ? is one character or none, and \ escapes.
func ec2Pattern(values []string) *regexp.Regexp {
	if len(values) == 0 {
		return regexp.MustCompile(`\b\B`) // nothing
	}
	translate := strings.NewReplacer(`\\\\`, `\\`, `\\\*`, `\*`, `\\\?`, `\?`, `\*`, `.*`, `\?`, `.?`)
	alternatives := make([]string, len(values))
	for i, value := range values {
		alternatives[i] = translate.Replace(regexp.QuoteMeta(strings.ToValidUTF8(value, "")))
	}
	return regexp.MustCompile(`(?s)^(?:` + strings.Join(alternatives, "|") + `)$`)
}

// hold fails only if the answer depends on what the state does not say.
func (filters ec2Filters) hold(m *machine, vars inventory.Map) (bool, error) {
	var doubt error
	for _, f := range filters {
		values, isKnown := ec2Values(m, vars, f.name)
		switch {
		case slices.ContainsFunc(values, f.patterns.MatchString):
			continue
		case isKnown:
			return false, nil
		default:
			doubt = cannotAnswer(f.key, m)
		}
	}
	return doubt == nil, doubt
}

func cannotAnswer(key string, m *machine) error {
	return optionError(key, "the state does not contain this value for %s"+hint.Next+"add a data source for what it refers to, or filter by something else", m.Resource.Address())
}

// anyHolds returns the doubt of one set of filters only if no other holds.
func anyHolds(sets []ec2Filters, m *machine, vars inventory.Map) (bool, error) {
	var doubt error
	for _, filters := range sets {
		holds, err := filters.hold(m, vars)
		if holds {
			return true, nil
		}
		doubt = cmp.Or(doubt, err)
	}
	return false, doubt
}

func (a *awsMode) filter(m *machine, vars inventory.Map) error {
	place := cmp.Or(m.text("availability_zone"), m.text("region"), arnPart(m.text("arn"), 3))
	isThere := func(region string) bool { return strings.HasPrefix(place, region) }
	if len(a.regions) > 0 && place == "" {
		return cannotAnswer("regions", m)
	}
	if len(a.regions) > 0 && !slices.ContainsFunc(a.regions, isThere) {
		return describe.FilteredError("regions")
	}
	isExcluded, doubtOfExclusion := anyHolds(a.exclude, m, vars)
	if isExcluded {
		return describe.FilteredError("exclude_filters")
	}
	isIncluded, doubt := anyHolds(a.include, m, vars)
	if len(a.include) > 0 && !isIncluded && doubt == nil {
		return describe.FilteredError("filters or include_filters")
	}
	return cmp.Or(doubt, doubtOfExclusion)
}
