package construct

import (
	"errors"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping/internal/draft"
	"github.com/tf-inventory/tf-inventory/mapping/internal/naming"
	"github.com/tf-inventory/tf-inventory/mapping/internal/trace"
)

func checkNewNames(rename map[string]string) error {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	for _, key := range sortedKeys(rename) {
		name := rename[key]
		switch {
		case name == "" || name[0] == '-' || strings.ContainsFunc(name, isBreak) || inventory.LooksLikeTemplate(name):
			return trace.Blame("rename."+key, errors.New("a host's name is one word, which does not start with a dash"))
		case name == inventory.All || name == "ungrouped":
			return trace.Blame("rename."+key, errors.New("Ansible reserves that name")) //nolint:staticcheck // a name
		}
	}
	return nil
}

// Rename applies rename. Every key means a host as it was called before any is renamed.
func (p *Program) Rename(d *draft.Draft) {
	eachKeyed(d, "rename", p.rules.Rename, func(h *draft.Host, name string) {
		h.Rename(name)
		h.BareName = name
		h.Naming = draft.NameChosen
		d.Note(h, trace.Name, "", "rename")
	})
}

// SetHostVars applies host_vars. They beat what the state says of a host.
func (p *Program) SetHostVars(d *draft.Draft) {
	eachKeyed(d, "host_vars", p.rules.HostVars, func(h *draft.Host, vars inventory.Map) {
		for _, f := range vars {
			d.Write(h, f.Key, copyValue(f.Value), "host_vars")
			h.KeepsAddress = h.KeepsAddress || f.Key == "ansible_host"
		}
	})
}

// eachKeyed calls apply for each candidate that a key names.
func eachKeyed[V any](d *draft.Draft, setting string, byKey map[string]V, apply func(*draft.Host, V)) {
	if len(byKey) == 0 {
		return
	}
	isUsed := map[string]bool{}
	for _, h := range d.Candidates {
		for _, key := range append(h.Subjects(), h.Name, naming.ApartFromGroup(d, h), h.BareName) {
			value, isKey := byKey[key]
			if isKey {
				isUsed[key] = true
				apply(h, value)
				break
			}
		}
	}
	for _, key := range sortedKeys(byKey) {
		if !isUsed[key] {
			d.Unmatched(setting+"."+key, key)
		}
	}
}
