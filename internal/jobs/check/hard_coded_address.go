package check

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/text/lazy"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// hardCodedAddresses finds the variables that have a machine's IP address written in them.
func hardCodedAddresses(in *inspection) []Finding {
	owners := map[netip.Addr]string{}
	for _, h := range slices.Backward(in.Inventory.Hosts) {
		for _, a := range in.Profiles[h.Name].Addresses {
			if ip, err := netip.ParseAddr(a.Text); err == nil && !ip.IsLoopback() && !ip.IsUnspecified() {
				owners[ip] = h.Name
			}
		}
	}
	var findings []Finding
	look := func(f Finding, value any) {
		for _, host := range hostsIn(value, owners) {
			f.Message = "the variable contains an address of " + host + ", which goes stale when that machine is replaced"
			f.Remedy = fmt.Sprintf(`write "{{ hostvars['%s'].ansible_host }}", or take the value from the state with "state_vars"`, host)
			findings = append(findings, f)
		}
	}
	for _, entry := range in.vars {
		for _, v := range entry.Variables {
			look(Finding{Subject: v.Key, File: v.File, Line: v.Line}, v.Value)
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

var addressPattern = lazy.Regexp(`[\da-fA-F]*(?::[\da-fA-F]*){2,}(?:\.\d+)*|\d+(?:\.\d+)+`)

// hostsIn returns the owners of the addresses in a value, each once.
func hostsIn(value any, owners map[netip.Addr]string) []string {
	var hosts []string
	for _, text := range jsonvar.AppendTexts(nil, value) {
		for _, word := range addressPattern().FindAllString(text, -1) {
			if ip, err := netip.ParseAddr(word); err == nil && owners[ip] != "" {
				hosts = append(hosts, owners[ip])
			}
		}
	}
	return lists.Distinct(hosts)
}
