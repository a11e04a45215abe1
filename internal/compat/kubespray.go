package compat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// kubespray replaces Kubespray's contrib/terraform/terraform.py.
func kubespray(s *Settings, flags Flags) (err error) {
	root := flags["root"]
	lacksSource := len(s.Sources) == 0 && s.Env["TF_STATE"] == ""
	if root != "" || lacksSource {
		if s.Sources, err = statesUnder(cmp.Or(root, s.Env["TERRAFORM_STATE_ROOT"], ".")); err != nil {
			return err
		}
	}
	floating := perState(floatingIPs)
	underscores := strings.NewReplacer("+", "_", "-", "_", "=", "_", ".", "_", "/", "_", " ", "_")
	listMachines(s, describe.StateTool{KeepsOrder: true, Present: func(m describe.Machine) (listing describe.Listing, ok bool) {
		switch m.Resource.Type {
		case "openstack_compute_instance_v2":
			listing = describeOpenStack(m, floating(m.State))
		case "equinix_metal_device":
			listing = describeEquinix(m)
		default:
			return listing, false
		}
		for i, name := range listing.Groups {
			listing.Groups[i] = underscores.Replace(name)
		}
		at, _ := address.Parse(listing.Vars.Text("ansible_host"), address.DNS)
		listing.Vars.Set("ansible_host", cmp.Or(at.Text, m.Address))
		return listing, true
	}})
	return nil
}

// statesUnder finds every state file below root. A directory with a remote backend stands for its leftovers.
func statesUnder(root string) (found []source.Spec, err error) {
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".terraform" || entry.Name() == ".git":
			return filepath.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".tfstate":
			return nil
		}
		if dir, err := workdir.Read(filepath.Dir(path)); err == nil && dir.Backend != "" && dir.Backend != "local" {
			found = append(found, source.Spec{Path: filepath.Dir(path)})
		} else if info, err := os.Stat(path); err != nil || info.Size() > 0 {
			found = append(found, source.Spec{Path: path})
		}
		return nil
	})
	if found == nil {
		found = []source.Spec{{Path: root}}
	}
	return found, err
}

func floatingIPs(s *tfstate.State) map[string]string {
	byPort := map[string]string{}
	for _, r := range s.Resources {
		if port := r.Get("port_id").Text(); r.Type == "openstack_networking_floatingip_associate_v2" && port != "" {
			byPort[port] = r.Get("floating_ip").Text()
		}
	}
	return byPort
}

func copied(from inventory.Map, keys ...string) (to inventory.Map) {
	for _, key := range keys {
		value, _ := from.Get(key)
		to.Set(key, value)
	}
	return to
}

func nth(items []any, i int) inventory.Map {
	if i >= len(items) {
		return nil
	}
	m, _ := items[i].(inventory.Map)
	return m
}

func describeOpenStack(m describe.Machine, floating map[string]string) describe.Listing {
	a := m.Attributes
	metadata, first := append(inventory.Map{}, jsonvar.Member[inventory.Map](a, "metadata")...), nth(list(a, "network"), 0)
	prefixed := func(prefix string) inventory.Map {
		found := inventory.Map{}
		for _, f := range a {
			if key, ok := strings.CutPrefix(f.Key, prefix); ok {
				found.Set(key, f.Value)
			}
		}
		return found
	}
	own := a.Text("access_ip_v4")
	access := cmp.Or(floating[first.Text("port")], own)
	reach, private := access, own
	if metadata.Text("prefer_ipv6") == "1" && access == own {
		reach = a.Text("access_ip_v6")
	}
	if _, ok := a.Get("floating_ip"); ok {
		private = first.Text("fixed_ip_v4")
	}
	vars := append(copied(a, "access_ip_v6", "id", "key_pair"), inventory.Map{
		{Key: "ansible_host", Value: reach}, {Key: "access_ip_v4", Value: access}, {Key: "access_ip6", Value: a.Text("access_ip_v6")},
		{Key: "ip", Value: first.Text("fixed_ip_v4")}, {Key: "public_ipv4", Value: access}, {Key: "private_ipv4", Value: private},
		{Key: "flavor", Value: prefixed("flavor_")}, {Key: "image", Value: prefixed("image_")}, {Key: "metadata", Value: metadata},
		{Key: "network", Value: list(a, "network")}, {Key: "security_groups", Value: list(a, "security_groups")},
		{Key: "region", Value: a.Text("region")}, {Key: "port_id", Value: first.Text("port")}, {Key: "provider", Value: "openstack"},
		{Key: "host_domain", Value: "novalocal"}, {Key: "use_host_domain", Value: true}, {Key: "publicly_routable", Value: true},
		{Key: "role", Value: cmp.Or(metadata.Text("role"), "none")}, {Key: "consul_is_server", Value: metadata.Text("role") == "control"},
	}...)
	if metadata.Text("use_access_ip") != "0" {
		vars.Set("access_ip", access)
	}
	for _, key := range []string{"user", "port"} {
		if value := metadata.Text("ssh_" + key); value != "" {
			vars.Set("ansible_"+key, value)
		}
	}
	for i, volumes := 0, list(a, "volume"); i < len(volumes); i++ {
		vars.Set("disk_volume_device_"+strconv.Itoa(i+1), nth(volumes, i).Text("device"))
	}
	python := func(key string) string { v, _ := a.Get(key); return expr.Text(v) }
	groups := append(strings.Split(metadata.Text("kubespray_groups"), ","),
		"publicly_routable", "os_image="+python("image_id"), "os_flavor="+python("flavor_name"), "os_region="+a.Text("region"))
	for _, f := range metadata {
		groups = append(groups, "os_metadata_"+f.Key+"="+jsonvar.Text(f.Value))
	}
	return describe.Listing{Name: m.Name, Groups: groups, Vars: vars}
}

func describeEquinix(m describe.Machine) describe.Listing {
	a := m.Attributes
	nic := func(i int) string { return nth(list(a, "network"), i).Text("address") }
	user, locked := "root", a.Text("locked") == "true"
	if a.Text("operating_system") == "flatcar_stable" {
		user = "core"
	}
	listing := describe.Listing{Name: m.Name, Vars: append(copied(a, "id", "hostname", "operating_system", "plan", "project_id", "state"), inventory.Map{
		{Key: "ansible_host", Value: nic(0)}, {Key: "ansible_ssh_user", Value: user}, {Key: "provider", Value: "equinix"},
		{Key: "facilities", Value: list(a, "facilities")}, {Key: "tags", Value: list(a, "tags")}, {Key: "locked", Value: locked},
		{Key: "ipv4_address", Value: nic(0)}, {Key: "public_ipv4", Value: nic(0)},
		{Key: "ipv6_address", Value: nic(1)}, {Key: "public_ipv6", Value: nic(1)}, {Key: "private_ipv4", Value: nic(2)},
	}...)}
	for _, key := range []string{"operating_system", "locked", "state", "plan"} {
		value, _ := listing.Vars.Get(key)
		listing.Groups = append(listing.Groups, "equinix_metal_"+key+"_"+expr.Text(value))
	}
	for _, tag := range list(a, "tags") {
		listing.Groups = append(listing.Groups, jsonvar.Text(tag))
	}
	return listing
}

func printHostfile(w io.Writer, inv *inventory.Inventory) error {
	var b strings.Builder
	for _, h := range inv.Hosts {
		fmt.Fprintf(&b, "%-16s\t%s\n", words.Line(h.Vars.Text("ansible_host")), words.Line(h.Name))
	}
	// Scripts find the block by these two lines.
	_, err := fmt.Fprintf(w, "## begin hosts generated by terraform.py ##\n%s## end hosts generated by terraform.py ##\n", &b)
	return err
}

func printWithoutMeta(w io.Writer, inv *inventory.Inventory) error {
	var whole bytes.Buffer
	var groups map[string]json.RawMessage
	if err := cmp.Or(inv.WriteJSON(&whole), json.Unmarshal(whole.Bytes(), &groups)); err != nil {
		return err
	}
	delete(groups, "_meta")
	return json.NewEncoder(w).Encode(groups)
}
