package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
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

func (g *grouper) derives(kind string) bool { return slices.Contains(g.AutoGroups, kind) }

func (g *grouper) tagSpelling() draft.Spelling {
	if g.GroupNames == "verbatim" {
		return draft.Verbatim
	}
	return draft.Safe
}

func (g *grouper) add(h *draft.Host) {
	if h.IsMachine() {
		g.addResourceGroups(h)
	}
	g.join(h, "zone", "zone_", h.Facts.Zone, "its zone")
	workspace := h.Origin.Source.Workspace
	if workspace != "default" && h.Origin.Kind != claim.FromDeclaration { // those stay as declared
		g.join(h, "workspace", "workspace_", workspace, "its workspace")
	}
	if h.Facts.Windows {
		g.join(h, "windows", "", "windows", "its operating system")
	}
	for _, t := range h.Facts.Tags {
		if !t.Secret {
			g.addTagGroups(h, t)
		}
	}
	if h.Facts.Extras != nil && g.derives("tags") {
		for _, name := range h.Facts.TagGroups {
			g.draft.Join(h, g.draft.DerivedGroup(g.tagSpelling(), name), draft.Unranked, "a tag")
		}
	}
}

// join returns the group, or nil if there is none of that kind or name.
func (g *grouper) join(h *draft.Host, kind, prefix, name, from string) *draft.Group {
	if !g.derives(kind) || name == "" {
		return nil
	}
	group := g.draft.DerivedGroup(draft.Safe, prefix, name)
	g.draft.Join(h, group, draft.Unranked, from)
	return group
}

func (g *grouper) addResourceGroups(h *draft.Host) {
	r := h.Origin.Resource
	named := g.join(h, "resource", "", r.Name, "the resource's name")
	if named != nil && r.Key.Exists() {
		named.Counted = true
	}
	for _, pool := range h.Origin.Pools {
		group := g.join(h, "resource", "", pool, "the resource that lists it")
		if group != nil {
			group.Counted = true
		}
	}
	g.join(h, "type", "type_", r.Type, "the resource's type")
	if r.Module != g.module {
		g.module = r.Module
		g.steps = r.Path()
	}
	for _, step := range g.steps {
		g.join(h, "module", "module_", step.Name, "its module")
	}
}

func (g *grouper) addLogin(h *draft.Host) {
	login := h.Facts.Login
	isWanted := slices.Contains(g.SSHFromState, "login") || (g.derives("login") && !isStyled(g.Options, h))
	if login == "" || !isWanted {
		return
	}
	group := g.draft.DerivedGroup(draft.Safe, "login_", login)
	for group.Login != "" && group.Login != login { // a.b and a-b are two logins
		group = g.draft.DerivedGroup(draft.Safe, group.Name, "_")
	}
	group.Login = login
	g.draft.Join(h, group, draft.Unranked, cmp.Or(h.Facts.LoginFrom, draft.RecordedLogin))
}

func (g *grouper) addTagGroups(h *draft.Host, t catalog.Tag) {
	const listTag = "ansible_groups"
	join := func(from string, parts ...string) {
		g.draft.Join(h, g.draft.DerivedGroup(g.tagSpelling(), parts...), draft.Unranked, from)
	}
	names, isList := strings.CutPrefix(t.Key, listTag+"=")
	if t.Key == listTag {
		names, isList = t.Value, true
	}
	switch {
	case isList:
		for name := range strings.SplitSeq(names, ",") {
			join("the tag "+listTag, strings.Trim(name, "[]\"' \t\r\n")) // also as jsonencode writes a list
		}
	case !g.derives("tags"), t.Key == "Name" && !t.Bare:
		return
	case t.Bare:
		join("a tag", t.Key)
	case t.Value == "":
		join("a tag", "tag_", t.Key)
	default:
		join("a tag", "tag_", t.Key, "_", t.Value)
	}
}
