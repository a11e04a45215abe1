package ec2

import (
	"encoding/xml"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A page is one answer of DescribeInstances, or its refusal.
type page struct {
	XMLName      xml.Name
	ErrorCode    string `xml:"Errors>Error>Code"`
	NextToken    string `xml:"nextToken"`
	Reservations []struct {
		Owner     string     `xml:"ownerId"`
		Instances []instance `xml:"instancesSet>item"`
	} `xml:"reservationSet>item"`
}

type instance struct {
	ID           string   `xml:"instanceId"`
	Image        string   `xml:"imageId"`
	Type         string   `xml:"instanceType"`
	State        string   `xml:"instanceState>name"`
	Lifecycle    string   `xml:"instanceLifecycle"`
	Architecture string   `xml:"architecture"`
	Platform     string   `xml:"platform"`
	Details      string   `xml:"platformDetails"`
	Key          string   `xml:"keyName"`
	Zone         string   `xml:"placement>availabilityZone"`
	Tenancy      string   `xml:"placement>tenancy"`
	Monitoring   string   `xml:"monitoring>state"`
	Profile      string   `xml:"iamInstanceProfile>arn"`
	VPC          string   `xml:"vpcId"`
	Subnet       string   `xml:"subnetId"`
	PrivateIP    string   `xml:"privateIpAddress"`
	PublicIP     string   `xml:"ipAddress"`
	PrivateDNS   string   `xml:"privateDnsName"`
	PublicDNS    string   `xml:"dnsName"`
	IPv6         []string `xml:"networkInterfaceSet>item>ipv6AddressesSet>item>ipv6Address"`
	Interfaces   []string `xml:"networkInterfaceSet>item>networkInterfaceId"`
	GroupIDs     []string `xml:"groupSet>item>groupId"`
	GroupNames   []string `xml:"groupSet>item>groupName"`
	Tags         []tag    `xml:"tagSet>item"`
}

type tag struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

// asResource returns the instance as a state would hold an aws_instance. The last six are what no state has.
func (i *instance) asResource(owner string) tfstate.Resource {
	tags := map[string]string{}
	for _, t := range i.Tags {
		tags[t.Key] = t.Value
	}
	r := tfstate.Resource{Type: "aws_instance"}
	set := func(name string, value any) {
		r.Attributes = append(r.Attributes, tfstate.Attribute{Name: name, Value: tfstate.ValueOf(value)})
	}
	set("id", i.ID)
	set("ami", i.Image)
	set("instance_type", i.Type)
	set("instance_state", i.State)
	set("instance_lifecycle", i.Lifecycle)
	set("key_name", i.Key)
	set("availability_zone", i.Zone)
	set("tenancy", i.Tenancy)
	set("monitoring", i.Monitoring == "enabled")
	set("subnet_id", i.Subnet)
	set("private_ip", i.PrivateIP)
	set("public_ip", i.PublicIP)
	set("private_dns", i.PrivateDNS)
	set("public_dns", i.PublicDNS)
	set("ipv6_addresses", i.IPv6)
	set("vpc_security_group_ids", i.GroupIDs)
	set("security_groups", i.GroupNames)
	set("tags", tags)
	if len(i.Interfaces) == 1 {
		set("primary_network_interface_id", i.Interfaces[0])
	}
	set("architecture", i.Architecture)
	set("platform", i.Platform)
	set("platform_details", i.Details)
	set("iam_instance_profile_arn", i.Profile)
	set("vpc_id", i.VPC)
	set("owner_id", owner)
	return r
}
