package mapping

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/catalog"
)

func (b *build) addAutoGroups(h *host) {
	f := &h.facts
	add := func(kind, from string, parts ...string) *group {
		if !b.auto[kind] || parts[len(parts)-1] == "" {
			return nil
		}
		g := b.derivedGroup(false, parts...)
		b.join(h, g, 0, from)
		return g
	}
	if r := h.resource; h.machine != nil {
		if g := add("resource", "the resource's name", r.Name); g != nil && r.Key.Exists() {
			g.counted = true
		}
		add("type", "the resource's type", "type_", r.Type)
		if r.Module != b.module {
			b.module, b.steps = r.Module, r.Path()
		}
		for _, step := range b.steps {
			add("module", "its module", "module_", step.Name)
		}
	}
	add("zone", "its zone", "zone_", f.Zone)
	if h.state.Workspace != "default" && (h.machine != nil || h.resource == nil) { // declared hosts stay as declared
		add("workspace", "its workspace", "workspace_", h.state.Workspace)
	}
	if f.Windows {
		add("windows", "its operating system", "windows")
	}
	if f.Login != "" && b.auto["login"] {
		b.addLogin(h)
	}
	for _, t := range f.Tags {
		if !t.Secret {
			b.addTagGroups(h, t)
		}
	}
}

func (b *build) addLogin(h *host) {
	g := b.derivedGroup(false, "login_", h.facts.Login)
	for g.login != "" && g.login != h.facts.Login { // a.b and a-b are two logins
		g = b.derivedGroup(false, g.name, "_")
	}
	g.login = h.facts.Login
	b.join(h, g, 0, "the login that the state records")
}

func (b *build) addTagGroups(h *host, t catalog.Tag) {
	const listTag = "ansible_groups"
	names, isList := strings.CutPrefix(t.Key, listTag+"=")
	if t.Key == listTag {
		names, isList = t.Value, true
	}
	switch {
	case isList:
		for name := range strings.SplitSeq(names, ",") {
			b.join(h, b.derivedGroup(b.verbatim, strings.TrimSpace(name)), 0, "the tag ansible_groups")
		}
	case !b.auto["tags"]:
	case t.Bare:
		b.join(h, b.derivedGroup(b.verbatim, t.Key), 0, "a tag")
	case t.Key == "Name":
	case t.Value == "":
		b.join(h, b.derivedGroup(b.verbatim, "tag_", t.Key), 0, "a tag")
	default:
		b.join(h, b.derivedGroup(b.verbatim, "tag_", t.Key, "_", t.Value), 0, "a tag")
	}
}
