package catalog

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

func google() Provider {
	instance := &Machine{
		Name: Paths{"name"}, Birth: Paths{"instance_id"}, Zone: Paths{"zone"}, Tags: Paths{"tags", "labels", "terraform_labels"},
		Addresses: Addresses{
			Public:  Paths{"network_interface.*.access_config.*.nat_ip", "network_interface.*.access_config.*.assigned_nat_ip"},
			Private: Paths{"network_interface.*.network_ip", "network_interface.*.address"},
			IP:      Paths{"network_interface.*.ipv6_access_config.*.external_ipv6", "network_interface.*.ipv6_address"},
			DNS:     Paths{"hostname"},
		},
		// Google's word for a machine that is switched off is TERMINATED.
		Stopped: Match{"current_status": {"terminated", "stopping", "stopped", "suspended", "suspending"}},
		Windows: Match{"boot_disk.0.initialize_params.0.image": {
			"windows-*", "projects/windows-*", "https://www.googleapis.com/compute/v1/projects/windows-*",
		}},
		Secret: Paths{"metadata"},
		Adjust: loginFromSSHKeys, Reads: Paths{"metadata"},
	}
	return Provider{
		Title:    "Google Cloud",
		Machines: map[string]*Machine{"google_compute_instance": instance, "google_compute_instance_from_template": instance},
		Pools: []string{
			"google_compute_instance_group_manager", "google_compute_region_instance_group_manager",
			"google_container_cluster", "google_container_node_pool",
		},
	}
}

// loginFromSSHKeys takes the user of the first "USER:KEY" line in the metadata.
func loginFromSSHKeys(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	keys, _ := Paths{"metadata.ssh-keys", "metadata.sshKeys"}.First(r)
	if user, _, found := strings.Cut(keys, ":"); found && f.Login == "" {
		f.Login = user
	}
	return nil
}
