package catalog

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// takeDescription reads the options that sacloud_inventory.py takes from a server's description. nics has each NIC's address.
func (f *Facts) takeDescription(m *Machine, r *tfstate.Resource, nics []string) error {
	description := r.Get("description").Text()
	if !strings.Contains(description, "sacloud_inventory") || !json.Valid([]byte(description)) {
		return nil
	}
	document, _ := jsonvar.Parse(description).(inventory.Map)
	options := jsonvar.Member[inventory.Map](document, "sacloud_inventory")
	f.extras()
	if err := f.chooseNIC(options.Text("hostname_type"), nics); err != nil {
		return err
	}
	isHidden := m.IsSecret(r, []string{"description"})
	// "host_vers" is how the format spells it.
	for _, v := range append(jsonvar.Member[inventory.Map](options, "host_vers"), jsonvar.Member[inventory.Map](options, "host_vars")...) {
		value, isOpen := (secret.Filter{}).Apply([]string{v.Key}, v.Value)
		const remedy = " (set it in host_vars/)"
		switch {
		case strings.HasPrefix(v.Key, "ansible_"):
			if !f.takeConnectionVar(v) {
				f.Omitted.Set(v.Key, "left out, as a description may set only a valid ansible_host, ansible_user and ansible_port"+remedy)
			}
		case isHidden:
			f.Omitted.Set("description", "its variables are left out, as the state marks it sensitive")
		case !isOpen:
			f.Omitted.Set(v.Key, "left out, as this variable of the description looks like a secret"+remedy)
		default:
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
			return hint.Errorf("its description asks for the address of NIC %d, and its last NIC is %d", n, len(nics)-1).Hint(`correct "hostname_type"`)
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
func (f *Facts) takeConnectionVar(v inventory.Field) (isTaken bool) {
	text := jsonvar.Text(v.Value)
	a, isAddress := address.Parse(text, address.DNS)
	port, err := strconv.ParseUint(text, 10, 16)
	switch {
	case v.Key == "ansible_host" && isAddress:
		a.From = "ansible_host in the description"
		f.Chosen = a
	case v.Key == "ansible_user" && IsLogin(text):
		f.Vars.Set(v.Key, text)
	case v.Key == "ansible_port" && err == nil && port > 0:
		f.Vars.Set(v.Key, int64(port))
	default:
		return false
	}
	return true
}
