package adopt

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// keepNames writes a rule if one gives the old names, and renames the hosts that are left.
func (p *plan) keepNames() error {
	if err := p.rebuildWhole(); err != nil {
		return err
	}
	p.yieldToGroups()
	rule := p.namingRule()
	if rule != "" {
		p.Config.Set("hostnames", jsonvar.List(rule), "Hosts are named as in "+p.Name+".")
		if err := p.rebuildWhole(); err != nil {
			return err
		}
	}
	isGroup := p.oldGroups()
	ownNames := mapper.OwnNames(p.built.Profiles)
	for _, pr := range p.pairs {
		// Only rename lets a host keep the name of its group.
		needsRename := pr.host.Name != pr.name || isGroup[pr.name] != nil
		key := pr.handle()
		if pr.isAlone && (ownNames[pr.Subject] == "" || key == "") { // an index may come to mean another machine
			key = pr.Subject
		}
		if needsRename && key != "" && !pr.isAddress(pr.name) {
			p.Config.Add("rename", config.Entry{Key: key, Value: pr.name})
		}
	}
	p.Config.Explain("rename", "The names from "+p.Name+". A machine that is not here keeps its own.")
	return p.rebuildWhole()
}

func (p *plan) oldGroups() map[string]*inventory.Group {
	byName := map[string]*inventory.Group{}
	for _, g := range p.Old.Groups {
		byName[g.Name] = g
	}
	return byName
}

// yieldToGroups renames a host that has the name of a group with other hosts, which would all get its address.
func (p *plan) yieldToGroups() {
	for _, g := range p.Old.Groups {
		pr := p.pairOf[g.Name]
		if pr == nil || pr.name != g.Name {
			continue
		}
		members := p.paired(p.oldView.Members(g.Name))
		if len(members) != 1 || members[0] != pr {
			pr.name += "-host"
		}
	}
}

// namingRule returns the expression for hostnames, or "" if there is none or none is needed.
func (p *plan) namingRule() string {
	gives := func(name func(*pair) string) bool {
		return every(p.pairs, func(pr *pair) bool { return name(pr) == pr.name })
	}
	if gives(func(pr *pair) string { return pr.host.Name }) {
		return ""
	}
	// An address must not stand in rename, so it takes a rule even if only some hosts have one as their name.
	byAddress := filter(p.pairs, func(pr *pair) bool { return pr.isAddress(pr.name) })
	if len(byAddress) > 0 {
		return p.addressExpression(byAddress, func(pr *pair) string { return pr.name })
	}
	first := p.pairs[0]
	for _, tag := range jsonvar.Member[inventory.Map](first.tf, "tags") {
		if gives(func(pr *pair) string { return jsonvar.Member[inventory.Map](pr.tf, "tags").Text(tag.Key) }) {
			return "tag:" + tag.Key
		}
	}
	domain := strings.TrimPrefix(first.name, first.Name)
	hasDomain := strings.HasPrefix(domain, ".") && address.IsName(first.name)
	switch {
	case hasDomain && gives(func(pr *pair) string { return pr.Name + domain }):
		return "inventory_hostname ~ '" + domain + "'"
	case gives(func(pr *pair) string { return withoutDomain(pr.Name) }):
		return "inventory_hostname_short"
	case gives(func(pr *pair) string { return strings.ToLower(pr.Name) }):
		return "inventory_hostname | lower"
	}
	return ""
}

// paired returns the pairs of some old hosts, each once.
func (p *plan) paired(names []string) []*pair {
	var pairs []*pair
	isListed := map[*pair]bool{}
	for _, name := range names {
		pr := p.pairOf[name]
		if pr != nil && !isListed[pr] {
			isListed[pr] = true
			pairs = append(pairs, pr)
		}
	}
	return pairs
}
