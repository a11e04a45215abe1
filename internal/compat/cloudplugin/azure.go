package cloudplugin

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // the plugin's default names hold this hash
	"encoding/hex"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

var azurePlugin = Plugin{
	Name: "azure_rm", collections: "azure.azcollection",
	keys: `include_vm_resource_groups include_vmss_resource_groups include_hcivm_resource_groups include_arc_resource_groups
		subscription_id hostnames plain_host_names conditional_groups hostvar_expressions fail_on_template_errors
		include_host_filters exclude_host_filters default_host_filters use_contrib_script_compatible_sanitization`,
	unused: `auth_source ad_user password profile client_id secret tenant cloud_environment adfs_authority_url
		cert_validation_mode disable_instance_discovery api_profile log_path log_mode x509_certificate_path thumbprint
		batch_fetch batch_fetch_interval batch_fetch_timeout`,
	newCloud: newAzure,
}

const azureVariables = `id name computer_name location availability_zone resource_group resource_type vmid vmss tags
	powerstate provisioning_state os_profile virtual_machine_size plan license_type image os_disk data_disks default_inventory_hostname
	private_ipv4_addresses public_ipv4_address public_ipv4_addresses public_ip_address public_dns_hostnames
	network_interface network_interface_id mac_address subnet security_group security_group_id`

type azureMode struct {
	machineGroups, scaleSetGroups []string
	include, exclude              []expression
	keepsStopped                  bool
	hostnames                     []expression
	plainNames, isStrict          bool
	subscription                  string
	skipsUniformSets              bool
}

func newAzure(o *options, rules *mapping.Rules) cloud {
	o.refuse("include_arc_resource_groups", "Arc's machines are not read from a state")
	o.refuse("include_hcivm_resource_groups", "Azure Local's machines are not read from a state")
	variables := setOf(azureVariables)
	isGiven := func(name string) bool { return variables[name] }
	a := &azureMode{
		machineGroups:  o.resourceGroups("include_vm_resource_groups", "ANSIBLE_AZURE_VM_RESOURCE_GROUPS", "*"),
		scaleSetGroups: o.resourceGroups("include_vmss_resource_groups", "ANSIBLE_AZURE_VMSS_RESOURCE_GROUPS"),
		include:        o.conditions("include_host_filters", isGiven),
		exclude:        slices.Concat(o.conditions("exclude_host_filters", isGiven), o.conditions("default_host_filters", isGiven)),
		subscription:   o.text("subscription_id", ""),
		keepsStopped:   o.has("default_host_filters"),
		plainNames:     o.flag("plain_host_names", false),
		isStrict:       o.flag("fail_on_template_errors", true),
	}
	for i, source := range o.scalars("hostnames", o.value("hostnames")) {
		if source == "default" {
			source = "default_inventory_hostname"
		}
		a.hostnames = append(a.hostnames, o.compile("hostnames."+strconv.Itoa(i), source, expr.Compile))
	}
	rules.Strict = rules.Strict || a.isStrict
	rules.Groups = o.addExpressions("conditional_groups", rules.Groups)
	rules.Compose = o.addExpressions("hostvar_expressions", rules.Compose)
	a.skipsUniformSets = len(a.scaleSetGroups) == 0 // the plugin lists those only on request
	rules.Pools = cmp.Or(rules.Pools, "state")
	return a
}

func (o *options) resourceGroups(key, variable string, otherwise ...string) []string {
	switch {
	case o.env[variable] != "":
		return splitAtCommas(o.env[variable])
	case o.has(key):
		return o.list(key)
	}
	return otherwise
}

// addExpressions adds the plugin's map of expressions to the one that we have under another key.
func (o *options) addExpressions(key string, ours map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, ours)
	for _, f := range o.mapAt(key, o.value(key)) {
		all[f.Key] = jsonvar.Text(f.Value)
		if f.Value == nil {
			all[f.Key] = "None" // the plugin puts the value into a template as Python prints it
		}
		o.compile(key+"."+f.Key, all[f.Key], expr.Compile) // so that an error names the user's key
	}
	return all
}

func (a *azureMode) outline() describe.CloudPlugin {
	const machine = `resource_group_name computer_name zone zones size vm_size plan license_type os_profile os_disk storage_os_disk
		storage_data_disk source_image_reference storage_image_reference source_image_id`
	var skipped []string
	if a.skipsUniformSets {
		skipped = strings.Fields("azurerm_linux_virtual_machine_scale_set azurerm_windows_virtual_machine_scale_set azurerm_virtual_machine_scale_set")
	}
	return describe.CloudPlugin{
		SkippedPools: skipped,
		Types:        setOf("azapi_resource azurerm_linux_virtual_machine azurerm_windows_virtual_machine azurerm_virtual_machine azurerm_virtual_machine_scale_set"),
		Attributes: map[string]string{
			"azurerm_linux_virtual_machine": machine, "azurerm_windows_virtual_machine": machine, "azurerm_virtual_machine": machine,
			"azapi_resource": "body", flexibleScaleSet: "id",
			"azurerm_network_interface":                            "mac_address network_security_group_id",
			"azurerm_network_interface_security_group_association": "network_interface_id network_security_group_id",
			"azurerm_virtual_machine_data_disk_attachment":         "virtual_machine_id managed_disk_id lun",
		},
		Records:  strings.Fields("os_profile os_disk subnet"),
		Optional: strings.Fields("public_ip_id public_ip_name"), // only old releases of the plugin set these
	}
}

func (a *azureMode) spell(vars inventory.Map) (own, forRules inventory.Map) { return vars, nil }

// The members of a flexible scale set are ordinary machines to Azure's API.
const flexibleScaleSet = "azurerm_orchestrated_virtual_machine_scale_set"

// uniformScaleSet returns the id of the machine's scale set, unless it has none or a flexible one.
func uniformScaleSet(m *machine) string {
	id := m.text("scale_set_id")
	if m.byID(id, flexibleScaleSet).exists() {
		return ""
	}
	return id
}

func (a *azureMode) variables(m *machine) inventory.Map {
	id, resourceType := m.text("id"), "Microsoft.Compute/virtualMachines"
	scaleSet := uniformScaleSet(m)
	if flexible := m.text("scale_set_id"); flexible != scaleSet {
		id = path.Dir(path.Dir(flexible)) + "/virtualMachines/" + m.text("name")
	} else if scaleSet != "" {
		id, resourceType = scaleSet+"/virtualMachines/"+m.text("instance_id"), "Microsoft.Compute/virtualMachineScaleSets/virtualMachines"
	}
	system, power := "linux", "running" // only a scale set's data source records the power
	if m.Windows {
		system = "windows"
	}
	if m.Stopped {
		power = m.text("power_state")
	}
	v := fields("id", id, "name", m.text("name"), "resource_type", resourceType, "vmid", m.text("virtual_machine_id", "output.properties.vmId"))
	v.add("default_inventory_hostname", a.defaultName(m.text("name"), id))
	v.add("computer_name", m.text("computer_name", "os_profile.0.computer_name", "body.properties.osProfile.computerName"))
	v.add("location", strings.ToLower(strings.ReplaceAll(m.text("location"), " ", "")))
	v.put("availability_zone", availabilityZones(m))
	v.add("resource_group", strings.ToLower(cmp.Or(partAfter(id, "resourceGroups"), m.text("resource_group_name"))))
	v.put("vmss", object("id", scaleSet, "name", lastPart(scaleSet)))
	v.put("tags", m.tags())
	v.add("powerstate", power)
	v.add("provisioning_state", "succeeded")
	v.add("os_profile", fields("system", system))
	v.add("virtual_machine_size", m.text("size", "vm_size", "size.0.name", "body.properties.hardwareProfile.vmSize"))
	v.put("plan", orNull(m.text("plan.0.name")))
	v.add("license_type", cmp.Or(m.text("license_type"), "Unknown"))
	addAzureDisks(&v, m, system)
	addAzureNetwork(&v, m)
	return inventory.Map(v)
}

func (a *azureMode) defaultName(name, id string) string {
	if a.plainNames || name == "" {
		return name
	}
	sum := sha1.Sum([]byte(id)) //nolint:gosec // as above
	return name + "_" + hex.EncodeToString(sum[:2])
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func availabilityZones(m *machine) any {
	zones := append(m.texts("zones"), strings.Fields(m.text("zone"))...)
	if len(zones) == 0 {
		return nil
	}
	return jsonvar.List(zones...)
}

func addAzureDisks(v *record, m *machine, system string) {
	image := record{}
	for _, part := range []string{"publisher", "offer", "sku", "version"} {
		image.add(part, m.text("source_image_reference.0."+part, "storage_image_reference.0."+part, "body.properties.storageProfile.imageReference."+part))
	}
	image.add("id", m.text("source_image_id", "storage_image_reference.0.id"))
	v.put("image", inventory.Map(image))
	v.add("os_disk", fields(
		"name", m.text("os_disk.0.name", "storage_os_disk.0.name"), "operating_system_type", system,
		"id", m.text("os_disk.0.id", "storage_os_disk.0.managed_disk_id")))

	disks := m.related("azurerm_virtual_machine_data_disk_attachment", "virtual_machine_id", m.text("id"))
	for _, disk := range m.each("storage_data_disk") {
		disks = append(disks, disk)
	}
	list := []any{}
	for _, disk := range disks {
		id := disk.text("managed_disk_id")
		list = append(list, object("name", cmp.Or(disk.text("name"), lastPart(id)), "lun", disk.number("lun"), "id", id))
	}
	v.put("data_disks", list)
}

func addAzureNetwork(v *record, m *machine) {
	lists := map[string][]any{}
	add := func(key string, value any) {
		if value != "" {
			lists[key] = append(lists[key], value)
		}
	}
	for _, id := range m.texts("network_interface_ids") {
		nic := m.byID(id, "azurerm_network_interface")
		add("network_interface", lastPart(id))
		add("network_interface_id", id)
		add("mac_address", nic.text("mac_address"))
		for _, holder := range append(m.related("azurerm_network_interface_security_group_association", "network_interface_id", id), nic) {
			add("security_group_id", holder.text("network_security_group_id"))
			add("security_group", lastPart(holder.text("network_security_group_id")))
		}
		for _, configuration := range nic.each("ip_configuration") {
			add("subnet", object("id", configuration.text("subnet_id")))
			public := configuration.text("public_ip_address_id")
			if public != "" {
				address := cmp.Or(m.byID(public, "azurerm_public_ip").text("ip_address"), first(m.addresses("public")))
				add("public_ip_address", object("id", public, "name", lastPart(public), "ipv4_address", address))
			}
		}
	}
	for key := range strings.FieldsSeq("network_interface network_interface_id mac_address security_group security_group_id subnet public_ip_address") {
		v.put(key, append([]any{}, lists[key]...))
	}
	private, public := m.addresses("private"), m.addresses("public")
	v.put("private_ipv4_addresses", jsonvar.List(private...))
	v.put("public_ipv4_address", jsonvar.List(public...))
	v.put("public_ipv4_addresses", jsonvar.List(public...)) // its name in older releases
	v.put("public_dns_hostnames", jsonvar.List(m.addresses("dns")...))
	v.add("ansible_host", cmp.Or(first(public), first(private)))
}

func (a *azureMode) choose(m *machine, vars inventory.Map) (name string, groups []string, err error) {
	if err := a.filter(m, vars); err != nil {
		return "", nil, err
	}
	if len(a.hostnames) == 0 {
		return vars.Text("default_inventory_hostname"), nil, nil
	}
	for _, hostname := range a.hostnames {
		value, err := a.eval(hostname, m, vars)
		if err != nil || expr.Truthy(value) {
			return expr.Text(value), nil, err
		}
	}
	return "", nil, optionError("hostnames", "no entry returns a name for %s"+hint.Next+`add "default" as the last entry`, m.Resource.Address())
}

func (a *azureMode) eval(e expression, m *machine, vars inventory.Map) (any, error) {
	value, err := e.on(vars)
	if err != nil && (a.isStrict || !expr.IsMissing(err)) {
		return nil, e.errorOn(m, err)
	}
	return value, nil
}

func (a *azureMode) filter(m *machine, vars inventory.Map) error {
	key, groups := "include_vm_resource_groups", a.machineGroups
	if theirs := partAfter(vars.Text("id"), "subscriptions"); a.subscription != "" && theirs != "" && !strings.EqualFold(theirs, a.subscription) {
		return describe.FilteredError("subscription_id")
	}
	if uniformScaleSet(m) != "" {
		key, groups = "include_vmss_resource_groups", a.scaleSetGroups
	}
	isItsGroup := func(group string) bool { return group == "*" || strings.EqualFold(group, vars.Text("resource_group")) }
	if !slices.ContainsFunc(groups, isItsGroup) {
		return describe.FilteredError(key)
	}
	if m.Stopped && !a.keepsStopped {
		return describe.FilteredError("default_host_filters")
	}
	for _, condition := range a.exclude {
		value, err := a.eval(condition, m, vars)
		if err != nil || expr.Truthy(value) {
			return cmp.Or(err, error(describe.FilteredError(condition.key)))
		}
	}
	for _, condition := range a.include {
		value, err := a.eval(condition, m, vars)
		if err != nil || expr.Truthy(value) {
			return err
		}
	}
	if len(a.include) > 0 {
		return describe.FilteredError("include_host_filters")
	}
	return nil
}
