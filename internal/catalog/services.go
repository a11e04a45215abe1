package catalog

import (
	"net"
	"net/url"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A service is a managed cluster, gateway, load balancer or database. Nobody logs in at its addresses.
// Its paths lead to its own addresses alone: those of its targets and members are machines'.
type service struct {
	at    Paths
	joins []Join

	// A reserved address counts only while it reaches nothing: it has no value at attachment, and no association names it.
	attachment   Paths
	associations []Join
}

// unattached returns s for a reserved address, which is attached by a value at one of the paths.
func (s service) unattached(paths ...string) service {
	s.attachment = paths
	return s
}

// nor adds a type that attaches a reserved address.
func (s service) nor(association string, ours Paths, theirs ...string) service {
	s.associations = append(s.associations, Join{Types: []string{association}, Ours: ours, Theirs: theirs})
	return s
}

func (x *Index) isAttached(s service, r *tfstate.Resource) bool {
	for i := range s.associations {
		if len(x.matches(&s.associations[i], r)) > 0 {
			return true
		}
	}
	attachment, _ := s.attachment.First(r)
	return attachment != "" && attachment != "0"
}

func at(paths ...string) service { return service{at: paths} }

// behind adds the address resources that the service refers to by id.
func (s service) behind(holder, address string, ids ...string) service {
	s.joins = append(s.joins, Join{Types: []string{holder}, Ours: ids, Theirs: byID, Addresses: Addresses{Public: Paths{address}}})
	return s
}

func (s service) behindAzure(ids ...string) service {
	return s.behind("azurerm_public_ip", "ip_address", ids...)
}

var services = sync.OnceValue(func() map[string]service {
	azureFrontend := at("frontend_ip_configuration.*.private_ip_address").behindAzure("frontend_ip_configuration.*.public_ip_address_id")
	// An appliance's network_interface is a list in release 2 of Sakura's provider, and an object in release 3.
	sakuraAppliance := at("network_interface.*.ip_address", "network_interface.ip_address", "network_interface.*.ip_addresses", "network_interface.ip_addresses", "vip.*.vip")
	sakuraRouter := at("public_ip", "private_network_interface.*.ip_addresses", "private_network_interface.*.vip",
		"public_network_interface.*.ip_addresses", "public_network_interface.ip_addresses")
	return map[string]service{
		"aws_eip": at("public_ip", "public_dns", "associate_with_private_ip").unattached("instance", "network_interface", "association_id").
			nor("aws_eip_association", Paths{"id", "public_ip"}, "allocation_id", "public_ip"),
		"digitalocean_reserved_ip": at("ip_address").unattached("droplet_id").nor("digitalocean_reserved_ip_assignment", Paths{"ip_address"}, "ip_address"),
		"hcloud_floating_ip":       at("ip_address").unattached("server_id").nor("hcloud_floating_ip_assignment", byID, "floating_ip_id"),
		"openstack_networking_floatingip_v2": at("address").unattached("port_id").
			nor("openstack_networking_floatingip_associate_v2", Paths{"address", "id"}, "floating_ip").
			nor("openstack_compute_floatingip_associate_v2", Paths{"address"}, "floating_ip").
			nor("openstack_networking_portforwarding_v2", byID, "floatingip_id"),

		"aws_alb":                           at("dns_name"),
		"aws_db_instance":                   at("address"),
		"aws_eks_cluster":                   at("endpoint"),
		"aws_elasticache_cluster":           at("cluster_address", "cache_nodes.*.address"),
		"aws_elasticache_replication_group": at("primary_endpoint_address", "reader_endpoint_address", "configuration_endpoint_address"),
		"aws_elb":                           at("dns_name"),
		"aws_globalaccelerator_accelerator": at("dns_name", "ip_sets.*.ip_addresses"),
		"aws_lb":                            at("dns_name", "subnet_mapping.*.private_ipv4_address").behind("aws_eip", "public_ip", "subnet_mapping.*.allocation_id"),
		"aws_nat_gateway":                   at("public_ip", "private_ip"),
		"aws_rds_cluster":                   at("endpoint", "reader_endpoint"),
		"aws_rds_cluster_instance":          at("endpoint"),
		"aws_vpn_connection":                at("tunnel1_address", "tunnel2_address"),

		"azurerm_application_gateway":        azureFrontend,
		"azurerm_bastion_host":               at("dns_name").behindAzure("ip_configuration.*.public_ip_address_id"),
		"azurerm_container_group":            at("ip_address", "fqdn"),
		"azurerm_firewall":                   at("ip_configuration.*.private_ip_address").behindAzure("ip_configuration.*.public_ip_address_id"),
		"azurerm_kubernetes_cluster":         at("fqdn", "private_fqdn"),
		"azurerm_lb":                         azureFrontend,
		"azurerm_mssql_server":               at("fully_qualified_domain_name"),
		"azurerm_mysql_flexible_server":      at("fqdn"),
		"azurerm_postgresql_flexible_server": at("fqdn"),
		"azurerm_private_endpoint":           at("private_service_connection.*.private_ip_address"),
		"azurerm_redis_cache":                at("hostname", "private_static_ip_address"),
		"azurerm_virtual_network_gateway":    at().behindAzure("ip_configuration.*.public_ip_address_id"),

		"azurerm_nat_gateway_public_ip_association": at().behindAzure("public_ip_address_id"),

		"google_compute_forwarding_rule":        at("ip_address"),
		"google_compute_global_forwarding_rule": at("ip_address"),
		"google_compute_ha_vpn_gateway":         at("vpn_interfaces.*.ip_address"),
		"google_compute_router_nat":             {joins: []Join{googleNATAddresses()}},
		"google_compute_subnetwork":             at("gateway_address"),
		"google_container_cluster":              at("endpoint", "private_cluster_config.*.private_endpoint", "private_cluster_config.*.public_endpoint"),
		"google_filestore_instance":             at("networks.*.ip_addresses"),
		"google_redis_instance":                 at("host", "read_endpoint"),
		"google_sql_database_instance":          at("ip_address.*.ip_address", "private_ip_address", "public_ip_address"),

		"digitalocean_database_cluster":   at("host", "private_host"),
		"digitalocean_kubernetes_cluster": at("ipv4_address", "endpoint"),
		"digitalocean_loadbalancer":       at("ip"),

		"hcloud_load_balancer":         at("ipv4", "ipv6", "network_ip"),
		"hcloud_load_balancer_network": at("ip"),

		"oci_containerengine_cluster":                     at("endpoints.*.public_endpoint", "endpoints.*.private_endpoint"),
		"oci_core_nat_gateway":                            at("nat_ip"),
		"oci_load_balancer_load_balancer":                 at("ip_address_details.*.ip_address"),
		"oci_mysql_mysql_db_system":                       at("ip_address"),
		"oci_network_load_balancer_network_load_balancer": at("ip_addresses.*.ip_address"),

		"openstack_containerinfra_cluster_v1": at("api_address"),
		"openstack_lb_loadbalancer_v2":        at("vip_address"),
		"openstack_networking_router_v2":      at("external_fixed_ip.*.ip_address"),

		"sakuracloud_database":              sakuraAppliance,
		"sakuracloud_database_read_replica": sakuraAppliance,
		"sakuracloud_gslb":                  at("fqdn"),
		"sakuracloud_internet":              at("gateway"),
		"sakuracloud_load_balancer":         sakuraAppliance,
		"sakuracloud_nfs":                   sakuraAppliance,
		"sakuracloud_proxylb":               at("vip", "fqdn"),
		"sakuracloud_vpc_router":            sakuraRouter,

		"sakura_database":              sakuraAppliance,
		"sakura_database_read_replica": sakuraAppliance,
		"sakura_dsr_lb":                sakuraAppliance,
		"sakura_enhanced_lb":           at("vip", "fqdn"),
		"sakura_gslb":                  at("fqdn"),
		"sakura_internet":              at("gateway"),
		"sakura_nfs":                   sakuraAppliance,
		"sakura_vpn_router":            sakuraRouter,

		"alicloud_db_instance":       at("connection_string"),
		"alicloud_slb_load_balancer": at("address"),
		"civo_kubernetes_cluster":    at("master_ip", "api_endpoint", "dns_entry"),
		"exoscale_nlb":               at("ip_address"),
		"exoscale_sks_cluster":       at("endpoint"),
		"linode_lke_cluster":         at("api_endpoints"),
		"linode_nodebalancer":        at("ipv4", "ipv6", "hostname"),
		"scaleway_k8s_cluster":       at("apiserver_url"),
		"scaleway_lb":                at("ip_address"),
		"scaleway_rdb_instance":      at("endpoint_ip", "load_balancer.*.ip"),
		"vultr_kubernetes":           at("ip", "endpoint"),
		"vultr_load_balancer":        at("ipv4", "ipv6"),

		"yandex_alb_load_balancer":        at("listener.*.endpoint.*.address.*.external_ipv4_address.*.address"),
		"yandex_kubernetes_cluster":       at("master.*.external_v4_address", "master.*.internal_v4_address"),
		"yandex_lb_network_load_balancer": at("listener.*.external_address_spec.*.address", "listener.*.internal_address_spec.*.address"),

		"kubernetes_ingress_v1": at("status.*.load_balancer.*.ingress.*.ip"),
		"kubernetes_service":    at("status.*.load_balancer.*.ingress.*.ip", "spec.*.cluster_ip"),
		"kubernetes_service_v1": at("status.*.load_balancer.*.ingress.*.ip", "spec.*.cluster_ip"),
	}
})

func googleNATAddresses() Join {
	return Join{
		Types: []string{"google_compute_address"}, Ours: Paths{"nat_ips"}, Theirs: Paths{"self_link", "id"},
		Addresses: Addresses{Public: Paths{"address"}},
	}
}

// ServiceAddresses returns the addresses of a state's clusters, gateways, load balancers and databases, each with its holder.
func (c *Catalog) ServiceAddresses(state *tfstate.State) map[string]*tfstate.Resource {
	holders := map[string]*tfstate.Resource{}
	index := NewIndex(state)
	for i := range state.Resources {
		r := &state.Resources[i]
		s, isService := services()[r.Type]
		if !isService || c.Machine(r.Type) != nil || index.isAttached(s, r) {
			continue
		}
		for _, text := range s.at.texts(nil, r) {
			if holders[hostOf(text)] == nil || s.attachment == nil { // what uses a reserved address says more
				holders[hostOf(text)] = r
			}
		}
		var joined Facts
		for j := range s.joins {
			index.join(&s.joins[j], r, &joined, nil)
		}
		for _, a := range joined.Addresses {
			holders[a.Text] = r
		}
	}
	return holders
}

// hostOf drops the scheme and the port of an endpoint.
func hostOf(endpoint string) string {
	parsed, err := url.Parse(endpoint)
	if err == nil && strings.Contains(endpoint, "://") {
		return parsed.Hostname()
	}
	host, _, err := net.SplitHostPort(endpoint)
	if err != nil {
		return endpoint
	}
	return host
}
