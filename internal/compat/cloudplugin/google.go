package cloudplugin

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var googlePlugin = Plugin{
	Name: "gcp_compute", collections: "google.cloud",
	keys:     "projects folders zones filters hostnames name_suffix vars_prefix retrieve_image_info use_contrib_script_compatible_sanitization",
	unused:   "auth_kind scopes service_account_file service_account_contents service_account_email access_token",
	newCloud: newGoogle,
}

type googleMode struct {
	affix
	projects, zones, hostnames []string
	filters                    []googleFilter
	nameSuffix                 string
	wantsImage                 bool
}

func newGoogle(o *options, rules *mapping.Rules) cloud {
	o.refuse("folders", "a state does not record a project's folder, so only \"projects\" can select")
	g := &googleMode{
		affix:      affix{prefix: o.text("vars_prefix", "")},
		projects:   o.list("projects"),
		zones:      o.list("zones"),
		hostnames:  o.list("hostnames"),
		filters:    o.googleFilters(),
		nameSuffix: o.text("name_suffix", ""),
		wantsImage: o.flag("retrieve_image_info", false),
	}
	if len(g.hostnames) == 0 {
		g.hostnames = []string{"public_ip", "private_ip", "name"}
	}
	for i, source := range g.hostnames {
		if !strings.HasPrefix(source, "labels.") && !setOf("public_ip private_ip name hostname")[source] {
			o.fail("hostnames."+strconv.Itoa(i), "%q is not one of public_ip, private_ip, name, hostname and labels.KEY", source)
		}
	}
	rules.Strict = false // the plugin takes the key, and does not use it
	return g
}

func (g *googleMode) outline() describe.CloudPlugin {
	const optional = "hostname description labels serviceAccounts"
	const instance = `project self_link machine_type desired_status effective_labels description cpu_platform creation_timestamp
		can_ip_forward deletion_protection scheduling service_account attached_disk`
	return describe.CloudPlugin{
		Types:      setOf("google_compute_instance google_compute_instance_from_template google_compute_instance_group google_compute_region_instance_group"),
		Attributes: map[string]string{"google_compute_instance": instance, "google_compute_instance_from_template": instance},
		Records:    strings.Fields("scheduling disks"),
		Optional:   append(strings.Fields(optional), g.names(optional)...),
	}
}

// spell keeps the plain names for the rules, as the plugin does.
func (g *googleMode) spell(vars inventory.Map) (own, forRules inventory.Map) {
	return g.vars(vars), vars
}

func (g *googleMode) variables(m *machine) inventory.Map {
	link := m.text("self_link", "id")
	project, zone := cmp.Or(m.text("project"), partAfter(link, "projects")), lastPart(cmp.Or(m.text("zone"), partAfter(link, "zones")))
	zoneLink := "https://www.googleapis.com/compute/v1/projects/" + project + "/zones/" + zone
	machineType := lastPart(m.text("machine_type"))

	v := fields("kind", "compute#instance", "id", m.text("instance_id"), "name", cmp.Or(m.text("name"), lastPart(link)))
	v.add("hostname", m.text("hostname"))
	v.add("description", m.text("description"))
	v.add("selfLink", m.text("self_link"))
	v.add("project", project)
	v.add("zone", zone)
	v.add("zone_selflink", zoneLink)
	if machineType != "" {
		v.add("machineType", machineType)
		v.add("machineType_selflink", zoneLink+"/machineTypes/"+machineType)
	}
	v.add("status", cmp.Or(m.text("current_status", "desired_status"), "RUNNING"))
	v.add("cpuPlatform", m.text("cpu_platform"))
	v.add("creationTimestamp", m.text("creation_timestamp"))
	v.add("canIpForward", m.flag("can_ip_forward"))
	v.add("deletionProtection", m.flag("deletion_protection"))
	v.add("labels", googleLabels(m))
	v.put("tags", networkTags(m))
	v.put("networkInterfaces", googleInterfaces(m))
	v.put("disks", googleDisks(m))
	v.add("serviceAccounts", serviceAccounts(m))
	v.add("scheduling", fields(
		"automaticRestart", m.flag("scheduling.0.automatic_restart"), "onHostMaintenance", m.text("scheduling.0.on_host_maintenance"),
		"preemptible", m.flag("scheduling.0.preemptible"), "provisioningModel", m.text("scheduling.0.provisioning_model")))
	if g.wantsImage {
		v.add("image", lastPart(m.text("boot_disk.0.initialize_params.0.image")))
	} else {
		v.put("image", nil)
	}
	return inventory.Map(v)
}

// googleLabels adds those that others than Terraform set.
func googleLabels(m *machine) record {
	labels := m.tags()
	for key, value := range m.each("effective_labels") {
		text := value.ownText()
		if text != "" && m.shows(secret.Name(key)) {
			labels.Set(key, text)
		}
	}
	return record(labels)
}

func networkTags(m *machine) inventory.Map {
	tags := m.bareTags()
	if len(tags) == 0 {
		return inventory.Map{}
	}
	return object("items", jsonvar.List(tags...))
}

func googleInterfaces(m *machine) []any {
	network := func(link string) record {
		if link == "" {
			return nil
		}
		return fields("name", lastPart(link), "region", cmp.Or(partAfter(link, "regions"), "global"), "selfLink", link)
	}
	interfaces := []any{}
	for _, nic := range m.each("network_interface") {
		i := fields("name", nic.text("name"), "networkIP", nic.text("network_ip", "address"), "stackType", nic.text("stack_type"))
		i.add("network", network(nic.text("network")))
		i.add("subnetwork", network(nic.text("subnetwork")))
		i.add("ipv6Address", nic.text("ipv6_address"))
		var configs []any
		for _, access := range nic.each("access_config") {
			configs = append(configs, object("type", "ONE_TO_ONE_NAT", "natIP", access.text("nat_ip", "assigned_nat_ip"), "networkTier", access.text("network_tier")))
		}
		if configs != nil {
			i.put("accessConfigs", configs)
		}
		interfaces = append(interfaces, inventory.Map(i))
	}
	return interfaces
}

func googleDisks(m *machine) []any {
	disks := []any{}
	for _, attribute := range []string{"boot_disk", "attached_disk"} {
		for _, disk := range m.each(attribute) {
			disks = append(disks, object(
				"boot", attribute == "boot_disk", "autoDelete", disk.flag("auto_delete"),
				"deviceName", disk.text("device_name"), "mode", disk.text("mode"), "source", disk.text("source")))
		}
	}
	return disks
}

func serviceAccounts(m *machine) any {
	email := m.text("service_account.0.email")
	if email == "" {
		return nil
	}
	return []any{object("email", email, "scopes", jsonvar.List(m.texts("service_account.0.scopes")...))}
}

func (g *googleMode) choose(m *machine, vars inventory.Map) (name string, groups []string, err error) {
	switch {
	case len(g.projects) > 0 && vars.Text("project") == "":
		return "", nil, cannotAnswer("projects", m)
	case !allows(g.projects, vars.Text("project")):
		return "", nil, describe.FilteredError("projects")
	case !allows(g.zones, vars.Text("zone")):
		return "", nil, describe.FilteredError("zones")
	}
	for _, f := range g.filters {
		if !f.holds(vars) {
			return "", nil, describe.FilteredError(f.key)
		}
	}
	for _, source := range g.hostnames {
		name := g.nameFrom(source, m, vars)
		if name != "" {
			return name, nil, nil
		}
	}
	return "", nil, optionError("hostnames", "no entry returns a name for %s"+hint.Next+`add "name" as the last entry`, m.Resource.Address())
}

func (g *googleMode) nameFrom(source string, m *machine, vars inventory.Map) string {
	switch source {
	case "public_ip":
		return first(m.addresses("public"))
	case "private_ip":
		return first(m.addresses("private"))
	case "hostname":
		return cmp.Or(vars.Text("hostname"), vars.Text("name")+g.nameSuffix)
	case "name":
		return vars.Text("name") + g.nameSuffix
	}
	return jsonvar.Member[inventory.Map](vars, "labels").Text(strings.TrimPrefix(source, "labels."))
}
