package cloudplugin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var proxmoxPlugin = Plugin{
	Name: "proxmox", collections: "community.proxmox community.general",
	keys: `group_prefix facts_prefix want_facts want_post_filter_facts qemu_extended_statuses filters
		exclude_vms hostname qemu_hostname lxc_hostname exclude_nodes want_proxmox_nodes_ansible_host`,
	unused:   "url user password token_id token_secret validate_certs facts_concurrency api_timeout",
	newCloud: newProxmox,
}

const (
	proxmoxMachines = `proxmox_vm_qemu proxmox_virtual_environment_vm proxmox_virtual_environment_vm2 proxmox_virtual_environment_cloned_vm
		proxmox_vm proxmox_cloned_vm`
	proxmoxContainers = "proxmox_lxc proxmox_lxc_guest proxmox_virtual_environment_container"

	// proxmoxBasics are the variables that need no want_facts.
	proxmoxBasics = "node vmid vmtype name status template tags"
	// proxmoxVariables leaves out the digits that number an interface.
	proxmoxVariables = proxmoxBasics + ` qmpstatus hostname description tags_parsed cores sockets memory ostype onboot
		searchdomain nameserver ciuser net ipconfig agent_interfaces lxc_interfaces`
)

type proxmoxMode struct {
	affix
	groupPrefix          string
	containers           map[string]bool
	filters              []expression
	wantsFacts, isStrict bool
	filtersSeeFacts      bool
	hostnames            map[string]expression // by the kind of guest
	groups               []string
}

func newProxmox(o *options, rules *mapping.Rules) cloud {
	p := &proxmoxMode{
		affix:       affix{prefix: proxmoxWord(o.text("facts_prefix", "proxmox_"))},
		groupPrefix: o.text("group_prefix", "proxmox_"),
		containers:  setOf(proxmoxContainers),
		wantsFacts:  o.flag("want_facts", false) || o.flag("want_post_filter_facts", false),
		isStrict:    rules.Strict,
	}
	o.refuse("exclude_vms", "it leaves only the nodes, which are not in a state")
	p.filtersSeeFacts = o.flag("want_facts", false)
	p.hostnames = map[string]expression{"qemu": guestHostname(o, "qemu_hostname"), "lxc": guestHostname(o, "lxc_hostname")}
	variables := setOf(proxmoxVariables)
	p.filters = o.conditions("filters", func(name string) bool {
		plain, hasPrefix := strings.CutPrefix(name, p.prefix)
		return hasPrefix && variables[strings.TrimRight(plain, "0123456789")]
	})
	names := "all_lxc all_qemu all_running all_stopped all_templates"
	if o.flag("qemu_extended_statuses", false) {
		names += " all_prelaunch all_paused"
	}
	for name := range strings.FieldsSeq(names) {
		p.groups = append(p.groups, p.group(name))
	}
	return p
}

// guestHostname compiles the template at a key, or else that of hostname. Without either, it has no Expr.
func guestHostname(o *options, key string) expression {
	if !o.has(key) {
		key = "hostname"
	}
	if !o.has(key) {
		return expression{}
	}
	template := o.compile(key, jsonvar.Text(o.value(key)), expr.CompileTemplate)
	for _, path := range template.Paths {
		if !slices.Contains(strings.Fields(proxmoxBasics+" type"), path[0]) {
			o.fail(key, "it needs %s, which this mode cannot take from a state"+hint.Next+"use name, vmid, node, type, status or tags", path[0])
		}
	}
	return template
}

func proxmoxWord(text string) string { return asWord(strings.ReplaceAll(text, " ", "")) }

func (p *proxmoxMode) group(name string) string {
	return proxmoxWord(p.groupPrefix + strings.ToLower(name))
}

func (p *proxmoxMode) outline() describe.CloudPlugin {
	attributes := `vmid vm_id guest_id target_nodes pool pool_id description desc cores sockets cpu memory ostype operating_system
		onboot on_boot start_on_boot start_at_node_boot network networks network_device network_interface searchdomain nameserver`
	for i := range mostInterfaces {
		attributes += " ipconfig" + strconv.Itoa(i)
	}
	plugin := describe.CloudPlugin{Types: setOf(proxmoxMachines + " " + proxmoxContainers), Attributes: map[string]string{}, Groups: p.groups}
	for name := range plugin.Types {
		plugin.Attributes[name] = attributes
	}
	for _, membership := range poolMemberships {
		plugin.Attributes[membership] = "vm_id pool_id"
	}
	plugin.Optional = p.names("tags")
	if p.wantsFacts { // a state may lack the agent's interfaces although the agent has them
		plugin.Optional = p.names(strings.Replace(proxmoxVariables, "agent_interfaces", "", 1) + " net? net?? ipconfig*")
	}
	return plugin
}

func (p *proxmoxMode) spell(vars inventory.Map) (own, forRules inventory.Map) {
	return p.vars(vars), nil
}

func (p *proxmoxMode) variables(m *machine) inventory.Map {
	kind := "qemu"
	if p.containers[m.Resource.Type] {
		kind = "lxc"
	}
	v := fields("node", m.text("current_node", "target_node", "node_name", "target_nodes.0"), "vmid", guestID(m), "vmtype", kind)
	v.add("name", m.text("name", "hostname", "initialization.0.hostname"))
	v.add("status", proxmoxStatus(m))
	v.add("template", false) // a template is never a host
	tags := m.bareTags()
	v.add("tags", strings.Join(tags, ";"))
	if !p.wantsFacts {
		return inventory.Map(v)
	}
	v.add("description", m.text("description", "desc"))
	if len(tags) > 0 {
		v.add("tags_parsed", jsonvar.List(tags...))
	}
	v.add("cores", m.number("cpu.0.cores", "cpu.cores", "cores"))
	v.add("sockets", m.number("cpu.0.sockets", "cpu.sockets", "sockets"))
	v.add("memory", m.number("memory.0.dedicated", "memory.size", "memory"))
	v.add("ostype", m.text("qemu_os", "ostype", "operating_system.0.type"))
	v.add("searchdomain", m.text("searchdomain", "initialization.0.dns.0.domain"))
	v.add("nameserver", cmp.Or(m.text("nameserver", "initialization.0.dns.0.server"), strings.Join(m.texts("initialization.0.dns.0.servers"), " ")))
	if m.flag("onboot", "on_boot", "start_on_boot", "start_at_node_boot") == true {
		v.add("onboot", int64(1))
	}
	if kind == "lxc" {
		addContainerFacts(&v, m)
	} else {
		addMachineFacts(&v, m)
	}
	return inventory.Map(v)
}

// guestID falls back on the resource's id, which is the number or NODE/TYPE/NUMBER.
func guestID(m *machine) any {
	for _, text := range []string{m.text("vmid", "vm_id", "guest_id"), lastPart(m.text("id"))} {
		id, err := strconv.ParseInt(text, 10, 64)
		if err == nil && id > 0 {
			return id
		}
	}
	return nil
}

func proxmoxStatus(m *machine) string {
	if m.Stopped {
		return "stopped"
	}
	return "running"
}

const mostInterfaces = 16 // that Telmate's provider can configure

func addMachineFacts(v *record, m *machine) {
	v.add("qmpstatus", proxmoxStatus(m))
	v.add("ciuser", m.text("ciuser", "initialization.0.user_account.0.username"))
	for _, attribute := range []string{"network", "network_device"} {
		for index, nic := range m.each(attribute) {
			v.add("net"+cmp.Or(nic.text("id"), index), fields(cmp.Or(nic.text("model"), "virtio"), nic.text("macaddr", "mac_address"), "bridge", nic.text("bridge")))
		}
	}
	for i := range mostInterfaces {
		name := "ipconfig" + strconv.Itoa(i)
		v.add(name, append(guestSettings(m.text(name)), ipConfig(m.at("initialization.0.ip_config."+strconv.Itoa(i)))...))
	}
	var interfaces []any
	for index, name := range m.each("network_interface_names") {
		addresses := slices.Concat(m.texts("ipv4_addresses."+index), m.texts("ipv6_addresses."+index))
		mac := strings.ToLower(m.text("mac_addresses." + index))
		interfaces = append(interfaces, object("name", name.ownText(), "mac-address", mac, "ip-addresses", jsonvar.List(addresses...)))
	}
	if interfaces != nil {
		v.put("agent_interfaces", interfaces)
	}
}

// guestSettings reads text such as ip=192.0.2.4/24,gw=192.0.2.1.
func guestSettings(text string) record {
	var r record
	for _, setting := range splitAtCommas(text) {
		key, value, _ := strings.Cut(setting, "=")
		r.add(key, value)
	}
	return r
}

func ipConfig(config view) record {
	return fields(
		"ip", config.text("ipv4.0.address"), "gw", config.text("ipv4.0.gateway"),
		"ip6", config.text("ipv6.0.address"), "gw6", config.text("ipv6.0.gateway"))
}

func addContainerFacts(v *record, m *machine) {
	v.add("hostname", m.text("hostname", "initialization.0.hostname", "name"))
	interfaces := []any{object("name", "lo", "hwaddr", "00:00:00:00:00:00", "inet", "127.0.0.1/8")}
	for _, attribute := range []string{"network", "network_interface"} {
		for index, nic := range m.each(attribute) {
			name, mac := nic.text("name"), nic.text("hwaddr", "mac", "mac_address")
			net := fields("name", name, "bridge", nic.text("bridge"), "hwaddr", mac)
			net = append(net, fields("ip", nic.text("ip", "ipv4_address"), "gw", nic.text("gw", "ipv4_gateway"), "ip6", nic.text("ip6", "ipv6_address"))...)
			net = append(net, ipConfig(m.at("initialization.0.ip_config."+index))...)
			v.add("net"+index, net)

			inet := inventory.Map(net).Text("ip")
			if !strings.Contains(inet, "/") { // dhcp or manual
				inet = m.text("ipv4." + name)
			}
			interfaces = append(interfaces, object("name", name, "hwaddr", strings.ToLower(mac), "inet", inet))
		}
	}
	if !m.Stopped {
		v.put("lxc_interfaces", interfaces)
	}
}

var poolMemberships = []string{"proxmox_pool_membership", "proxmox_virtual_environment_pool_membership"}

func (p *proxmoxMode) choose(m *machine, vars inventory.Map) (name string, groups []string, err error) {
	if err := p.filter(m, vars); err != nil {
		return "", nil, err
	}
	kind := vars.Text("vmtype")
	groups = []string{p.group("all_" + kind), p.group("all_" + proxmoxStatus(m)), p.group(vars.Text("node") + "_" + kind)}
	pool := m.text("pool", "pool_id")
	for _, membership := range poolMemberships {
		for _, member := range m.related(membership, "vm_id", vars.Text("vmid")) {
			pool = member.text("pool_id")
		}
	}
	if pool != "" {
		groups = append(groups, p.group("pool_"+pool))
	}
	template := p.hostnames[kind]
	if template.Expr == nil {
		return m.Name, groups, nil
	}
	value, err := template.on(append(slices.Clip(vars), inventory.Field{Key: "type", Value: kind}))
	if err != nil {
		return "", nil, template.errorOn(m, err)
	}
	return expr.Text(value), groups, nil
}

func (p *proxmoxMode) filter(m *machine, vars inventory.Map) error {
	if !p.filtersSeeFacts {
		basics := setOf(proxmoxBasics)
		vars = lists.Filter(vars, func(f inventory.Field) bool { return basics[f.Key] })
	}
	needsAgent := func(path []string) bool { return path[0] == p.name("agent_interfaces") }
	for _, condition := range p.filters {
		value, err := condition.on(p.vars(vars))
		switch {
		case m.Resource.Type == "proxmox_vm_qemu" && slices.ContainsFunc(condition.Paths, needsAgent):
			return cannotAnswer(condition.key, m)
		case err != nil && (p.isStrict || !expr.IsMissing(err)):
			return condition.errorOn(m, err)
		case err == nil && !expr.Truthy(value): // the plugin keeps a guest on which a filter fails
			return describe.FilteredError(condition.key)
		}
	}
	return nil
}
