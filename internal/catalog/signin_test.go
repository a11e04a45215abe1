package catalog

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog/bootconfig"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// signInOfFirst returns the login and the key file of the machine called m.
func signInOfFirst(t *testing.T, lines ...string) string {
	t.Helper()
	c := New()
	c.Want(SignIn{Logins: true, Keys: true})
	keep := func(resourceType, attribute string) bool {
		return c.Keep(resourceType, attribute) || ReadsOfFile(resourceType, attribute)
	}
	state, err := tfstate.Read(strings.NewReader(fleet.Lines(strings.Join(lines, "\n"))), &tfstate.Keep{Attribute: keep})
	testenv.Check(t, err)
	r := &state.Resources[slices.IndexFunc(state.Resources, func(r tfstate.Resource) bool { return r.Name == "m" })]
	var f Facts
	testenv.Check(t, NewIndex(state).Describe(c.Machine(r.Type), r, &f))
	return strings.TrimSpace(f.Login + " " + f.KeyFile)
}

func TestLogins(t *testing.T) {
	const ubuntu = `data.aws_ami.i {"id": "ami-1", "name": "ubuntu/images/hvm-ssd/ubuntu-jammy"}`
	withUsers := func(users string) string {
		return `aws_instance.m {"ami": "ami-1", "user_data": "#cloud-config\nusers: ` + users + `"}`
	}
	const users = "#cloud-config\nusers: [{name: a, ssh_authorized_keys: [k]}]"
	sum := sha1.Sum([]byte(users))
	renderedUsers := `data.cloudinit_config.c {"rendered": ` + strconv.Quote(users) + `}`
	const osLogin = `google_compute_project_metadata_item.o {"project": "p", "key": "enable-oslogin", "value": "TRUE"}`
	for _, c := range [][]string{
		{"ubuntu", `aws_instance.m {"ami": "ami-1", "user_data": "da39a3ee5e6b4b0d3255bfef95601890afd80709"}`, ubuntu}, // of no text
		{"a", `hcloud_server.m {"image": "debian-12", "user_data": "` + base64.StdEncoding.EncodeToString(sum[:]) + `"}`, renderedUsers},
		{"a", `digitalocean_droplet.m {"image": "debian-12", "user_data": "` + hex.EncodeToString(sum[:]) + `"}`, renderedUsers},
		{"ecs-user", `alicloud_instance.m {"image_id": "ubuntu_22", "image_options": [{"login_as_non_root": true}]}`},
		{"root", `alicloud_instance.m {"image_id": "ubuntu_22", "image_options": [{"login_as_non_root": false}]}`},
		{"", `google_compute_instance.m {"project": "p", "metadata": {"ssh-keys": "a:k"}}`, osLogin},
		{"a", `google_compute_instance.m {"project": "q", "metadata": {"ssh-keys": "a:k"}}`, osLogin},
		{"a", `google_compute_instance.m {"project": "p", "metadata": {"ssh-keys": "a:k", "enable-oslogin": "FALSE"}}`, osLogin},
		{"", `sakura_server.m {"disks": ["d"], "disk_edit_parameter": {"hostname": "m"}}`, `sakura_disk.d {"id": "d", "source_archive_id": "unknown"}`},
		{"", `aws_instance.m {"ami": "ami-1", "user_data": "0c1d7b0a9a3f5e4d2c1b0a9f8e7d6c5b4a392817"}`, ubuntu},
		{"a", withUsers(`[default, {name: a, ssh_authorized_keys: [k]}]`), ubuntu},
		{"ubuntu", withUsers(`[default, {name: a}]`), ubuntu},
		{"ubuntu", withUsers(`[{{`), ubuntu},
		{"", withUsers(`[{name: a}]`), ubuntu},
		{"", withUsers(`[{name: a, ssh_authorized_keys: [k]}, {name: b, ssh_authorized_keys: [k]}]`), ubuntu},
		{"", withUsers(`[default, {name: a, ssh_authorized_keys: [k]}, {name: b, ssh_authorized_keys: [k]}]`), ubuntu},
		{"", withUsers(`[{name: -oProxyCommand=x, ssh_authorized_keys: [k]}]`), ubuntu},
		{"", `aws_instance.m {"ami": "ami-1"}`, `data.aws_ami.i {"id": "ami-1", "name": "acme-ubuntu-hardened"}`},
		{"ec2-user", `aws_instance.m {"ami": "ami-1"}`, `data.aws_ssm_parameter.i {"name": "/aws/service/ami-amazon-linux-latest/al2023", "value": "ami-1"}`},
		{"root", `digitalocean_droplet.m {"image": "ubuntu-24-04-x64"}`},
		{"", `digitalocean_droplet.m {"image": "1234"}`},
		{"root", `hcloud_server.m {"image": "1234"}`, `data.hcloud_image.i {"id": 1234, "name": "debian-12"}`},
		{"linuxuser", `vultr_instance.m {"os": "Ubuntu 24.04", "user_scheme": "limited"}`},
		{"root", `vultr_instance.m {"os": "Ubuntu 24.04", "user_scheme": "root"}`},
		{"", `vultr_instance.m {"os": "Windows 2022", "user_scheme": "limited"}`},
		{"ops", `openstack_compute_instance_v2.m {"image_name": "Debian 12", "metadata": {"ssh_user": "ops"}}`},
		{"debian", `openstack_compute_instance_v2.m {"image_name": "Debian 12"}`},
		{"ops", `exoscale_compute_instance.m {"template_id": "t"}`, `data.exoscale_template.t {"id": "t", "default_user": "ops"}`},
		{"opc", `oci_core_instance.m {"image": "i"}`, `data.oci_core_images.i {"operating_system": "Oracle Linux", "images": [{"id": "i"}]}`},
		{"ubuntu", `sakuracloud_server.m {"disks": ["d"]}`, `sakuracloud_disk.d {"id": "d", "source_archive_id": "a"}`, `data.sakuracloud_archive.a {"id": "a", "os_type": "ubuntu2204"}`},
		{"ubuntu", `libvirt_domain.m {"disk": [{"volume_id": "v"}]}`, `libvirt_volume.v {"id": "v", "base_volume_id": "b"}`, `libvirt_volume.b {"id": "b", "source": "https://cloud-images.ubuntu.com/a.img"}`},
	} {
		if got := signInOfFirst(t, c[1:]...); got != c[0] {
			t.Errorf("%s: got %q, want %q", c[1:], got, c[0])
		}
	}
}

func TestKeyFiles(t *testing.T) {
	const made = `tls_private_key.k {"public_key_openssh": "ssh-ed25519 AAAA\n", "private_key_openssh": "OWN\n", "private_key_pem": "PEM\n"}
		local_file.a {"filename": "key.pem", "content": "PEM\n"}
		local_sensitive_file.b {"filename": "key", "content_base64": "T1dOCg=="}
		local_file.c {"filename": "key.pub", "content": "ssh-ed25519 AAAA"}`
	for machine, want := range map[string]string{
		`azurerm_linux_virtual_machine.m {"admin_ssh_key": [{"public_key": "ssh-ed25519 AAAA"}]}`:                         "key",
		`google_compute_instance.m {"metadata": {"ssh-keys": "ops:ssh-rsa BBBB\nops:ssh-ed25519 AAAA ops"}}`:              "ops key",
		`hcloud_server.m {"user_data": "#cloud-config\nssh_authorized_keys: [ssh-ed25519 AAAA]"}`:                         "key",
		`hcloud_server.m {"ssh_keys": ["n"]}` + "\n" + `hcloud_ssh_key.k {"name": "n", "public_key": "ssh-ed25519 AAAA"}`: "key",
		`hcloud_server.m {"user_data": "#cloud-config\nssh_authorized_keys: [ssh-ed25519 AAAAB]"}`:                        "",
		`hcloud_server.m {"user_data": "#cloud-config\nruncmd: [echo ssh-ed25519 AAAA]"}`:                                 "",
	} {
		testenv.Equal(t, signInOfFirst(t, machine, made), want)
	}
}

func TestUserDataIsNotKeptUnlessItIsWanted(t *testing.T) {
	c := New()
	testenv.Equal(t, c.Keep("aws_instance", "user_data") || c.Keep("tls_private_key", "private_key_pem"), "false")
}

func TestEverySignInIsOfAMachine(t *testing.T) {
	c := New()
	for name := range signIns() {
		if c.Machine(name) == nil {
			t.Errorf("%s is no machine", name)
		}
	}
}

func TestAUserGetsOnlyItsOwnKeys(t *testing.T) {
	config := bootconfig.Read("#cloud-config\nssh_authorized_keys: [top]\nusers: [default, {name: deploy, ssh_authorized_keys: [own]}]")
	for user, want := range map[string]string{"deploy": "[own]", "ubuntu": "[cloud top]", "ops": "[cloud ops:key top]", "": "[cloud ops:key top own]"} {
		testenv.Equal(t, keysOf(user, []string{"cloud", "ops:key"}, []*bootconfig.Config{config}), want)
	}
}

func TestAnAttachedAddressTakesTheLostOnesPlace(t *testing.T) {
	for attributes, want := range map[string]string{
		`"public_ip": "203.0.113.1", "public_dns": "old.example"`: "[203.0.113.2 ]",
		`"public_ip": "", "public_dns": ""`:                       "[203.0.113.2 ]",
		`"public_ip": "203.0.113.2", "public_dns": "new.example"`: "[203.0.113.2 new.example]",
	} {
		lines := `aws_eip.e {"instance": "i", "public_ip": "203.0.113.2"}` + "\n" + `aws_instance.m {"id": "i", ` + attributes + `}`
		state, err := tfstate.Read(strings.NewReader(fleet.Lines(lines)), nil)
		testenv.Check(t, err)
		var f Facts
		testenv.Check(t, NewIndex(state).Describe(New().Machine("aws_instance"), &state.Resources[1], &f))
		testenv.Equal(t, []string{f.Current.Get("public_ip").Text(), f.Current.Get("public_dns").Text()}, want)
	}
}
