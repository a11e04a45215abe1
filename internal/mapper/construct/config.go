package construct

import (
	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// AddGroups makes the groups that the config names, with their variables and children.
func (p *Program) AddGroups(d *draft.Draft) {
	setVars(d.WrittenGroup(inventory.All), p.rules.Vars, "vars")
	for _, name := range sortedKeys(p.rules.GroupVars) {
		setVars(p.configGroup(d, name), p.rules.GroupVars[name], "group_vars")
	}
	for _, name := range sortedKeys(p.rules.Children) {
		parent := p.configGroup(d, name)
		for _, child := range p.rules.Children[name] {
			parent.AddChild(p.configGroup(d, child))
		}
	}
	for name := range p.rules.Members {
		p.configGroup(d, name)
	}
}

func setVars(g *draft.Group, vars inventory.Map, from string) {
	for _, f := range vars {
		g.Set(f.Key, f.Value, from)
	}
}

// configGroup returns a group that the config names. A name that is also a
// key of "groups" means the group that that rule makes.
func (p *Program) configGroup(d *draft.Draft, name string) *draft.Group {
	_, isRule := p.rules.Groups[name]
	if isRule {
		return p.ruleGroup(d, name)
	}
	return d.WrittenGroup(name)
}

func (p *Program) ruleGroup(d *draft.Draft, name string) *draft.Group {
	switch plugin := p.rules.Plugin(); {
	case p.rules.GroupNames == "verbatim":
		return d.WrittenGroup(name)
	case plugin != nil && plugin.CleanGroup != nil:
		name = plugin.CleanGroup(name)
	default:
		name = clean.ConstructedGroup(name)
	}
	return d.WrittenGroup(name)
}
