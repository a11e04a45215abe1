package compat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// addressKeys are the attributes that it tries, in its order.
const addressKeys = `ipv4_address public_ip public_ipv6 ipaddress primary_ip ip_address private_ip network_interface.0.ipv4_address
	default_ip_address access_ip_v4 floating_ip network_interface.0.access_config.0.nat_ip
	network_interface.0.access_config.0.assigned_nat_ip network_interface.0.address ipv4_address_private networks.0.ip4address
	primaryip network_interface.0.addresses.0 network.0.address nic_list.0.ip_endpoint_list.0.ip
	network_interface.0.nat_ip_address network_interface.0.ip_address default_ipv4_address ssh_host`

// terraformInventory replaces adammck/terraform-inventory.
func terraformInventory(s *Settings, flags Flags) error {
	if path := cmp.Or(s.Env["TF_STATE"], s.Env["TI_TFSTATE"]); path != "" && len(s.Sources) == 0 {
		s.Sources = []source.Spec{{Path: path}}
	}
	addressKey, nameKey := s.Env["TF_KEY_NAME"], s.Env["TF_HOSTNAME_KEY_NAME"]
	keys := strings.Fields(addressKey + " " + addressKeys)
	if len(s.Rules.Address) > 0 { // the host is named after its address too
		keys = nil
	}
	names := perState(namesByID)
	listMachines(s, describe.StateTool{
		KeepsOrder:    true,
		OtherTypes:    catalog.New().Suspects,
		SharesOutputs: true,
		Present: func(m describe.Machine) (describe.Listing, bool) {
			flat := flatten(nil, "", m.Attributes, isLegacy(m.State))
			at := m.Address
			for _, key := range keys {
				if a, ok := address.Parse(flat.Text(key), address.DNS); ok && (a.Kind != address.DNS || key == addressKey) {
					at = a.Text
					break
				}
			}
			if at != "" {
				flat.Set("ansible_host", at)
			}
			name, groups := cmp.Or(flat.Text(nameKey), at), tagGroups(m.Resource.Type, flat, names(m.State))
			// Its INI has no attributes, and Ansible is about to refuse names such as tags.#.
			flat = slices.DeleteFunc(flat, func(f inventory.Field) bool {
				return strings.ContainsAny(f.Key, ".#%-") || (flags.Format() == "ini" && f.Key != "ansible_host")
			})
			base := baseName(m)
			index := cmp.Or(strings.ReplaceAll(m.Resource.Key.Text(), ".", "_"), "0")
			return describe.Listing{Name: name, Groups: append(groups, base, base+"_"+index, "type_"+m.Resource.Type), Vars: flat}, true
		},
	})
	return nil
}

// It names things in one way from an old state file, and in another from "show -json".
func isLegacy(s *tfstate.State) bool { return s.Version > 0 && s.Version < 4 }

func baseName(m describe.Machine) string {
	var b strings.Builder
	for _, step := range m.Resource.Path() {
		if !isLegacy(m.State) {
			b.WriteString("module_")
		}
		b.WriteString(strings.TrimSuffix(step.Name+"_"+step.Key, "_") + "_")
	}
	return b.String() + m.Resource.Name
}

// flatten spells attributes as dotted keys with text values, and counts collections.
func flatten(flat inventory.Map, path string, value any, legacy bool) inventory.Map {
	add := func(key, text string) { flat = append(flat, inventory.Field{Key: key, Value: text}) }
	switch v := value.(type) {
	case nil:
		return flat
	case []any:
		add(path+".#", strconv.Itoa(len(v)))
		for i, item := range v {
			flat = flatten(flat, path+"."+strconv.Itoa(i), item, legacy)
		}
	case inventory.Map:
		_, inList := strconv.Atoi(path[strings.LastIndexByte(path, '.')+1:])
		if path != "" && inList != nil { // a block in a list has no count
			count := ".#"
			if legacy {
				count = ".%"
			}
			add(path+count, strconv.Itoa(len(v)))
		}
		for _, f := range v {
			flat = flatten(flat, strings.TrimPrefix(path+"."+f.Key, "."), f.Value, legacy)
		}
	default:
		add(path, jsonvar.Text(v))
	}
	return flat
}

// tagAttributes are where it finds each type's tags.
var tagAttributes = map[string][]string{
	"aws_instance": {"tags", "tags_all"}, "aws_spot_instance_request": {"tags", "tags_all"}, "linode_instance": {"tags"},
	"openstack_compute_instance_v2": {"tag", "metadata"}, "opentelekomcloud_compute_instance_v2": {"tag", "metadata"},
	"vsphere_virtual_machine": {"custom_configuration_parameters", "tags"}, "triton_machine": {"tags"}, "exoscale_compute": {"tags"},
	"yandex_compute_instance": {"labels"}, "hcloud_server": {"labels"},
	"digitalocean_droplet": {"tags"}, "google_compute_instance": {"tags"}, "scaleway_server": {"tags"},
}

func tagGroups(resourceType string, flat inventory.Map, names map[string]string) []string {
	bare := slices.Contains([]string{"digitalocean_droplet", "google_compute_instance", "scaleway_server"}, resourceType)
	var groups []string
	for _, f := range flat {
		attribute, key, _ := strings.Cut(f.Key, ".")
		switch key, value := strings.ToLower(key), strings.ToLower(jsonvar.Text(f.Value)); {
		case !slices.Contains(tagAttributes[resourceType], attribute) || key == "#" || key == "%":
			continue
		case bare:
			groups = append(groups, value)
		case value == "":
			groups = append(groups, key)
		default:
			groups = append(groups, cmp.Or(names[value], key+"_"+value))
		}
	}
	return groups
}

// namesByID names the resources that a tag may point to, as vSphere's do.
func namesByID(s *tfstate.State) map[string]string {
	names := map[string]string{}
	for _, r := range s.Resources {
		name := r.Name
		if isLegacy(s) {
			name = r.Get("name").Text()
		}
		names[strings.ToLower(r.Get("id").Text())] = name
	}
	for _, r := range s.Resources {
		if category := r.Get("category_id").Text(); r.Type == "vsphere_tag" && !isLegacy(s) && names[strings.ToLower(category)] != "" && category != "" {
			names[strings.ToLower(r.Get("id").Text())] = names[strings.ToLower(category)] + "_" + r.Name
		}
	}
	return names
}
