package catalog

import "github.com/tf-inventory/tf-inventory/tfstate"

func aws() Provider {
	instance := ec2("id")
	spot := ec2("spot_instance_id")
	spot.Terminated["spot_request_state"] = []string{"closed", "failed"}
	return Provider{
		Title: "AWS",
		Machines: map[string]*Machine{
			"aws_instance":              instance,
			"aws_spot_instance_request": spot,
			"aws_lightsail_instance": {
				Name: Paths{"name"}, InstanceUID: Paths{"arn"}, Zone: Paths{"availability_zone"}, Login: Paths{"username"},
				Tags:      Paths{"tags", "tags_all"},
				Addresses: Addresses{Public: Paths{"public_ip_address"}, Private: Paths{"private_ip_address"}, IP: Paths{"ipv6_addresses"}},
				Windows:   Match{"blueprint_id": {"windows*"}},
				Joins: []Join{{
					Types: []string{"aws_lightsail_static_ip_attachment"}, Ours: Paths{"name"}, Theirs: Paths{"instance_name"},
					Replaces:  Paths{"public_ip_address"},
					Addresses: Addresses{Public: Paths{"ip_address"}},
					Then: []Join{{
						Types: []string{"aws_lightsail_static_ip"}, Ours: Paths{"static_ip_name"}, Theirs: Paths{"name"},
						Addresses: Addresses{Public: Paths{"ip_address"}},
					}},
				}},
			},
		},
		Pools: map[string]*Pool{
			"aws_autoscaling_group":  ec2Pool(instance, "aws:autoscaling:groupName", "desired_capacity", "min_size"),
			"aws_ec2_fleet":          ec2Pool(instance, "aws:ec2:fleet-id", "target_capacity_specification.0.total_target_capacity"),
			"aws_spot_fleet_request": ec2Pool(instance, "aws:ec2spot:fleet-request-id", "target_capacity"),
		},
		NodePools: []string{"aws_eks_node_group"},
	}
}

// ec2 describes a type that keeps the instance's id at the given path.
func ec2(id string) *Machine {
	instance := Paths{id}
	automatic := Paths{"public_ip", "public_dns"} // EC2 takes these back for an elastic IP
	either := Paths{id, "primary_network_interface_id", "network_interface.*.network_interface_id"}
	elastic := Addresses{Public: Paths{"public_ip"}, DNS: Paths{"public_dns"}}
	allocation := []Join{{Types: []string{"aws_eip"}, Ours: Paths{"allocation_id"}, Theirs: byID, Addresses: elastic}}
	onInterface := func(id string) []Join {
		return []Join{
			{Types: []string{"aws_eip_association"}, Ours: Paths{id}, Theirs: Paths{"network_interface_id"}, Addresses: elastic, Then: allocation},
			{Types: []string{"aws_eip"}, Ours: Paths{id}, Theirs: Paths{"network_interface"}, Addresses: elastic},
		}
	}
	return &Machine{
		Name: Paths{"tags.Name"}, ID: Paths{id, "id"}, Zone: Paths{"availability_zone"}, Tags: Paths{"tags", "tags_all"},
		Addresses: Addresses{
			Public: Paths{"public_ip"}, Private: Paths{"private_ip", "secondary_private_ips"},
			IP: Paths{"ipv6_addresses"}, DNS: Paths{"public_dns", "private_dns"},
		},
		Stopped:    Match{"instance_state": {"stopped", "stopping"}},
		Terminated: Match{"instance_state": {"terminated", "shutting-down"}},
		Windows:    Match{"get_password_data": {"true"}, "platform": {"windows"}}, // only a pool's live member has a platform
		Joins: []Join{
			{
				Types: []string{"aws_eip_association"}, Ours: either, Theirs: Paths{"instance_id", "network_interface_id"}, Replaces: automatic,
				BoundTo: "private_ip_address", Addresses: elastic, Then: allocation,
			},
			{
				Types: []string{"aws_eip"}, Ours: either, Theirs: Paths{"instance", "instance_id", "network_interface"}, Replaces: automatic,
				BoundTo: "private_ip", Addresses: elastic,
			},
			{
				Types: []string{"aws_network_interface_attachment"}, Ours: instance, Theirs: Paths{"instance_id"},
				OtherInterface: true, Then: onInterface("network_interface_id"),
			},
			{
				Types: []string{"aws_network_interface"}, Ours: instance, Theirs: Paths{"attachment.*.instance"},
				OtherInterface: true, Then: onInterface("id"),
			},
			{Types: []string{"aws_ec2_tag"}, Ours: instance, Theirs: Paths{"resource_id"}, TagKey: "key", TagValue: "value"},
			{
				Types: []string{"aws_ec2_instance_state"}, Ours: instance, Theirs: Paths{"instance_id"},
				Stopped: Match{"state": {"stopped"}}, Running: Match{"state": {"running"}},
			},
			{
				Types: []string{"aws_ami"}, Ours: Paths{"ami"}, Theirs: byID,
				Windows: Match{"platform": {"windows"}},
			},
		},
		Adjust: nameFromTag,
	}
}

// nameFromTag finds a Name that is not at a fixed path, such as one from an aws_ec2_tag or from default_tags.
func nameFromTag(_ *Index, _ *Machine, _ *tfstate.Resource, f *Facts) error {
	for _, t := range f.Tags {
		if f.Name == "" && t.Key == "Name" {
			f.Name, f.NameFrom = t.Value, "tags.Name"
		}
	}
	return nil
}
