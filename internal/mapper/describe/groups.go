package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A grouper puts hosts in their derived groups.
type grouper struct {
	*options.Options
	draft *draft.Draft

	// The last machine's module is usually the next one's too.
	module string
	steps  []tfstate.Step
}

// derives reports whether auto_groups has a kind.
func (g *grouper) derives(kind mapping.GroupKind) bool {
	return slices.Contains(g.AutoGroups, string(kind))
}

func (g *grouper) add(h *draft.Host) {
	if h.IsMachine() {
		g.addResourceGroups(h)
	}
	g.join(h, mapping.ByZone, "zone_", h.Facts.Zone, "its zone")
	workspace := h.Origin.Source.Workspace
	if workspace != "default" && h.Origin.Kind != mapping.FromDeclaration { // those stay as declared
		g.join(h, mapping.ByWorkspace, "workspace_", workspace, "its workspace")
	}
	if h.Facts.Windows {
		g.join(h, mapping.ByWindows, "", "windows", "its operating system")
	}
	for _, t := range h.Facts.Tags {
		if !t.Secret {
			g.addTagGroups(h, t)
		}
	}
	if h.Facts.Extras != nil && g.derives(mapping.ByTag) {
		for _, name := range h.Facts.TagGroups {
			g.joinByTag(h, "", name, "a tag", name)
		}
	}
	if g.derives(mapping.ByLogin) {
		joinLoginGroup(g.draft, h)
	}
}

// join returns the group, or nil if there is none of that kind or name.
func (g *grouper) join(h *draft.Host, kind mapping.GroupKind, prefix, name, from string) *draft.Group {
	if name == "" || !g.derives(kind) {
		return nil
	}
	group := g.draft.DerivedGroup(mapping.GroupOrigin{Kind: kind, Value: name}, draft.Safe, prefix, name)
	g.draft.Join(h, group, draft.Unranked, from)
	return group
}

func (g *grouper) addResourceGroups(h *draft.Host) {
	r := h.Origin.Resource
	named := g.join(h, mapping.ByResource, "", r.Name, "the resource's name")
	if named != nil && r.Key.Exists() {
		named.Counted = true
	}
	for _, pool := range h.Origin.Pools {
		group := g.join(h, mapping.ByResource, "", pool, "the resource that lists it")
		if group != nil {
			group.Counted = true
		}
	}
	g.join(h, mapping.ByType, "type_", r.Type, "the resource's type")
	if r.Module != g.module {
		g.module = r.Module
		g.steps = r.Path()
	}
	for _, step := range g.steps {
		g.join(h, mapping.ByModule, "module_", step.Name, "its module")
	}
}

func (g *grouper) addTagGroups(h *draft.Host, t catalog.Tag) {
	const listTag = "ansible_groups"
	names, isList := strings.CutPrefix(t.Key, listTag+"=")
	if t.Key == listTag {
		names, isList = t.Value, true
	}
	switch {
	case isList:
		for name := range strings.SplitSeq(names, ",") {
			name = strings.Trim(name, "[]\"' \t\r\n") // also as jsonencode writes a list
			g.joinByTag(h, listTag, name, "the tag "+listTag, name)
		}
	case !g.derives(mapping.ByTag), t.Key == "Name" && !t.Bare:
		return
	case t.Bare:
		g.joinByTag(h, "", t.Key, "a tag", t.Key)
	case t.Value == "":
		g.joinByTag(h, t.Key, "", "a tag", "tag_", t.Key)
	default:
		g.joinByTag(h, t.Key, t.Value, "a tag", "tag_", t.Key, "_", t.Value)
	}
}

func (g *grouper) joinByTag(h *draft.Host, key, value, from string, nameParts ...string) {
	spelling := draft.Safe
	if g.GroupNames == "verbatim" {
		spelling = draft.Verbatim
	}
	origin := mapping.GroupOrigin{Kind: mapping.ByTag, Key: key, Value: value}
	g.draft.Join(h, g.draft.DerivedGroup(origin, spelling, nameParts...), draft.Unranked, from)
}

func joinLoginGroup(d *draft.Draft, h *draft.Host) {
	login := h.Facts.Login
	if login == "" {
		return
	}
	origin := mapping.GroupOrigin{Kind: mapping.ByLogin, Value: login}
	group := d.DerivedGroup(origin, draft.Safe, "login_", login)
	for group.Login != "" && group.Login != login { // a.b and a-b are two users
		group = d.DerivedGroup(origin, draft.Safe, group.Name, "_")
	}
	group.Login = login
	d.Join(h, group, draft.Unranked, cmp.Or(h.Facts.LoginFrom, draft.RecordedLogin))
}
