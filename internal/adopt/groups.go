package adopt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// writeGroups writes a rule for each old group, and then corrects those that gave other hosts or another order.
func writeGroups(t *trial, old *oldInventory, set *machineSet) error {
	for _, h := range old.staticHosts() {
		t.config.Add("static_hosts", config.Entry{Key: h.name, Value: inventory.Map{}})
	}
	if err := t.buildWithAllMachines(old); err != nil {
		return err
	}
	d := derivedSelectors(t, old, set)
	c := &chooser{trial: t, old: old, machineSet: set, derived: d, globs: newGlobber(old, set, d)}
	rules := lists.Map(old.groups, c.choose)
	write := func() error {
		writeGroupRules(t.config, old, rules, d)
		return t.buildWithAllMachines(old)
	}
	if err := write(); err != nil {
		return err
	}
	for _, correct := range []func(*groupRule) bool{c.correctHosts, c.correctOrder} {
		if len(lists.Filter(rules, correct)) == 0 {
			continue
		}
		if err := write(); err != nil {
			return err
		}
	}
	set.groupsOf = groupsForConditions(old, rules, d)
	return nil
}

func writeGroupRules(document *config.Document, old *oldInventory, rules []*groupRule, d derived) {
	for _, key := range []string{"groups", "members", "children"} {
		document.Remove(key)
	}
	var asTheyAre []string
	for _, r := range rules {
		g := r.group
		if len(r.expressions) > 0 {
			entry := config.Entry{Key: g.Name, Value: strings.Join(r.expressions, " or ")}
			if len(r.items) == 0 {
				entry.Comment = r.comment
			}
			document.Add("groups", entry)
		}
		switch {
		case len(r.items) > 0 || len(g.Hosts)+len(g.Children) == 0:
			document.Add("members", config.Entry{Key: g.Name, Value: jsonvar.List(r.items...), Comment: r.comment})
		case len(r.expressions) == 0 && d.named[g.Name] != nil:
			asTheyAre = append(asTheyAre, g.Name)
		case len(r.expressions)+len(g.Children) == 0: // under members, it would be taken for one that is meant to be empty
			document.Add("children", config.Entry{Key: g.Name, Value: jsonvar.List(), Comment: "its hosts are not in the state"})
		}
		if len(g.Children) > 0 {
			document.Add("children", config.Entry{Key: g.Name, Value: jsonvar.List(g.Children...)})
		}
	}
	for _, name := range d.keptEmpty {
		document.Add("members", config.Entry{Key: name, Value: jsonvar.List("!*"), Comment: "not in " + old.name + ", though plays or group_vars/ name it"})
	}
	for _, name := range old.idle {
		if isOptional(name, old) && d.named[name] == nil && old.hostNamed[name] == nil {
			document.Add("members", config.Entry{Key: name, Value: jsonvar.List(), Comment: "optional, and not in " + old.name})
		}
	}
	if len(asTheyAre) > 0 {
		document.Explain("members", "The state gives these groups as they are: "+words.List(asTheyAre, 10)+".")
	}
}

// isOptional knows the groups that Kubespray has plays for and that most clusters do without, and its groups' former names.
// Any other group that only a play knows may be a typo, and is left for the user to see.
func isOptional(name string, old *oldInventory) bool {
	hasTodaysNames := len(old.members("kube_control_plane")) > 0
	isFormerName := slices.Contains([]string{"kube-master", "kube-node", "k8s-cluster", "no-floating"}, name)
	return slices.Contains([]string{"bastion", "calico_rr", "calico-rr"}, name) || (isFormerName && hasTodaysNames)
}

// correctHosts lists a group's hosts if its rule gave others, as an item may match more than was foreseen.
func (c *chooser) correctHosts(r *groupRule) (changed bool) {
	hosts := c.old.named(r.group.Hosts)
	if len(hosts) == 0 || lists.SameSet(c.trial.view.Members(r.group.Name), c.trial.namesNow(c.old.members(r.group.Name))) {
		return false
	}
	list := c.list(hosts)
	if len(list.items) < len(hosts) {
		return false
	}
	*r = groupRule{group: r.group, items: slices.Concat([]string{"!*"}, list.items, r.group.Children), keepsFirst: true}
	return true
}

// correctOrder names the old first host first where the order alone would not keep it, since plays pick it as groups[...][0].
func (c *chooser) correctOrder(r *groupRule) (changed bool) {
	hosts := c.old.named(r.group.Hosts)
	members := c.trial.view.Members(r.group.Name)
	if len(hosts) == 0 || len(members) == 0 {
		return false
	}
	first := c.list(hosts[:1]).items
	if len(first) == 0 || (r.keepsFirst && members[0] == c.trial.successor(hosts[0]).Name) {
		return false
	}
	start := lists.Filter(r.items, func(item string) bool { return item == "!*" })
	r.items = slices.Concat(start, first, lists.Without(r.items, append(first, "!*")))
	r.comment = cmp.Or(r.comment, "the first stays first")
	return true
}

// groupsForConditions puts the old groups before the derived ones. compose cannot see what the rules of groups add.
func groupsForConditions(old *oldInventory, rules []*groupRule, d derived) map[*machine][]*selector {
	if slices.ContainsFunc(rules, func(r *groupRule) bool { return len(r.expressions) > 0 }) {
		return d.of
	}
	groupsOf := map[*machine][]*selector{}
	for _, g := range old.groups {
		s := &selector{group: g.Name, kind: byOldGroup, members: machinesOf(old.members(g.Name))}
		for _, m := range s.members {
			groupsOf[m] = append(groupsOf[m], s)
		}
	}
	for m, selectors := range d.of {
		groupsOf[m] = append(groupsOf[m], selectors...)
	}
	return groupsOf
}
