package check

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// hardCodedAddresses finds the variables that have a machine's IP address written in them.
func hardCodedAddresses(in *inspection) []finding.Finding {
	owners := map[netip.Addr]string{}
	for _, h := range slices.Backward(in.Inventory.Hosts) {
		for _, a := range in.Profiles[h.Name].Addresses {
			if ip, err := netip.ParseAddr(a.Text); err == nil && !ip.IsLoopback() && !ip.IsUnspecified() {
				owners[ip] = h.Name
			}
		}
	}
	var findings []finding.Finding
	look := func(f finding.Finding, value any) {
		for _, ip := range addressesIn(value, owners) {
			host := owners[ip]
			f.Message = "the variable contains an address of " + host + ", which goes stale when that machine is replaced"
			f.Remedy = remedyFor(in.Inventory.Host(host), ip)
			findings = append(findings, f)
		}
	}
	for _, entry := range in.vars {
		for _, v := range entry.Variables {
			look(finding.Finding{Subject: v.Key, File: v.File, Line: v.Line}, v.Value)
		}
	}
	rules := &in.Config.Rules
	sections := map[string]inventory.Map{"vars": rules.Vars}
	for key, byName := range map[string]map[string]inventory.Map{"group_vars": rules.GroupVars, "host_vars": rules.HostVars, "static_hosts": rules.StaticHosts} {
		for name, vars := range byName {
			sections[key+"."+name] = vars
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sections)) {
		for _, f := range sections[key] {
			look(in.at(key+"."+f.Key, f.Key), f.Value)
		}
	}
	return findings
}

// remedyFor names the variable that has this very address. ansible_host may be the public one, or become it.
func remedyFor(h *inventory.Host, ip netip.Addr) string {
	const fromState = `take the value from the state with "state_vars"`
	tf := jsonvar.Member[inventory.Map](h.Vars, "tf")
	for _, v := range [][2]string{{"tf.private_ip", tf.Text("private_ip")}, {"tf.public_ip", tf.Text("public_ip")}, {"ansible_host", h.Vars.Text("ansible_host")}} {
		if own, _ := netip.ParseAddr(v[1]); own == ip {
			return fmt.Sprintf(`write "{{ hostvars['%s'].%s }}", or %s`, h.Name, v[0], fromState)
		}
	}
	return fromState
}

// addressesIn returns the addresses in a value that have an owner, each once.
func addressesIn(value any, owners map[netip.Addr]string) []netip.Addr {
	var found []netip.Addr
	for _, text := range jsonvar.AppendTexts(nil, value) {
		for _, ip := range address.IPsIn(text) {
			if owners[ip] != "" && !slices.Contains(found, ip) {
				found = append(found, ip)
			}
		}
	}
	return found
}
