package explain

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// About takes a host, an address, a Terraform address or a group.
func (a *Account) About(text string) (string, error) {
	switch names, isGroup := a.hostsMeantBy(text); {
	case isGroup || len(names) > 1:
		return a.aboutSeveral(text, names), nil
	case len(names) == 1:
		return a.aboutHost(names[0])
	case address.IsIP(text):
		return "", hint.Errorf("no host has the address %s", text).Hint("tf-inventory explain shows what happened to every machine")
	}
	return a.aboutHost(text)
}

// aboutHost returns where each part of a host came from, or why it is not a host.
func (a *Account) aboutHost(name string) (string, error) {
	a.All = true
	var origins [][]string
	about := map[mapping.Aspect]map[string]string{
		mapping.AboutName: {}, mapping.AboutGroup: {}, mapping.AboutVariable: {}, mapping.AboutRule: {},
	}
	var known []string
	for _, d := range a.Decisions {
		switch {
		case d.About == "" && (d.Host == name || d.Subject == name):
			origins = append(origins, []string{d.Subject, "in " + d.Source, string(d.Verdict), d.Reason})
		case d.About == "" && d.Host != "":
			known = append(known, d.Host)
		case d.Host != name:
			continue
		case d.About == mapping.AboutName && about[d.About][""] != "":
			about[d.About][""] += "; then " + d.Reason
		default:
			about[d.About][d.Key] = d.Reason
		}
	}
	inv := a.Inventory
	h := inv.Host(name)
	switch {
	case origins == nil && known == nil:
		return "", hint.Errorf("there is no host %q, as the inventory is empty", name).Hint("run tf-inventory explain to see why")
	case origins == nil:
		return "", hint.Errorf("there is no host %q", name).Hint("the nearest is %s (tf-inventory explain shows what happened to every machine)", words.Nearest(name, known))
	case h == nil:
		a.section(name+" is not a host", origins, 0)
		a.refusals()
		return a.text.String(), nil
	}
	a.section(name, origins, 0)
	a.section("Name", [][]string{{name, about[mapping.AboutName][""]}}, 0)

	// Values may be secrets that the user named, so only those that say where the host is are shown.
	vars := inventory.NewView(inv, a.AnsibleSettings).Vars(h)
	a.noteFiles(about[mapping.AboutVariable], h, vars)
	from := cmp.Or(about[mapping.AboutVariable]["ansible_ssh_host"], about[mapping.AboutVariable]["ansible_host"], "its name, as it has no ansible_host")
	a.section("Address", [][]string{{connection.Of(name, vars).Address, from}}, 0)
	if forwarded := a.Profiles[name].Forwarded; forwarded.Text != "" {
		at := net.JoinHostPort(forwarded.Text, strconv.FormatInt(cmp.Or(forwarded.Port, 22), 10))
		a.section("Forwarded", [][]string{{at, forwarded.From + ` (set "address: [forwarded, private]" to use it)`}}, 0)
	}
	a.route(h)
	rows := func(aspect mapping.Aspect) (rows [][]string) {
		for _, key := range slices.Sorted(maps.Keys(about[aspect])) {
			shown := key
			if aspect == mapping.AboutVariable && slices.Contains(shownVariables, key) {
				shown += " = " + vars.Text(key)
			}
			rows = append(rows, []string{shown, about[aspect][key]})
		}
		return rows
	}
	a.section("Groups", rows(mapping.AboutGroup), 0)
	a.section("Variables", rows(mapping.AboutVariable), 0)
	a.section("Rules", rows(mapping.AboutRule), 0)
	a.refusals()
	return a.text.String(), nil
}

var shownVariables = []string{"ansible_host", "ansible_ssh_host", "ansible_port", "ansible_user", "ansible_connection"}

// noteFiles corrects the origins of the variables that Ansible takes from outside the inventory.
func (a *Account) noteFiles(origins map[string]string, h *inventory.Host, effective inventory.Map) {
	own := inventory.NewView(a.Inventory, inventory.Surroundings{}).Pick(h, shownVariables...)
	for _, name := range shownVariables {
		switch {
		case a.AnsibleSettings.Hosts[h.Name].Text(name) != "":
			origins[name] = "its file in host_vars/"
		case effective.Text(name) != own.Text(name):
			origins[name] = "group_vars/ or Ansible's config"
		}
	}
}
