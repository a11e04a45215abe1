package cloudplugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var awsPlugin = Plugin{
	Name: "aws_ec2", collections: "amazon.aws community.aws",
	keys: `regions hostnames filters include_filters exclude_filters allow_duplicated_hosts hostvars_prefix hostvars_suffix
		use_contrib_script_compatible_sanitization use_contrib_script_compatible_ec2_tag_keys
		use_ssm_inventory include_extra_api_calls route53_enabled route53_hostnames route53_excluded_zones`,
	unused: `access_key aws_access_key aws_access_key_id ec2_access_key secret_key aws_secret_key aws_secret_access_key ec2_secret_key
		session_token aws_session_token security_token aws_security_token access_token profile aws_profile boto_profile
		assume_role_arn iam_role_arn region aws_region ec2_region endpoint_url aws_endpoint_url ec2_url s3_url
		aws_ca_bundle aws_config validate_certs debug_botocore_endpoint_logs strict_permissions`,
	newCloud: newAWS,
}

type awsMode struct {
	affix
	regions          []string
	include, exclude []ec2Filters
	hostnames        []ec2Hostname
	tagsAreVariables bool
}

func newAWS(o *options, _ *mapping.Rules) cloud {
	o.refuse("route53_enabled", "only Route 53 knows those names")
	a := &awsMode{
		affix:            affix{o.text("hostvars_prefix", ""), o.text("hostvars_suffix", "")},
		regions:          o.list("regions"),
		include:          slices.Concat(o.ec2Filters("filters"), o.ec2Filters("include_filters")),
		exclude:          o.ec2Filters("exclude_filters"),
		hostnames:        o.ec2Hostnames(),
		tagsAreVariables: o.flag("use_contrib_script_compatible_ec2_tag_keys", false),
	}
	if o.flag("allow_duplicated_hosts", false) && len(a.hostnames) > 1 {
		o.fail("allow_duplicated_hosts", "each machine is one host, which has the first of its names"+hint.Next+"remove it")
	}
	return a
}

func (a *awsMode) outline() describe.CloudPlugin {
	const instance = `arn region ami instance_type instance_state instance_lifecycle key_name subnet_id tenancy placement_group host_id
		vpc_security_group_ids security_groups iam_instance_profile monitoring ebs_optimized source_dest_check hibernation
		spot_instance_request_id cpu_options cpu_core_count cpu_threads_per_core root_block_device ebs_block_device
		primary_network_interface_id network_interface_id`
	const subnet, group = "id vpc_id availability_zone_id", "id name vpc_id"
	return describe.CloudPlugin{
		Types: setOf("aws_instance aws_spot_instance_request aws_instances aws_autoscaling_group aws_ec2_fleet aws_spot_fleet_request"),
		Attributes: map[string]string{
			"aws_instance": instance, "aws_spot_instance_request": instance,
			"aws_subnet": subnet, "aws_default_subnet": subnet, "aws_security_group": group, "aws_default_security_group": group,
			"aws_iam_instance_profile": "id arn unique_id",
			"aws_ami":                  "id architecture platform_details hypervisor virtualization_type root_device_type",
		},
		Groups:  []string{"aws_ec2"},
		Records: a.names("placement state monitoring iam_instance_profile cpu_options network_interfaces block_device_mappings security_groups"),
		Optional: append(a.names("public_ip_address platform key_name instance_lifecycle spot_instance_request_id ec2_tag_*"),
			a.name("placement")+".host_id", a.name("network_interfaces")+".association"),
	}
}

func (a *awsMode) spell(vars inventory.Map) (own, forRules inventory.Map) { return a.vars(vars), nil }

func (a *awsMode) variables(m *machine) inventory.Map {
	image := m.byID(m.text("ami"), "aws_ami")
	subnet := m.byID(m.text("subnet_id"), "aws_subnet", "aws_default_subnet")
	groups, vpcOfGroups := securityGroups(m)
	vpc := cmp.Or(m.text("vpc_id"), subnet.text("vpc_id"), vpcOfGroups)
	tags := m.tags()

	v := make(record, 0, 32)
	v.add("instance_id", m.text("spot_instance_id", "id"))
	v.add("instance_type", m.text("instance_type"))
	v.add("image_id", m.text("ami"))
	v.add("key_name", m.text("key_name"))
	v.add("owner_id", cmp.Or(m.text("owner_id"), arnPart(m.text("arn"), 4)))
	v.add("state", ec2State(m))
	v.add("placement", placement(m, subnet))
	v.add("vpc_id", vpc)
	v.add("subnet_id", m.text("subnet_id"))
	addNetwork(&v, m, vpc)
	v.add("security_groups", groups)
	v.add("iam_instance_profile", instanceProfile(m))
	v.add("architecture", cmp.Or(m.text("architecture"), image.text("architecture"), architectureOf(m.text("instance_type"))))
	addImage(&v, m, image)
	addDisks(&v, m)
	addSettings(&v, m)
	v.put("tags", tags)
	v.put("ec2_tags", tags)
	if a.tagsAreVariables {
		for _, tag := range tags {
			v.put("ec2_tag_"+tag.Key, tag.Value)
		}
	}
	return inventory.Map(v)
}

func arnPart(arn string, n int) string {
	for range n {
		_, arn, _ = strings.Cut(arn, ":")
	}
	part, _, _ := strings.Cut(arn, ":")
	return part
}

var stateCodes = []string{"pending", "running", "shutting-down", "terminated", "stopping", "stopped"} // 16 apart

func ec2State(m *machine) record {
	name := cmp.Or(m.text("instance_state"), "running")
	if m.Stopped && name != "stopping" { // by an aws_ec2_instance_state
		name = "stopped"
	}
	return fields("code", int64(16*slices.Index(stateCodes, name)), "name", name)
}

func placement(m *machine, subnet view) record {
	zone := m.text("availability_zone")
	region := m.text("region")
	if zone != "" {
		region = zone[:len(zone)-1] // as the plugin does, even for a local zone
	}
	p := fields("availability_zone", zone, "region", region, "tenancy", m.text("tenancy"))
	p.add("availability_zone_id", subnet.text("availability_zone_id"))
	p.add("host_id", m.text("host_id"))
	p.put("group_name", m.text("placement_group"))
	return p
}

func addNetwork(v *record, m *machine, vpc string) {
	private, public := first(m.addresses("private")), first(m.addresses("public"))
	privateName := m.text("private_dns")
	publicName := first(slices.DeleteFunc(m.addresses("dns"), func(name string) bool { return name == privateName }))
	v.add("private_ip_address", private)
	v.add("public_ip_address", public)
	v.add("private_dns_name", privateName)
	v.put("public_dns_name", publicName)

	nic := fields(
		"network_interface_id", m.text("primary_network_interface_id", "network_interface_id"),
		"private_ip_address", private, "private_dns_name", privateName, "subnet_id", m.text("subnet_id"), "vpc_id", vpc)
	if public != "" {
		nic.add("association", fields("public_ip", public, "public_dns_name", publicName))
	}
	ipv6 := []any{}
	for _, address := range m.addresses("ipv6") {
		ipv6 = append(ipv6, object("ipv6_address", address))
	}
	nic.put("ipv6_addresses", ipv6)
	v.put("network_interfaces", []any{inventory.Map(nic)})
}

// securityGroups returns nil if the state names none. An instance has only their ids, unless it is in a default VPC.
func securityGroups(m *machine) (groups any, vpc string) {
	ids, names := m.texts("vpc_security_group_ids"), m.texts("security_groups")
	isLive := m.at("vpc_id").exists()
	if len(ids) == 0 && !isLive {
		return nil, ""
	}
	arePaired := len(names) == len(ids) && (len(ids) == 1 || isLive) // EC2's own lists have one order
	list := make([]any, len(ids))
	for i, id := range ids {
		group := m.byID(id, "aws_security_group", "aws_default_security_group")
		name := group.text("name")
		if name == "" && arePaired && !strings.HasPrefix(names[i], "sg-") {
			name = names[i]
		}
		list[i] = object("group_id", id, "group_name", name)
		vpc = cmp.Or(vpc, group.text("vpc_id"))
	}
	return list, vpc
}

func instanceProfile(m *machine) record {
	profile := m.byID(m.text("iam_instance_profile"), "aws_iam_instance_profile")
	return fields("arn", cmp.Or(m.text("iam_instance_profile_arn"), profile.text("arn")), "id", profile.text("unique_id"))
}

// architectureOf goes by the family's name, in which a g after the generation means Graviton.
func architectureOf(instanceType string) string {
	family, _, _ := strings.Cut(instanceType, ".")
	generation := strings.IndexAny(family, "0123456789")
	switch {
	case generation < 0 || strings.HasPrefix(family, "mac"):
		return ""
	case family == "a1" || strings.HasPrefix(family[generation+1:], "g"):
		return "arm64"
	}
	return "x86_64"
}

func addImage(v *record, m *machine, image view) {
	if m.Windows {
		v.add("platform", "windows")
	}
	v.add("platform_details", cmp.Or(m.text("platform_details"), image.text("platform_details")))
	for _, name := range []string{"hypervisor", "virtualization_type", "root_device_type"} {
		v.add(name, image.text(name))
	}
}

func addDisks(v *record, m *machine) {
	var disks []any
	for _, attribute := range []string{"root_block_device", "ebs_block_device"} {
		for _, disk := range m.each(attribute) {
			volume := fields("volume_id", disk.text("volume_id"), "delete_on_termination", disk.flag("delete_on_termination"))
			disks = append(disks, object("device_name", disk.text("device_name"), "ebs", volume))
		}
	}
	if disks != nil {
		v.add("root_device_name", m.text("root_block_device.0.device_name"))
		v.put("block_device_mappings", disks)
	}
}

func addSettings(v *record, m *machine) {
	switch m.flag("monitoring") {
	case true:
		v.add("monitoring", fields("state", "enabled"))
	case false:
		v.add("monitoring", fields("state", "disabled"))
	}
	v.add("ebs_optimized", m.flag("ebs_optimized"))
	v.add("source_dest_check", m.flag("source_dest_check"))
	v.add("hibernation_options", fields("configured", m.flag("hibernation")))
	v.add("cpu_options", fields(
		"core_count", m.number("cpu_options.0.core_count", "cpu_core_count"),
		"threads_per_core", m.number("cpu_options.0.threads_per_core", "cpu_threads_per_core")))
	if m.Resource.Type == "aws_spot_instance_request" {
		v.add("instance_lifecycle", "spot")
		v.add("spot_instance_request_id", m.text("id"))
		return
	}
	v.add("instance_lifecycle", m.text("instance_lifecycle"))
	v.add("spot_instance_request_id", m.text("spot_instance_request_id"))
}

func (a *awsMode) choose(m *machine, vars inventory.Map) (name string, groups []string, err error) {
	if err := a.filter(m, vars); err != nil {
		return "", nil, err
	}
	for _, h := range a.hostnames {
		name, err := h.of(m, vars)
		if name != "" || err != nil {
			return name, []string{"aws_ec2"}, err
		}
	}
	if !m.at("private_dns").exists() { // a pool's member, of which the state knows too little
		return vars.Text("instance_id"), []string{"aws_ec2"}, nil
	}
	return "", nil, describe.FilteredError("hostnames, which gives it no name")
}
