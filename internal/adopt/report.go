package adopt

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// omissions are the variables that were not copied.
type omissions struct {
	secrets   mentions
	addresses mentions // they contain an address for which there is no reference
}

func (o *omissions) has(name string) bool { return o.secrets.has(name) || o.addresses.has(name) }

// mentions lists variables, each with the hosts and groups that have it.
type mentions struct {
	names  []string
	owners map[string][]string
}

func (m *mentions) add(name, owner string) {
	if m.owners == nil {
		m.owners = map[string][]string{}
	}
	if !m.has(name) {
		m.names = append(m.names, name)
	}
	m.owners[name] = append(m.owners[name], owner)
}

func (m *mentions) has(name string) bool { return m.owners[name] != nil }

func (m *mentions) lines() []string {
	var lines []string
	for _, name := range m.names {
		lines = append(lines, name+" of "+words.List(m.owners[name], 5))
	}
	return lines
}

// A report tells the user what the adoption did, and what is left to do.
type report struct {
	trial       *trial
	old         *oldInventory
	machineSet  *machineSet
	omitted     omissions
	differences []string
	preview     []string
}

func (r *report) String() string {
	var b strings.Builder
	paragraph := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&b, "\n%s\n", heading)
		}
		for _, line := range lines {
			fmt.Fprintf(&b, "  %s\n", words.Line(line))
		}
	}
	paired := fmt.Sprintf("%d of the %d hosts", len(r.machineSet.paired), len(r.old.Hosts))
	if len(r.old.Hosts) == 1 {
		paired = "the one host"
	}
	fmt.Fprintf(&b, "The state has %s of %s.\n", paired, r.old.name)
	if len(r.differences)+len(r.omitted.secrets.names)+len(r.omitted.addresses.names)+len(r.old.dropped) == 0 {
		b.WriteString("Every host's name, address, groups and variables are as before. Machines also get the variable tf, and derived groups.\n")
	}
	absent, related := r.staticHosts()
	paragraph("What differs:", r.differences)
	paragraph("These secrets were not copied. Move each to a vault in group_vars/ or host_vars/:", r.omitted.secrets.lines())
	paragraph("These contain a machine's address where no reference fits, and were not copied. Rewrite each with hostvars:", r.omitted.addresses.lines())
	paragraph("These hosts are not in the state, and went into static_hosts. Delete those that no longer exist:", absent)
	paragraph("These hosts are not machines of their own, and went into static_hosts:", related)
	paragraph(`These hosts seem to be members of a pool, and were left out. To list its current members, set "pools":`, oldNames(r.old.dropped))
	paragraph(r.old.name+" lacks these machines, so the config's filter leaves them out:", r.filteredOut())
	paragraph("These hosts have their group's name, so Ansible puts their variables on the group, where group_vars/ overrides them:", r.hostsNamedAsGroups())
	paragraph("These files contain machines' addresses, which go stale. Remove an ansible_host, and rewrite any other with hostvars:", r.addressesInFiles())
	paragraph("The next machine of each resource:", r.preview)
	return b.String()
}

func oldNames(hosts []*oldHost) []string {
	var names []string
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
}

// staticHosts tells the hosts that the states know nothing of from second names and from services, such as a managed database.
func (r *report) staticHosts() (absent, related []string) {
	hosts := r.old.staticHosts()
	services := map[string]string{}
	for _, h := range hosts {
		if address.IsName(h.was.Address) && strings.Contains(h.was.Address, ".") {
			services[h.was.Address] = ""
		}
	}
	for resource := range resourcesOf(r.trial.stacks) {
		for text := range resource.Texts() {
			if owner, isWanted := services[text]; isWanted && owner == "" {
				services[text] = resource.Address()
			}
		}
	}
	for _, h := range hosts {
		switch {
		case h.sameAs != nil:
			related = append(related, h.Name+" is a second name for "+h.sameAs.Name)
		case services[h.was.Address] != "":
			related = append(related, h.Name+" is an address of "+services[h.was.Address])
		default:
			absent = append(absent, h.Name)
		}
	}
	return absent, related
}

func (r *report) filteredOut() []string {
	var lines []string
	for _, b := range r.machineSet.blocks {
		var names []string
		for _, m := range b.machines {
			if r.trial.host(m) == nil {
				names = append(names, m.plainName)
			}
		}
		if len(names) > 0 {
			lines = append(lines, words.List(names, 10)+" ("+b.address+")")
		}
	}
	return lines
}

func (r *report) hostsNamedAsGroups() []string {
	var lines []string
	for _, h := range r.old.hosts {
		now := r.trial.successor(h)
		if now == nil || r.old.groupNamed[now.Name] == nil {
			continue
		}
		var names []string
		for _, f := range now.Vars {
			if f.Key != "tf" {
				names = append(names, f.Key)
			}
		}
		if len(names) > 0 {
			lines = append(lines, now.Name+": "+strings.Join(names, ", "))
		}
	}
	return lines
}

func (r *report) addressesInFiles() []string {
	addresses := ownersOf(r.machineSet)
	var lines []string
	for _, entry := range r.old.files {
		for _, v := range entry.Variables {
			// A DNS name may be one that the user chose, and that outlasts the machine.
			ips := lists.Map(address.IPsIn(strings.Join(jsonvar.AppendTexts(nil, v.Value), " ")), netip.Addr.String)
			if m := addresses.firstIn(strings.Join(ips, " ")); m != nil {
				lines = append(lines, fmt.Sprintf("%s:%d: %s has the address of %s", v.File, v.Line, v.Key, m.hostname))
			}
		}
	}
	return lines
}
