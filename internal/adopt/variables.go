package adopt

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/sensitive"
	"github.com/tf-inventory/tf-inventory/inventory"
)

var addressVariables = []string{"ansible_host", "ansible_ssh_host"}

// isTemplate reports whether the user wrote a value as a template, which stays as it is.
func isTemplate(value any) bool {
	_, is := value.(inventory.Template)
	return is
}

// variables are those that have no place in the config yet.
type variables struct {
	ofHost  map[*oldHost]inventory.Map
	ofGroup map[string]inventory.Map
	omitted omissions
}

// writeVariables puts each old variable where the next machine gets it too, if it should. given override those of the group all.
func writeVariables(t *trial, old *oldInventory, set *machineSet, j *jump, given inventory.Map) (omissions, error) {
	set.addNextMachines(t)
	for _, m := range set.paired {
		m.ansibleHost = t.address(m)
		if j.carries(m) { // compose sees the address before the bastion changes it
			m.ansibleHost = ""
		}
	}
	refs := &references{trial: t, old: old, owners: ownersOf(set), outputs: indexOutputs(t), places: map[string]map[string]int{}}
	v := gather(old, sensitive.ValuesOf(t.stacks), refs.owners, j)
	v.setAddresses(t, old, j)
	v.moveToGroups(t, old)
	v.compose(t.config, set, refs)
	v.writeGroupVars(t, old, refs, given)
	if j != nil {
		v.writeBastion(t, j)
	}
	v.writeHostVars(t, old, refs)
	return v.omitted, t.buildWithAllMachines(old)
}

// gather takes the variables that may be copied. It leaves out the secrets, the addresses, and the jump that bastion replaces.
func gather(old *oldInventory, known *sensitive.Values, addresses owners, j *jump) *variables {
	v := &variables{ofHost: map[*oldHost]inventory.Map{}, ofGroup: map[string]inventory.Map{}}
	admit := func(owner string, vars inventory.Map, replaced *jump) (kept inventory.Map) {
		for _, f := range vars {
			value, isLeft := replaced.removeFrom(f.Key, f.Value)
			if known.AreIn(f.Key, f.Value) {
				v.omitted.secrets.add(f.Key, owner)
			} else if isLeft && !slices.Contains(addressVariables, f.Key) {
				kept.Set(f.Key, addresses.refresh(value))
			}
		}
		return kept
	}
	for _, g := range old.Groups {
		v.ofGroup[g.Name] = admit("the group "+g.Name, g.Vars, j)
	}
	for _, h := range old.hosts {
		var vars inventory.Map
		if len(old.groupsOf(h)) == 0 { // it is no longer in ungrouped, as it has derived groups
			vars = slices.Clone(v.ofGroup[ungrouped])
		}
		own := admit(h.Name, h.Vars, j)
		if h.machine == nil && j != nil { // the bastion does not serve it
			own = append(own, admit(h.Name, old.view.Pick(h.Host, argsVariables...), nil)...)
		}
		for _, f := range own {
			vars.Set(f.Key, f.Value)
		}
		if h.userInAddress {
			vars.Set("ansible_user", h.was.User)
		}
		v.ofHost[h] = vars
	}
	delete(v.ofGroup, ungrouped)
	return v
}

// setAddresses gives each host its own address variables, where the state's address will not do.
// The older spelling stays defined, as templates may read it.
func (v *variables) setAddresses(t *trial, old *oldInventory, j *jump) {
	for _, h := range old.hosts {
		var vars inventory.Map
		m := h.machine
		for _, f := range old.view.Pick(h.Host, addressVariables...) {
			switch {
			case isTemplate(f.Value):
				vars.Set(f.Key, f.Value)
			case m == nil:
				vars.Set(f.Key, strings.TrimPrefix(jsonvar.Text(f.Value), h.was.User+"@"))
			case f.Key == "ansible_ssh_host":
				vars.Set(f.Key, cmp.Or(h.address, t.address(m)))
			}
		}
		if m != nil && m.wasForwarded() && t.address(m) == h.address { // the state gives the port with the address
			v.take([]*oldHost{h}, "ansible_port")
		}
		isSetByFile := t.ansibleSettings.Hosts[h.Name].Text(addressVariables...) != ""
		if m != nil && h.address != "" && h.address != t.address(m) && !j.carries(m) && !isSetByFile {
			vars.Set("ansible_host", h.address)
		}
		v.ofHost[h] = append(vars, v.ofHost[h]...)
	}
}

func (v *variables) take(hosts []*oldHost, name string) {
	for _, h := range hosts {
		v.ofHost[h] = slices.DeleteFunc(v.ofHost[h], func(f inventory.Field) bool { return f.Key == name })
	}
}

// moveToGroups moves a variable that all of a group's hosts have alike to that group, where the next machine gets it too.
// There it is weaker, so it moves only if no group sets it, in the inventory or in a file.
func (v *variables) moveToGroups(t *trial, old *oldInventory) {
	isContested := lists.Set(addressVariables)
	for _, entry := range old.files {
		for _, variable := range entry.Variables {
			isContested[variable.Key] = isContested[variable.Key] || entry.IsOfGroup
		}
	}
	for _, g := range old.Groups {
		for _, f := range g.Vars {
			isContested[f.Key] = true
		}
	}
	groups := []namedSet{{inventory.All, old.hosts}}
	for _, g := range old.groups {
		groups = append(groups, namedSet{g.Name, old.members(g.Name)})
	}
	slices.SortStableFunc(groups, func(a, b namedSet) int { return len(b.hosts) - len(a.hosts) })
	for _, g := range lists.Filter(groups, func(g namedSet) bool { return len(g.hosts) > 1 || len(machinesOf(g.hosts)) > 0 }) {
		for _, f := range slices.Clone(v.ofHost[g.hosts[0]]) {
			hasIt := func(h *oldHost) bool {
				value, isSet := v.ofHost[h].Get(f.Key)
				_, isFromState := t.successor(h).Vars.Get(f.Key)
				return isSet && !isFromState && reflect.DeepEqual(value, f.Value)
			}
			isSaidOfGroup := len(g.hosts) > 1 || isLoginVariable(f.Key) // one host's other variables may be its own
			if isSaidOfGroup && !isContested[f.Key] && lists.Every(g.hosts, hasIt) {
				v.ofGroup[g.name] = append(v.ofGroup[g.name], f)
				v.take(g.hosts, f.Key)
			}
		}
	}
}

func isLoginVariable(name string) bool {
	return slices.Contains([]string{
		"ansible_user", "ansible_ssh_user", "ansible_private_key_file", "ansible_ssh_private_key_file",
		"ansible_connection", "ansible_become", "ansible_python_interpreter", "ansible_ssh_common_args", "ansible_ssh_extra_args",
	}, name)
}

// rewritten returns variables with references in the place of what the states know.
func (v *variables) rewritten(refs *references, owner string, vars inventory.Map, self *machine) inventory.Map {
	kept := inventory.Map{}
	for _, f := range vars {
		value, ok := refs.rewrite(f.Value, self)
		switch {
		case ok:
			kept = append(kept, inventory.Field{Key: f.Key, Value: value})
		case slices.Contains(addressVariables, f.Key) && self == nil: // without it, Ansible would connect to the name
			kept = append(kept, f)
		default:
			v.omitted.addresses.add(f.Key, owner)
		}
	}
	return kept
}

func (v *variables) writeGroupVars(t *trial, old *oldInventory, refs *references, given inventory.Map) {
	ofAll := refs.among(old.hosts)
	var shared inventory.Map
	for _, f := range v.ofGroup[inventory.All] {
		if _, isGiven := given.Get(f.Key); isGiven {
			continue
		}
		if output := ofAll.output(f.Value); output != "" && expr.IsIdentifier(f.Key) {
			t.config.Add("state_vars", config.Entry{Key: f.Key, Value: "output." + output})
		} else {
			shared = append(shared, f)
		}
	}
	for _, f := range append(v.rewritten(ofAll, "the group all", shared, nil), given...) {
		t.config.Add("vars", config.Entry{Key: f.Key, Value: f.Value})
	}
	for _, g := range old.groups {
		if len(v.ofGroup[g.Name]) == 0 {
			continue
		}
		if vars := v.rewritten(refs.among(old.members(g.Name)), "the group "+g.Name, v.ofGroup[g.Name], nil); len(vars) > 0 {
			t.config.Add("group_vars", config.Entry{Key: g.Name, Value: vars})
		}
	}
}

func (v *variables) writeBastion(t *trial, j *jump) {
	said := j.writeBastion(t)
	if j.via.old != nil {
		v.ofHost[j.via.old] = append(v.ofHost[j.via.old], said...)
	} else if len(said) > 0 {
		t.config.Add("host_vars", config.Entry{Key: j.via.hostname, Value: said, Comment: "for the jump"})
	}
}

func (v *variables) writeHostVars(t *trial, old *oldInventory, refs *references) {
	t.config.Remove("static_hosts")
	t.config.Explain("static_hosts", "The state does not have these hosts of "+old.name+". Delete those that no longer exist.")
	for _, h := range old.hosts {
		entry := config.Entry{Key: configKey(t, h)}
		vars := v.rewritten(refs.among([]*oldHost{h}), h.Name, v.ofHost[h], h.machine)
		entry.Value = vars
		if h.sameAs != nil {
			entry.Comment = "a second name for " + cmp.Or(configKey(t, h.sameAs), "a machine")
		}
		if h.machine == nil {
			t.config.Add("static_hosts", entry)
		} else if len(vars) > 0 && entry.Key != "" {
			t.config.Add("host_vars", entry)
		}
	}
}
