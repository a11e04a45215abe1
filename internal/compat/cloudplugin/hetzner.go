package cloudplugin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var hetznerPlugin = Plugin{
	Name: "hcloud", collections: "hetzner.hcloud",
	keys:     "group connect_with locations types images label_selector network status hostvars_prefix hostvars_suffix hostname",
	unused:   "api_token token api_token_env token_env api_endpoint",
	newCloud: newHetzner,
}

type hetznerMode struct {
	affix
	keepsPlainNames                    bool
	group, connectWith, network        string
	locations, types, images, statuses []string
	labels                             []labelTest
	hostname                           expression
}

func newHetzner(o *options, _ *mapping.Rules) cloud {
	h := &hetznerMode{
		affix:           affix{o.text("hostvars_prefix", "hcloud_"), o.text("hostvars_suffix", "")},
		keepsPlainNames: !o.has("hostvars_prefix"),
		group:           o.text("group", "hcloud"),
		connectWith:     o.text("connect_with", "public_ipv4"),
		network:         o.text("network", ""),
		locations:       o.list("locations"),
		types:           o.list("types"),
		images:          o.list("images"),
		statuses:        o.list("status"),
		labels:          o.labelSelector("label_selector"),
	}
	const ways = "public_ipv4 public_ipv6 hostname ipv4_dns_ptr private_ipv4"
	if !setOf(ways)[h.connectWith] {
		o.fail("connect_with", "%q is not one of %s", h.connectWith, strings.ReplaceAll(ways, " ", ", "))
	}
	if o.has("hostname") {
		h.hostname = o.compile("hostname", o.given.Text("hostname"), expr.CompileTemplate)
	}
	return h
}

func (h *hetznerMode) outline() describe.CloudPlugin {
	return describe.CloudPlugin{
		Types: setOf("hcloud_server"),
		Attributes: map[string]string{
			"hcloud_server":         "server_type image ipv6_network",
			"hcloud_server_network": "network_id subnet_id",
			"hcloud_network":        "id name",
			"hcloud_image":          "id name description os_flavor",
			"hcloud_rdns":           "ip_address dns_ptr",
		},
		Groups:   []string{h.group},
		Optional: []string{"*ipv4" + h.suffix, "*ipv6*"},
	}
}

// spell gives the names of all the plugin's releases, unless the user chose a prefix.
func (h *hetznerMode) spell(vars inventory.Map) (own, forRules inventory.Map) {
	own = h.vars(vars)
	if !h.keepsPlainNames {
		return own, nil
	}
	for _, f := range (affix{suffix: h.suffix}).vars(vars) {
		own.Set(f.Key, f.Value)
	}
	return own, nil
}

func (h *hetznerMode) variables(m *machine) inventory.Map {
	serverType := m.text("server_type")
	architecture := "x86"
	if strings.HasPrefix(serverType, "cax") {
		architecture = "arm"
	}
	location, _, _ := strings.Cut(m.text("location", "datacenter"), "-")
	ipv6Network, mask, _ := strings.Cut(m.text("ipv6_network"), "/")
	networks := privateNetworks(m)

	v := fields("id", m.number("id"), "name", m.text("name"), "status", m.text("status"))
	v.add("type", serverType)
	v.add("server_type", serverType)
	v.add("architecture", architecture)
	v.add("ipv4", m.text("ipv4_address"))
	v.add("ipv6", first(m.addresses("ipv6")))
	if mask != "" { // a server without IPv6 may have <nil>
		v.add("ipv6_network", ipv6Network)
		v.add("ipv6_network_mask", mask)
	}
	v.put("private_networks", networks)
	v.add("private_ipv4", h.addressIn(networks))
	v.add("location", location)
	v.add("datacenter", m.text("datacenter"))
	addHetznerImage(&v, m)
	v.put("labels", m.tags())
	v.add("ansible_host", h.address(m, inventory.Map(v)))
	return inventory.Map(v)
}

func privateNetworks(m *machine) []any {
	links := m.related("hcloud_server_network", "server_id", m.text("id"))
	for _, link := range m.each("network") {
		links = append(links, link)
	}
	networks := []any{}
	isListed := map[string]bool{}
	for _, link := range links {
		id := link.text("network_id")
		if id == "" || id == "0" { // a subnet's id is NETWORK-RANGE
			id, _, _ = strings.Cut(link.text("subnet_id"), "-")
		}
		number, err := strconv.ParseInt(id, 10, 64)
		if err == nil && !isListed[id] {
			isListed[id] = true
			networks = append(networks, object("id", number, "name", m.byID(id, "hcloud_network").text("name"), "ip", link.text("ip")))
		}
	}
	return networks
}

func (h *hetznerMode) addressIn(networks []any) string {
	for _, item := range networks {
		network, _ := item.(inventory.Map)
		if h.network != "" && (network.Text("id") == h.network || network.Text("name") == h.network) {
			return network.Text("ip")
		}
	}
	return ""
}

// addHetznerImage reads a system image's name, such as ubuntu-24.04, or else an id.
func addHetznerImage(v *record, m *machine) {
	name := m.text("image")
	flavor, _, _ := strings.Cut(name, "-")
	if !slices.Contains([]string{"ubuntu", "debian", "centos", "fedora", "rocky", "alma", "opensuse"}, flavor) { // an app's name says nothing of its system
		flavor = ""
		for _, image := range m.related("hcloud_image", "name", name) {
			flavor = image.text("os_flavor")
		}
	}
	if m.number("image") != nil {
		image := m.byID(name, "hcloud_image")
		name, flavor = image.text("name", "description"), image.text("os_flavor")
	}
	v.add("image_id", m.number("image"))
	v.add("image_name", name)
	v.add("image_os_flavor", flavor)
}

func (h *hetznerMode) address(m *machine, vars inventory.Map) string {
	switch h.connectWith {
	case "public_ipv6":
		return vars.Text("ipv6")
	case "private_ipv4":
		return vars.Text("private_ipv4")
	case "hostname":
		return asAddress(vars.Text("name"))
	case "ipv4_dns_ptr":
		for _, pointer := range m.related("hcloud_rdns", "ip_address", vars.Text("ipv4")) {
			return asAddress(pointer.text("dns_ptr"))
		}
		return ""
	}
	return asAddress(vars.Text("ipv4"))
}

// asAddress drops text that ssh could take for something else.
func asAddress(text string) string {
	checked, _ := address.Parse(text, address.Name)
	return checked.Text
}

func (h *hetznerMode) choose(m *machine, vars inventory.Map) (name string, groups []string, err error) {
	if err := h.filter(m, vars); err != nil {
		return "", nil, err
	}
	if h.connectWith == "ipv4_dns_ptr" && vars.Text("ansible_host") == "" && vars.Text("ipv4") != "" {
		return "", nil, optionError("connect_with", "the state has no hcloud_rdns for %s"+hint.Next+`use "public_ipv4"`, m.Resource.Address())
	}
	if h.hostname.Expr == nil {
		return vars.Text("name"), []string{h.group}, nil
	}
	spelt, _ := h.spell(vars)
	value, err := h.hostname.on(spelt)
	if err != nil {
		return "", nil, h.hostname.errorOn(m, err)
	}
	return expr.Text(value), []string{h.group}, nil
}

func (h *hetznerMode) filter(m *machine, vars inventory.Map) error {
	labels := jsonvar.Member[inventory.Map](vars, "labels")
	_, areNetworksNamed := textsAt(vars, "private_networks.name")
	isNetworkID := strings.Trim(h.network, "0123456789") == ""
	isOutside := h.network != "" && vars.Text("private_ipv4") == ""
	switch {
	case !allows(h.locations, vars.Text("location")):
		return describe.FilteredError("locations")
	case !allows(h.types, vars.Text("type")):
		return describe.FilteredError("types")
	case !allows(h.statuses, vars.Text("status")):
		return describe.FilteredError("status")
	case slices.ContainsFunc(h.labels, func(t labelTest) bool { return !t.holds(labels) }):
		return describe.FilteredError("label_selector")
	case isOutside && (isNetworkID || areNetworksNamed):
		return describe.FilteredError("network")
	case isOutside:
		return cannotAnswer("network", m)
	case len(h.images) > 0 && vars.Text("image_os_flavor") == "":
		return cannotAnswer("images", m)
	case !allows(h.images, vars.Text("image_os_flavor")):
		return describe.FilteredError("images")
	}
	return nil
}
