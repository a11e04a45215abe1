package fleet

import (
	"fmt"
	"maps"
)

// Shape is a way for a fleet to be awkward. The zero Shape is an ordinary one:
// modules of a hundred instances, a DNS record for each, an elastic IP for every tenth.
type Shape struct {
	OneResource  bool
	ResourceEach bool
	SameName     bool
	GroupEach    bool
	Output       bool // one output has a record for every machine
	JoinEach     bool
}

func ip(first, n int) string { return fmt.Sprintf("%d.%d.%d.%d", first, n>>16&255, n>>8&255, n&255) }

// PrivateIP returns the address of the machine with a number.
func PrivateIP(i int) string { return ip(10, i+1) }

// AWS returns a fleet of n machines with about as many attributes as the provider writes.
func AWS(n int, shape Shape) Fleet {
	perModule := 100
	if shape.OneResource {
		perModule = n
	}
	f := Fleet{Instances: func(yield func(Instance) bool) {
		for start := 0; start < n; start += perModule {
			for _, kind := range []string{"aws_eip", "aws_instance", "aws_route53_record"} {
				for i := start; i < min(start+perModule, n); i++ {
					in := Instance{Module: fmt.Sprintf("module.cell%04d", start/perModule), Type: kind, Name: "node", Key: i - start}
					if shape.ResourceEach {
						in.Name, in.Key = fmt.Sprint("node", i), nil
					}
					if in.Attributes = shape.attributes(kind, i); in.Attributes != nil && !yield(in) {
						return
					}
				}
			}
		}
	}}
	if shape.Output {
		records := make(Object, n)
		for i := range n {
			records[shape.Name(i)] = Object{"host": ip(10, i+1), "port": 22, "shard": i % 16}
		}
		f.Outputs = map[string]Output{"nodes": {Value: records}}
	}
	return f
}

var roles = []string{"web", "api", "db", "cache", "queue", "batch", "edge", "monitor"}

// Name returns the name of the machine with a number.
func (s Shape) Name(i int) string {
	if s.SameName {
		return "server"
	}
	return fmt.Sprintf("%s-%06d", roles[i%len(roles)], i)
}

func (s Shape) attributes(kind string, i int) Object {
	id, private := fmt.Sprintf("%017x", i), ip(10, i+1)
	switch {
	case kind == "aws_route53_record":
		return Object{
			"id": "Z0_" + s.Name(i) + "_A", "name": s.Name(i), "fqdn": s.Name(i) + ".example.com", "type": "A", "ttl": 300,
			"records": []any{private}, "zone_id": "Z0", "alias": []any{}, "health_check_id": "", "set_identifier": "",
		}
	case kind == "aws_eip" && (s.JoinEach || i%10 == 0):
		return Object{
			"id": "eipalloc-" + id, "instance": "i-" + id, "network_interface": "eni-" + id, "domain": "vpc",
			"private_ip": private, "public_ip": ip(240, i+1), "tags": Object{}, "tags_all": Object{},
		}
	case kind == "aws_eip":
		return nil
	}
	tags := Object{"Name": s.Name(i), "Role": roles[i%len(roles)], "Env": []string{"prod", "staging", "dev"}[i%3], "Team": fmt.Sprint("team-", i%20)}
	if s.GroupEach {
		tags["Team"] = fmt.Sprint("team-", i)
	}
	attributes := maps.Clone(instanceDefaults)
	maps.Copy(attributes, Object{
		"id": "i-" + id, "arn": "arn:aws:ec2:eu-west-1:123456789012:instance/i-" + id, "availability_zone": "eu-west-1" + "abc"[i%3:i%3+1],
		"primary_network_interface_id": "eni-" + id, "private_ip": private, "private_dns": fmt.Sprintf("ip-%d.eu-west-1.compute.internal", i),
		"tags": tags, "tags_all": tags,
	})
	return attributes
}

var instanceDefaults = func() Object {
	block := func(o Object) []any { return []any{o} }
	o := Object{
		"ami": "ami-0a1b2c3d4e5f60718", "instance_state": "running", "instance_type": "m6i.large", "iam_instance_profile": "node",
		"key_name": "ops", "tenancy": "default", "instance_initiated_shutdown_behavior": "stop", "source_dest_check": true,
		"subnet_id": "subnet-0a1b2c3d4e5f60718", "vpc_security_group_ids": []any{"sg-0a1b2c3d4e5f60718", "sg-1a1b2c3d4e5f60718"},
		"ipv6_address_count": 0, "placement_partition_number": 0,
		"user_data":                          "#cloud-config\npackages: [chrony, jq]\nruncmd:\n  - [systemctl, enable, --now, \"chrony\"]\n",
		"capacity_reservation_specification": block(Object{"capacity_reservation_preference": "open", "capacity_reservation_target": []any{}}),
		"cpu_options":                        block(Object{"amd_sev_snp": "", "core_count": 1, "threads_per_core": 2}),
		"credit_specification":               block(Object{"cpu_credits": "standard"}),
		"enclave_options":                    block(Object{"enabled": false}),
		"maintenance_options":                block(Object{"auto_recovery": "default"}),
		"metadata_options": block(Object{
			"http_endpoint": "enabled", "http_protocol_ipv6": "disabled", "http_put_response_hop_limit": 1, "http_tokens": "required",
			"instance_metadata_tags": "disabled",
		}),
		"private_dns_name_options": block(Object{
			"enable_resource_name_dns_a_record": false, "enable_resource_name_dns_aaaa_record": false, "hostname_type": "ip-name",
		}),
		"root_block_device": block(Object{
			"delete_on_termination": true, "device_name": "/dev/sda1", "encrypted": true, "iops": 3000, "kms_key_id": "", "tags": Object{},
			"tags_all": Object{}, "throughput": 125, "volume_id": "vol-0a1b2c3d4e5f60718", "volume_size": 20, "volume_type": "gp3",
		}),
	}
	for _, unset := range []struct {
		value any
		names []string
	}{
		{false, []string{
			"associate_public_ip_address", "disable_api_stop", "disable_api_termination", "ebs_optimized", "get_password_data",
			"hibernation", "monitoring", "user_data_replace_on_change", "force_destroy",
		}},
		{"", []string{
			"host_id", "instance_lifecycle", "outpost_arn", "password_data", "placement_group", "public_dns", "public_ip", "spot_instance_request_id",
		}},
		{[]any{}, []string{
			"ebs_block_device", "ephemeral_block_device", "instance_market_options", "ipv6_addresses", "launch_template", "network_interface",
			"secondary_private_ips", "security_groups",
		}},
		{nil, []string{"host_resource_group_arn", "timeouts", "user_data_base64", "volume_tags", "enable_primary_ipv6"}},
	} {
		for _, name := range unset.names {
			o[name] = unset.value
		}
	}
	return o
}()
