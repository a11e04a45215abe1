package catalog

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// OptInVariable holds a list that replaces the tags that servers need by default.
const OptInVariable = "SACLOUD_INVENTORY_FILTER_TAGS"

var sakuraFirstNIC = Paths{
	"ip_address", "ipaddress", "base_nw_ipaddress", "display_ipaddress", "network_interface.0.user_ip_address",
	"disk_edit_parameter.0.ip_address", "disk_edit_parameter.ip_address",
}

func sakura() Provider {
	server := &Machine{
		Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
		Secret: Paths{"disk_edit_parameter.*.note", "disk_edit_parameter.script"},
		OptIn:  []string{"__with_sacloud_inventory"},
		Boot:   places(own("user_data")),
		Adjust: sakuraServer,
		Reads: append(Paths{
			"description", "nic", "base_interface", "network_interface.*.upstream", "additional_display_ipaddresses",
		}, sakuraFirstNIC...),
	}
	// Only a ServerGroup in its config makes servers. The other kinds resize what exists.
	autoScale := &Pool{Only: Match{"config": {"*ServerGroup*"}}}
	return Provider{
		Title:    "Sakura Cloud",
		Machines: map[string]*Machine{"sakuracloud_server": server, "sakura_server": server},
		Pools:    map[string]*Pool{"sakuracloud_auto_scale": autoScale, "sakura_auto_scale": autoScale},
	}
}

// SakuraNICs returns the address of each of a server's interfaces, "" where it has none.
func SakuraNICs(r *tfstate.Resource) []string {
	first, _ := sakuraFirstNIC.First(r)
	nics := []string{first}
	for index, nic := range r.Get("network_interface").All() {
		if index != "0" {
			nics = append(nics, nic.Get("user_ip_address").Text())
		}
	}
	for _, ip := range r.Get("additional_display_ipaddresses").All() {
		nics = append(nics, ip.Text())
	}
	return nics
}

// SakuraIsShared reports whether a server's first interface is on the shared segment.
func SakuraIsShared(r *tfstate.Resource) bool {
	upstream, _ := Paths{"network_interface.0.upstream", "nic", "base_interface"}.First(r)
	return upstream == "shared"
}

func sakuraServer(_ *Index, m *Machine, r *tfstate.Resource, f *Facts) error {
	nics := SakuraNICs(r)
	for i, ip := range nics {
		kind := address.ByRange // a switch may be behind a router, or not
		if i == 0 && SakuraIsShared(r) {
			kind = address.Public
		}
		f.add(ip, kind, "NIC "+strconv.Itoa(i))
	}

	description := r.Get("description").Text()
	if !strings.Contains(description, "sacloud_inventory") || !json.Valid([]byte(description)) {
		return nil
	}
	document, _ := jsonvar.Parse(description).(inventory.Map)
	options := jsonvar.Member[inventory.Map](document, "sacloud_inventory")
	f.Extras = &Extras{}
	if err := f.chooseNIC(options.Text("hostname_type"), nics); err != nil {
		return err
	}
	hidden := m.IsSecret(r, []string{"description"})
	// "host_vers" is how the format spells it.
	for _, v := range append(jsonvar.Member[inventory.Map](options, "host_vers"), jsonvar.Member[inventory.Map](options, "host_vars")...) {
		if strings.HasPrefix(v.Key, "ansible_") {
			f.takeConnectionVar(v)
		} else if value, ok := (secret.Filter{}).Apply([]string{v.Key}, v.Value); ok && !hidden {
			f.Vars.Set(v.Key, value)
		}
	}
	return nil
}

func (f *Facts) chooseNIC(hostnameType string, nics []string) error {
	const from = "hostname_type in the description"
	var n int
	if hostnameType == "instance_name" {
		f.Chosen, _ = address.Parse(f.Name, address.Name)
	} else if _, err := fmt.Sscanf(hostnameType, "nic%d_ip", &n); err == nil {
		if n < 0 || n >= len(nics) {
			return fmt.Errorf("its description asks for the address of NIC %d, and its last NIC is %d; correct hostname_type", n, len(nics)-1)
		}
		var known bool
		if f.Chosen, known = address.Parse(nics[n], address.ByRange); !known {
			f.Chosen, _ = address.Parse(f.Name, address.Name)
		}
	}
	f.Chosen.From = from
	return nil
}

// takeConnectionVar admits the three Ansible variables that cannot run a
// command. Whoever can edit a description should not gain the controller.
func (f *Facts) takeConnectionVar(v inventory.Field) {
	text := jsonvar.Text(v.Value)
	switch v.Key {
	case "ansible_host":
		if a, ok := address.Parse(text, address.DNS); ok {
			a.From = "ansible_host in the description"
			f.Chosen = a
		}
	case "ansible_user":
		if IsLogin(text) {
			f.Vars.Set(v.Key, text)
		}
	case "ansible_port":
		if port, err := strconv.ParseUint(text, 10, 16); err == nil && port > 0 {
			f.Vars.Set(v.Key, int64(port))
		}
	}
}
