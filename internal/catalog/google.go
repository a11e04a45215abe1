package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

func google() Provider {
	instance := &Machine{
		Name: Paths{"name"}, InstanceUID: Paths{"instance_id"}, Zone: Paths{"zone"}, Tags: Paths{"tags", "labels", "terraform_labels"},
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
		Adjust: loginFromSSHKeys, Reads: Paths{"metadata", "project"},
		Uses: map[string]Paths{googleProject.Types[0]: {"project", "metadata"}, googleProject.Types[1]: {"project", "key", "value"}},
	}
	return Provider{
		Title: "Google Cloud",
		Machines: map[string]*Machine{
			"google_compute_instance":                    instance,
			"google_compute_instance_from_template":      instance,
			"google_compute_instance_from_machine_image": instance,
		},
		Pools: map[string]*Pool{
			"google_compute_instance_group_manager":        managedGroup(instance, "google_compute_instance_group", "instances.*"),
			"google_compute_region_instance_group_manager": managedGroup(instance, "google_compute_region_instance_group", "instances.*.instance"),
		},
		NodePools: []string{"google_container_cluster", "google_container_node_pool"},
	}
}

// managedGroup describes a pool whose data source has only the URLs of its members.
func managedGroup(instance *Machine, lister, at string) *Pool {
	member := *instance
	member.Adjust = func(x *Index, m *Machine, r *tfstate.Resource, f *Facts) error {
		url := r.Get("id").Text()
		if f.Name == "" {
			f.Name, f.NameFrom = path.Base(url), "its URL"
		}
		if start := strings.Index(f.ID, "projects/"); start > 0 { // as a resource spells its id
			f.ID = f.ID[start:]
		}
		return loginFromSSHKeys(x, m, r, f)
	}
	return &Pool{
		Size: Paths{"target_size"}, Member: &member,
		Rolls:   []Roll{{In: Join{Types: []string{lister}, Ours: Paths{"instance_group"}, Theirs: Paths{"self_link"}}, At: at}},
		Details: Join{Types: []string{"google_compute_instance"}, Ours: byID, Theirs: Paths{"self_link"}},
	}
}

// loginFromSSHKeys takes the user of the first "USER:KEY" line in the metadata.
func loginFromSSHKeys(x *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	if x.usesOSLogin(r) {
		f.extras().IgnoresKeys = true
		return nil
	}
	keys, _ := Paths{"metadata.ssh-keys", "metadata.sshKeys"}.First(r)
	if user, _, found := strings.Cut(keys, ":"); found && f.Login == "" {
		f.Login = user
	}
	return nil
}

var googleProject = Join{Types: []string{"google_compute_project_metadata", "google_compute_project_metadata_item"}, Ours: Paths{"project"}, Theirs: Paths{"project"}}

// usesOSLogin reports whether the machine refuses the keys in its metadata. Its own setting overrides its project's.
func (x *Index) usesOSLogin(r *tfstate.Resource) bool {
	const key = "enable-oslogin"
	for _, holder := range append([]*tfstate.Resource{r}, x.matches(&googleProject, r)...) {
		value := holder.Get("metadata").Get(key).Text()
		if holder.Get("key").Text() == key {
			value = holder.Get("value").Text()
		}
		if value != "" {
			return slices.Contains([]string{"true", "1", "y", "yes"}, strings.ToLower(value))
		}
	}
	return false
}
