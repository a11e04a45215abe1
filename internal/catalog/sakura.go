package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// OptInVariable holds a list that replaces the tags that servers need by default.
const OptInVariable = "SACLOUD_INVENTORY_FILTER_TAGS"

var (
	sakuraFirstNIC = Paths{"ip_address", "ipaddress", "base_nw_ipaddress", "display_ipaddress", "network_interface.0.user_ip_address"}
	sakuraUpstream = Paths{"network_interface.0.upstream", "nic", "base_interface"}
	// The disk edit is a list in release 2 of the provider, and an object in release 3.
	sakuraDiskEdit = Paths{"disk_edit_parameter.0", "disk_edit_parameter"}

	sakuraRouters = []string{"sakuracloud_vpc_router", "sakura_vpn_router"}
	sakuraLeases  = Join{Types: sakuraRouters, Each: "dhcp_static_mapping.*", Theirs: Paths{"mac_address"}}
	// A disk or an archive comes from another.
	sakuraImages = Join{
		Types: []string{"sakuracloud_disk", "sakuracloud_archive", "sakura_disk", "sakura_archive"},
		Ours:  Paths{"disks.0", "source_disk_id", "source_archive_id"}, Theirs: byID,
	}
)

func sakura() Provider {
	server := &Machine{
		Name: Paths{"name"}, Zone: Paths{"zone"}, Tags: Paths{"tags"},
		BootDisk: Paths{"disks.0"},
		Secret:   Paths{"disk_edit_parameter.*.note", "disk_edit_parameter.script"},
		OptIn:    []string{"__with_sacloud_inventory"},
		Boot:     places(own("user_data")),
		Forwards: []Forward{
			sakuraRule("static_nat.*", Forward{}),
			sakuraRule("port_forwarding.*", Forward{Protocol: "protocol", Port: "private_port", PublicPort: "public_port"}),
		},
		Adjust: sakuraServer,
		Reads: slices.Concat(sakuraFirstNIC, sakuraUpstream, sakuraDiskEdit,
			Paths{"description", "additional_nics", "additional_display_ipaddresses", "macaddresses"}),
		Uses: map[string]Paths{},
	}
	for _, router := range sakuraRouters {
		server.Uses[router] = Paths{sakuraLeases.Each}
	}
	for _, image := range sakuraImages.Types {
		server.Uses[image] = Paths{"id", "source_disk_id", "source_archive_id", "tags", "os_type"}
	}
	// Only a ServerGroup in its config makes servers. The other kinds resize what exists.
	autoScale := &Pool{Only: Match{"config": {"*ServerGroup*"}}}
	return Provider{
		Title:    "Sakura Cloud",
		Machines: map[string]*Machine{"sakuracloud_server": server, "sakura_server": server},
		Pools:    map[string]*Pool{"sakuracloud_auto_scale": autoScale, "sakura_auto_scale": autoScale},
	}
}

// sakuraRule completes f for the rules of a VPC router at a path. A static NAT's own public_ip hides the router's.
func sakuraRule(path string, f Forward) Forward {
	f.Rules = Join{Types: sakuraRouters, Each: path, Theirs: Paths{"private_ip"}}
	f.OurNetworks = Paths{"network_interface.*.upstream"}
	f.TheirNetworks = Paths{"private_network_interface.*.switch_id", "private_network_interface.*.vswitch_id"}
	f.Public = own("public_ip")
	return f
}

// A SakuraNIC is one of a server's network interfaces.
type SakuraNIC struct {
	Upstream, MAC string // the first is shared, disconnect, or a switch's id
	Address       string // that the state shows for it; it may be ""
}

// SakuraNICs returns a server's interfaces. There is always a first.
func SakuraNICs(r *tfstate.Resource) []SakuraNIC {
	nics := make([]SakuraNIC, 1)
	for index, nic := range r.Get("network_interface").All() {
		if index != "0" {
			nics = append(nics, SakuraNIC{Upstream: nic.Get("upstream").Text(), Address: nic.Get("user_ip_address").Text()})
		}
	}
	// Release 1 has two lists, of which either may be the shorter.
	upstreams, shown := r.Get("additional_nics"), r.Get("additional_display_ipaddresses")
	for i := 0; upstreams.Get(strconv.Itoa(i)).Exists() || shown.Get(strconv.Itoa(i)).Exists(); i++ {
		nics = append(nics, SakuraNIC{Upstream: upstreams.Get(strconv.Itoa(i)).Text(), Address: shown.Get(strconv.Itoa(i)).Text()})
	}
	nics[0].Upstream, _ = sakuraUpstream.First(r)
	nics[0].Address, _ = sakuraFirstNIC.First(r)
	for i := range nics {
		nics[i].MAC, _ = Paths{fmt.Sprintf("network_interface.%d.mac_address", i), fmt.Sprintf("macaddresses.%d", i)}.First(r)
	}
	return nics
}

func sakuraServer(x *Index, m *Machine, r *tfstate.Resource, f *Facts) error {
	var addresses []string
	lacksOne := false
	for i, nic := range SakuraNICs(r) {
		text := x.sakuraAddress(i, nic, r, f)
		addresses = append(addresses, text)
		lacksOne = lacksOne || (text == "" && nic.Upstream != "disconnect")
		kind := address.ByRange // a switch may be behind a router, or not
		if nic.Upstream == "shared" {
			kind = address.Public
		}
		f.add(text, kind, "NIC "+strconv.Itoa(i))
	}
	if lacksOne && len(f.Addresses) > 0 { // only the guest can set up a second NIC
		for _, a := range x.bootAddresses(m, r) {
			f.add(a.Text, a.Kind, a.From)
		}
	}
	f.Windows = slices.Contains(x.sakuraImageTags(r), "os-windows")
	return f.takeDescription(m, r, addresses)
}

// sakuraAddress returns the address that the system has on a NIC. What the state shows for one on a switch is only for display.
func (x *Index) sakuraAddress(i int, nic SakuraNIC, r *tfstate.Resource, f *Facts) string {
	switch nic.Upstream {
	case "disconnect":
		return ""
	case "shared":
		return nic.Address
	}
	leased := ""
	for _, lease := range x.indexOf(&sakuraLeases, r.Type)[strings.ToLower(nic.MAC)] {
		leased = lease.Get("ip_address").Text()
	}
	edited := sakuraEdited(r, "ip_address")
	if i > 0 || edited == "" || sakuraEdited(r, "enable_dhcp") == "true" {
		return cmp.Or(leased, nic.Address)
	}
	if address.IsIP(edited) && address.IsIP(nic.Address) && edited != nic.Address {
		f.extras().Warning = fmt.Sprintf("its disk was set up with %s, which is used, but user_ip_address shows %s", edited, nic.Address)
	}
	return edited
}

func sakuraEdited(r *tfstate.Resource, field string) string {
	text, _ := Paths{sakuraDiskEdit[0] + "." + field, sakuraDiskEdit[1] + "." + field}.First(r)
	return text
}

// sakuraImageTags returns the tags of the public archive that a server's first disk descends from, or nil if the state lacks it.
func (x *Index) sakuraImageTags(r *tfstate.Resource) []string {
	const mostClones = 10
	for range mostClones {
		sources := x.matches(&sakuraImages, r)
		if len(sources) == 0 {
			return nil
		}
		r = sources[0]
		tags := Paths{"tags"}.texts(nil, r)
		isPublic := slices.ContainsFunc(tags, func(tag string) bool { return fits(tag, "distro-*") || tag == "os-windows" })
		if osType := r.Get("os_type").Text(); r.Data && (isPublic || osType != "") {
			return append(tags, "distro-"+osType)
		}
	}
	return nil
}

// sakuraEditsInRelease1 are the attributes by which release 1 of the provider asks for a disk edit.
var sakuraEditsInRelease1 = Paths{"ssh_key_ids", "password"}

// sakuraLogin follows usacloud server ssh. Without a disk edit, only a cloud image's own user can have a key.
func sakuraLogin(x *Index, r *tfstate.Resource) string {
	tags := x.sakuraImageTags(r)
	login := loginFor(tags, []imageLogin{
		login("ubuntu", "distro-ubuntu*"), login("core", "distro-coreos*"), login("rancher", "distro-rancheros*", "distro-k3os*"), login("vyos", "distro-vyos*"),
	})
	inRelease1, _ := sakuraEditsInRelease1.First(r)
	isEdited := inRelease1 != "" || r.Get("disk_edit_parameter").Kind() == tfstate.Object || r.Get("disk_edit_parameter").Get("0").Exists()
	if login == "" && isEdited && tags != nil {
		return "root"
	}
	return login
}
