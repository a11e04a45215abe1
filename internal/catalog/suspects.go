package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Suspects reports whether a type that is not described is named like a machine.
func (c *Catalog) Suspects(resourceType string) bool {
	_, isCustom := c.custom[resourceType]
	if isCustom || (machineWord(resourceType) == "" && !c.HasMachineWordWithin(resourceType)) || c.Machine(resourceType) != nil {
		return false
	}
	_, isService := services()[resourceType]
	return !c.Knows(resourceType) || (!isService && !NamesAService(resourceType))
}

// LooksLikeMachine reports whether a resource of a suspect type deserves a warning.
// A known vendor has hundreds of services that are called instance or server, so for those the name is not enough.
func (c *Catalog) LooksLikeMachine(r *tfstate.Resource) bool {
	word := machineWord(r.Type)
	if word == "" {
		return len(Suggest(r).Addresses) > 0
	}
	if !c.Knows(r.Type) || (word != "instance" && word != "server") {
		return true
	}
	return len(Suggest(r).Addresses) > 0 || slices.ContainsFunc(r.Attributes, func(a tfstate.Attribute) bool {
		return slices.Contains([]string{"image", "image_id", "image_name", "ami", "user_data", "key_name", "key_pair", "ssh_keys"}, a.Name)
	})
}

// HasMachineWordWithin is true of an unknown vendor's type such as acme_server_standard. It is weaker evidence than that word at the end.
func (c *Catalog) HasMachineWordWithin(resourceType string) bool {
	parts := strings.Split(resourceType, "_")
	return machineWord(resourceType) == "" && !c.Knows(resourceType) && !NamesAService(resourceType) &&
		slices.ContainsFunc(parts[1:], func(word string) bool { return machineWord(word) != "" })
}

// IsUndescribedMachine knows the machines that are not hosts by default, as they are desktops, or are managed elsewhere.
func IsUndescribedMachine(resourceType string) bool {
	return slices.Contains([]string{
		"aws_workspaces_workspace", "google_workbench_instance", "azurerm_arc_machine", "azurerm_system_center_virtual_machine_manager_virtual_machine_instance",
	}, resourceType)
}

// machineWord returns the word for a machine that a type ends in, before any version, or "".
func machineWord(resourceType string) string {
	unversioned := resourceType
	if rest := strings.TrimRight(resourceType, "0123456789"); rest != resourceType {
		unversioned = strings.TrimRight(strings.TrimSuffix(rest, "v"), "_")
	}
	word := unversioned[strings.LastIndexByte(unversioned, '_')+1:]
	switch word {
	case "instance", "server", "vm", "machine", "virtualmachine", "vps", "droplet", "baremetal":
		return word
	}
	return ""
}

// serviceWords are in the names of the known vendors' types that have addresses or images, or end in vm, and are not machines.
const serviceWords = ` db dbs dcs dds dms drds ddm rds gpdb cynosdb gaussdb geminidb taurusdb tsdb vdb alloydb docdb selectdb mongodb mariadb
	mysql mssql sql sqlserver postgresql tdcpg redis kvstore memcache memorystore kafka ckafka alikafka rabbitmq rocketmq amqp mqtt tdmq
	elasticsearch clickhouse hbase lindorm neptune database replication replicated recovery backup protected source
	vpn route router farm backend virtual_server lb clb gwlb waf cfw cbh apig apigee dns bgp ddoscoo ddosbgp aad transfer metrics
	policy assignment assessment group pool state storage from reserved reboot renew start stop restart manager management discovery
	target vrack container notebook notebooks workbench looker fusion lustre parallelstore tcr bds learning sap dc tse arc vb
	gslb slb elb alb nlb ltm gtm real upstream proxy dhcp ntp syslog snmp smtp mail ldap radius tacacs ipsec openvpn wireguard ovpn l2tp pptp
	nfs smb ftp sftp iscsi postgres mongo influxdb opensearch memcached cache vault dhcpv6 name_server `

// NamesAService reports whether a word in a type's name says that it is a service.
func NamesAService(resourceType string) bool {
	_, rest, _ := strings.Cut(resourceType, "_")
	name := "_" + rest + "_"
	for word := range strings.FieldsSeq(serviceWords) {
		if strings.Contains(name, "_"+word+"_") {
			return true
		}
	}
	return resourceType == "incus_server" // the daemon's settings
}
