package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// mostRules bounds the rules of one setting, as each is tried on every host.
const mostRules = 50

// writeNames writes the rules that give the old names, and renames the hosts that are left.
func writeNames(t *trial, old *oldInventory, set *machineSet) error {
	yieldToGroups(old)
	set.groupsOf = derivedSelectors(t, old, set).of
	set.addNextMachines(t)
	for _, m := range slices.Concat(set.machines, set.nextMachines()) {
		m.hostname = m.nameBeforeSuffix()
	}
	for _, m := range set.paired {
		m.ansibleHost = t.address(m)
	}

	n := newNamer(old, set)
	n.nameByAddress(lists.Filter(set.paired, func(m *machine) bool { return m.isAddress(m.old.name) }))
	eachPart(lists.Filter(set.paired, func(m *machine) bool { return !m.isAddress(m.old.name) }), n.nameByRule)
	if len(n.rules) > 0 {
		t.config.Set("hostnames", jsonvar.List(n.rules...), "Hosts are named as in "+old.name+".")
		t.config.Explain("hostnames", n.comments...)
		if err := t.buildWithAllMachines(old); err != nil {
			return err
		}
	}
	writeRenames(t, old, set, n.isByRule)
	if err := t.buildWithAllMachines(old); err != nil {
		return err
	}
	for _, m := range set.machines {
		if h := t.host(m); h != nil {
			m.hostname = h.Name
		}
	}
	return nil
}

// yieldToGroups renames a host that has the name of a group with other hosts, which would all get its variables.
func yieldToGroups(old *oldInventory) {
	for _, g := range old.groups {
		if h := old.hostNamed[g.Name]; h != nil && !slices.Equal(old.members(g.Name), []*oldHost{h}) {
			h.name += "-host"
		}
	}
}

// nameBeforeSuffix returns what hostnames sees: the name before hosts that share it are told apart.
func (m *machine) nameBeforeSuffix() string {
	if m.Name != "" && strings.HasPrefix(m.plainName, m.Name+"-") {
		return m.Name
	}
	return m.plainName
}

// A series is the text around the numbers of names such as cache1 and cache2.
type series struct{ before, after string }

func seriesOf(name string) series {
	before, _, after := cutNumber(name)
	return series{before, after}
}

// A namer collects the rules of hostnames.
type namer struct {
	*machineSet
	inferrer inferrer
	ownNames map[series][]*machine
	lastName map[series]string // of the old hosts

	rules, comments []string
	isByRule        map[*machine]bool
}

func newNamer(old *oldInventory, set *machineSet) *namer {
	n := &namer{machineSet: set, ownNames: map[series][]*machine{}, lastName: map[series]string{}, isByRule: map[*machine]bool{}}
	n.inferrer = inferrer{facts: factsForNames, mayCopy: func(text string) bool { return !ipv4Like().MatchString(text) }}
	for _, m := range set.paired {
		n.ownNames[seriesOf(m.hostname)] = append(n.ownNames[seriesOf(m.hostname)], m)
	}
	for _, h := range old.hosts {
		if s := seriesOf(h.name); lists.CompareNaturally(h.name, n.lastName[s]) > 0 {
			n.lastName[s] = h.name
		}
	}
	return n
}

func factsForNames(m *machine, differ bool) []fact {
	if m.isAddress(m.old.name) {
		return nil
	}
	var facts []fact
	if m.block.hasOwnNames || differ {
		facts = nameFacts("inventory_hostname", m.hostname)
	}
	for _, f := range labelFacts(m) {
		// A tag such as Role, which happens to differ on every machine, would give the next one a name that is taken.
		isName := isNameKey(f.expression) || len(m.block.paired) > 1
		if f.kind == ofKey || (differ && isName && f.expression != "tf.zone") {
			facts = append(facts, f)
		}
	}
	return append(facts, numberFacts(m, "inventory_hostname")...)
}

func (n *namer) infer(machines []*machine) (formula, bool) {
	samples := make([]sample, len(machines))
	for i, m := range machines {
		samples[i] = sample{m, m.old.name}
	}
	found, ok := n.inferrer.infer(samples)
	return found, ok && !found.isConstant && len(n.rules) < mostRules
}

func (n *namer) add(machines []*machine, f formula, condition string) {
	if condition != "" {
		f.text += " if " + condition
	}
	n.rules = append(n.rules, f.text)
	if f.other != "" {
		n.comments = append(n.comments, "This fits as well, and would name the next machine differently: "+f.other)
	}
	for _, m := range machines {
		n.isByRule[m] = true
	}
}

// nameByAddress always writes a rule, as an address must not stand in rename. Where no condition tells
// these hosts from the others, the last rule names those by address too, and rename corrects them.
func (n *namer) nameByAddress(machines []*machine) {
	if lists.Every(machines, func(m *machine) bool { return m.plainName == m.old.name }) {
		return
	}
	parts := [][]*machine{machines}
	if _, ok := n.infer(machines); !ok {
		parts = lists.Partition(machines, func(m *machine) string { return m.field(m.old.address) })
	}
	for _, part := range parts {
		found, ok := n.infer(part)
		switch {
		case ok && len(part) == len(n.paired):
			n.add(part, found, "")
		case ok:
			n.add(part, found, n.condition(part).text)
		}
	}
}

// nameByRule writes a rule only if it would name a next machine too, or if it names them all.
func (n *namer) nameByRule(part []*machine) bool {
	if lists.Every(part, func(m *machine) bool { return m.hostname == m.old.name && m.plainName == m.old.name }) {
		return true
	}
	if len(part) == 1 && (!part[0].block.grows || isLonePrimary(part[0])) {
		return false
	}
	found, ok := n.infer(part)
	if !ok || (found.kind == ofNumber && !n.endsSeries(part)) {
		return false
	}
	// Only a rule that keeps different names different is safe for the machines of any other resource.
	if isGeneral := found.kind == ofName || found.kind == ofLabel; isGeneral && len(part) == len(n.paired) {
		n.add(part, found, "")
		return true
	}
	// A condition that lists machines would be harder to read than rename.
	condition := n.conditionOnOwnName(part)
	if condition == "" {
		condition = n.groupOf(part)
	}
	if condition != "" {
		n.add(part, found, condition)
	}
	return condition != ""
}

// endsSeries reports whether the next name of a series is free. A name that two hosts would get changes for both.
func (n *namer) endsSeries(part []*machine) bool {
	return slices.ContainsFunc(part, func(m *machine) bool { return n.lastName[seriesOf(m.old.name)] == m.old.name })
}

// conditionOnOwnName holds wherever the machines move in Terraform. It is "" unless their own names are a series.
func (n *namer) conditionOnOwnName(part []*machine) string {
	s := seriesOf(part[0].hostname)
	hasOwnNames := lists.Every(part, func(m *machine) bool { return m.block.hasOwnNames })
	if s.before == "" || !hasOwnNames || !lists.SameSet(n.ownNames[s], part) {
		return ""
	}
	shape := regexp.QuoteMeta(s.before) + "[0-9]+" + regexp.QuoteMeta(s.after) + "$"
	return "inventory_hostname is match(" + expr.Repr(shape) + ")"
}

func writeRenames(t *trial, old *oldInventory, set *machineSet, isByRule map[*machine]bool) {
	for _, m := range set.paired {
		now, wanted := t.host(m).Name, m.old.name
		// A name that a sibling has or may get takes a suffix only while both exist.
		mayChange := !isByRule[m] && m.Name != "" && m.block.grows && !m.block.hasOwnNames
		isGroup := old.groupNamed[wanted] != nil // only rename lets a host keep the name of its group
		if key := renameKey(t, m); key != "" && !m.isAddress(wanted) && (now != wanted || mayChange || isGroup) {
			t.config.Add("rename", config.Entry{Key: key, Value: wanted})
			m.isRenamed = true
		}
	}
	t.config.Explain("rename", "The names from "+old.name+". A machine that is not here keeps its own.")
}

// renameKey prefers a machine's own name, which outlasts a move and a change of index. It is "" if only its address would do.
func renameKey(t *trial, m *machine) string {
	isCountOfOne := m.block.isCount && len(m.block.machines) == 1
	other, isTaken := t.built.Profiles[m.Name]
	isFree := !isTaken || identityOf(other) == identityOf(m.Profile)
	now := t.host(m).Name
	switch {
	case m.block.hasOwnNames && isFree && !isCountOfOne:
		return m.Name
	case m.hasSubject && (m.IsMachine || m.isAddress(now)):
		return m.Subject
	case !m.isAddress(now):
		return now
	}
	return ""
}

// configKey returns what members and host_vars call a host, or "" if only its address would do.
func configKey(t *trial, h *oldHost) string {
	now := t.successor(h).Name
	m := h.machine
	if m == nil {
		return now
	}
	// A name also stands for the machines that are told apart from it by a suffix.
	isShared := now == m.Name && !m.block.hasOwnNames
	_, isTaken := t.built.Profiles[m.Name]
	isTaken = isTaken || len(t.view.Lineage(m.Name)) > 1
	switch {
	case !m.isAddress(now) && (!isShared || !m.hasSubject):
		return now
	case m.block.hasOwnNames && !isTaken && escape(m.Name) == m.Name:
		return m.Name
	case m.IsMachine && m.hasSubject:
		return m.Subject
	}
	return ""
}
