package catalog

import "sync"

// addSignIns tells each machine where its type keeps its user data, its keys and its image.
func (p *Provider) addSignIns(wanted SignIn) {
	for name, shared := range p.Machines {
		m := *shared
		s := signIns()[name]
		s.wanted = wanted
		m.signIn = &s
		p.Machines[name] = &m
		for _, pool := range p.Pools {
			if pool.Member == shared && len(s.places()) > 0 {
				pool.Member = &m
			}
		}
	}
}

var (
	// distributions holds the accounts of the distributions' own cloud images, which a cloud need not change.
	distributions = []imageLogin{
		login("ubuntu", "*ubuntu*"), login("debian", "*debian*"), login("rocky", "*rocky*"), login("almalinux", "*almalinux*"),
		login("core", "*coreos*", "*flatcar*"), login("fedora", "*fedora*"), login("cirros", "*cirros*"),
	}
	linuxNames = []string{"ubuntu*", "debian*", "centos*", "fedora*", "rocky*", "alma*", "opensuse*"}
	asRoot     = []imageLogin{login("core", "*coreos*", "*flatcar*"), login("root", linuxNames...)}

	amazonImages = []imageLogin{
		login("ubuntu", "ubuntu/images*", "ubuntu-minimal/images*", "ubuntu-pro-*", "*/aws/service/canonical/ubuntu/*"),
		login("ec2-user", "al2023-ami-*", "amzn2-ami-*", "amzn-ami-*", "*/aws/service/ami-amazon-linux-latest/*", "RHEL-*", "RHEL_*", "suse-sles-*"),
		login("admin", "debian-1*", "debian-stretch-*", "*/aws/service/debian/release/*"),
		login("rocky", "Rocky-8-EC2-*", "Rocky-9-EC2-*", "Rocky-10-EC2-*"),
		login("bitnami", "bitnami-*"),
		login("core", "Flatcar-*", "fedora-coreos-*"),
	}
)

func places(list ...Place) []Place { return list }

var signIns = sync.OnceValue(func() map[string]signIn {
	userData := places(own("user_data"))
	byName, byIDOrName := Paths{"name"}, Paths{"id", "name"}
	ec2 := signIn{
		userData: places(own("user_data", "user_data_base64")),
		keys:     places(joined(Paths{"key_name"}, "aws_key_pair", Paths{"key_name"}, "public_key")),
		image: places(
			joined(Paths{"ami"}, "aws_ami", byID, "name"),
			joined(Paths{"ami"}, "aws_ssm_parameter", Paths{"value", "insecure_value"}, "name"),
			own("ami")), // as resolve:ssm:NAME
		logins: amazonImages,
	}
	google := signIn{userData: places(own("metadata.user-data")), keys: places(own("metadata.ssh-keys", "metadata.sshKeys"))}
	nova := func(keyPair string) signIn {
		return signIn{
			userData: userData, keys: places(joined(Paths{"key_pair"}, keyPair, byName, "public_key")),
			image: places(own("image_name")), logins: distributions,
		}
	}
	volumeBacked := nova("openstack_compute_keypair_v2")
	volumeBacked.image = append(volumeBacked.image, joined(Paths{"block_device.0.uuid"}, "openstack_images_image_v2", byID, "name"))
	container := func(keys string) signIn { // Proxmox gives its keys to root
		return signIn{keys: places(own(keys)), image: places(own(keys)), logins: []imageLogin{login("root", "*")}}
	}
	volumeSource := joined(Paths{"disk.0.volume_id"}, "libvirt_volume", byID, "source")
	sakura := func(vendor string) signIn {
		keyIDs := Paths{"disk_edit_parameter.0.ssh_key_ids", "disk_edit_parameter.ssh_key_ids", "ssh_key_ids"}
		return signIn{
			keys: places(
				own("disk_edit_parameter.0.ssh_keys", "disk_edit_parameter.ssh_keys"),
				joined(keyIDs, vendor+"_ssh_key", byID, "public_key"),
				joined(keyIDs, "sakuracloud_ssh_key_gen", byID, "public_key")),
			defaultUser: sakuraLogin, reads: sakuraEditsInRelease1,
		}
	}
	return map[string]signIn{
		"aws_instance":              ec2,
		"aws_spot_instance_request": ec2,
		"aws_lightsail_instance":    {keys: places(joined(Paths{"key_pair_name"}, "aws_lightsail_key_pair", byName, "public_key"))},

		"azurerm_linux_virtual_machine": {userData: places(own("custom_data")), keys: places(own("admin_ssh_key.*.public_key"))},
		"azurerm_virtual_machine":       {keys: places(own("os_profile_linux_config.*.ssh_keys.*.key_data"))},
		"azapi_resource":                {keys: places(own("body.properties.osProfile.linuxConfiguration.ssh.publicKeys.*.keyData"))},

		"google_compute_instance":                    google,
		"google_compute_instance_from_template":      google,
		"google_compute_instance_from_machine_image": google,
		"yandex_compute_instance":                    google,

		"openstack_compute_instance_v2":        volumeBacked,
		"opentelekomcloud_compute_instance_v2": {userData: userData, keys: nova("opentelekomcloud_compute_keypair_v2").keys},
		"vkcs_compute_instance":                nova("vkcs_compute_keypair"),

		"alicloud_instance": {
			userData: userData, keys: places(joined(Paths{"key_name"}, "alicloud_ecs_key_pair", byID, "public_key")),
			image:  places(own("image_options.0.login_as_non_root", "image_id")),
			logins: append([]imageLogin{login("ecs-user", "true"), login("root", "aliyun_*")}, asRoot...),
		},
		"civo_instance": {keys: places(joined(Paths{"sshkey_id"}, "civo_ssh_key", byID, "public_key"))},
		"digitalocean_droplet": {
			userData: userData, keys: places(joined(Paths{"ssh_keys"}, "digitalocean_ssh_key", Paths{"id", "fingerprint"}, "public_key")),
			image:  places(own("image"), joined(Paths{"image"}, "digitalocean_image", byID, "slug")),
			logins: append([]imageLogin{login("freebsd", "freebsd*"), login("rancher", "rancher*")}, asRoot...),
		},
		"exoscale_compute_instance": {
			userData: userData, keys: places(joined(Paths{"ssh_key", "ssh_keys"}, "exoscale_ssh_key", byName, "public_key")),
			account: places(joined(Paths{"template_id"}, "exoscale_template", byID, "default_user")),
		},
		"hcloud_server": {
			userData: userData, keys: places(joined(Paths{"ssh_keys"}, "hcloud_ssh_key", byIDOrName, "public_key")),
			image: places(own("image"), joined(Paths{"image"}, "hcloud_image", byID, "name")), logins: asRoot,
		},
		"huaweicloud_compute_instance": {userData: userData, keys: nova("huaweicloud_kps_keypair").keys},
		"ibm_is_instance":              {userData: userData, keys: places(joined(Paths{"keys"}, "ibm_is_ssh_key", byID, "public_key"))},
		"linode_instance": {
			userData: places(own("metadata.0.user_data")), keys: places(own("authorized_keys", "disk.*.authorized_keys")),
			image: places(own("image")), logins: []imageLogin{login("core", "*flatcar*"), login("root", "linode/*")},
		},
		"oci_core_instance": {
			userData: places(own("metadata.user_data")), keys: places(own("metadata.ssh_authorized_keys")),
			image: places(
				joined(Paths{"source_details.0.source_id", "image"}, "oci_core_images", Paths{"images.*.id"}, "operating_system"),
				joined(Paths{"source_details.0.source_id", "image"}, "oci_core_image", byID, "operating_system")),
			logins: []imageLogin{login("ubuntu", "Canonical Ubuntu"), login("opc", "Oracle Linux*", "Oracle Autonomous Linux")},
		},
		"scaleway_instance_server": {userData: places(own("user_data.cloud-init", "cloud_init")), image: places(own("image")), logins: asRoot},
		"stackit_server":           {userData: userData, keys: places(joined(Paths{"keypair_name"}, "stackit_key_pair", byName, "public_key"))},
		"tencentcloud_instance": {
			userData: places(own("user_data", "user_data_raw")),
			keys:     places(joined(Paths{"key_ids", "key_name"}, "tencentcloud_key_pair", byID, "public_key")),
		},
		"upcloud_server": {userData: userData, keys: places(own("login.0.keys"))},
		"vultr_instance": {
			userData: userData, keys: places(joined(Paths{"ssh_key_ids"}, "vultr_ssh_key", byID, "ssh_key")),
			image: places(own("user_scheme", "os")), logins: append([]imageLogin{login("linuxuser", "limited")}, asRoot...),
		},
		"cloudscale_server":        {userData: userData, keys: places(own("ssh_keys"))},
		"cloudstack_instance":      {userData: userData},
		"equinix_metal_device":     {userData: userData},
		"harvester_virtualmachine": {keys: places(joined(Paths{"ssh_keys"}, "harvester_ssh_key", byIDOrName, "public_key"))},
		"maas_instance":            {userData: places(own("deploy_params.0.user_data"))},
		"outscale_vm":              {userData: userData},
		"twc_server":               {userData: places(own("cloud_init"))},

		"opennebula_virtual_machine": {userData: places(own("context.USER_DATA")), keys: places(own("context.SSH_PUBLIC_KEY"))},
		"sakuracloud_server":         sakura("sakuracloud"),
		"sakura_server":              sakura("sakura"),

		"libvirt_domain": {
			image:  places(volumeSource, joined(Paths{"base_volume_id"}, "libvirt_volume", byID, "source").after(volumeSource.In)),
			logins: []imageLogin{login("ubuntu", "https://cloud-images.ubuntu.com/*"), login("debian", "https://cloud.debian.org/*")},
		},
		"proxmox_vm_qemu":                       {keys: places(own("sshkeys"))},
		"proxmox_virtual_environment_vm":        {keys: places(own("initialization.0.user_account.0.keys"))},
		"proxmox_lxc":                           container("ssh_public_keys"),
		"proxmox_virtual_environment_container": container("initialization.0.user_account.0.keys"),
	}
})
