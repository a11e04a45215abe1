package rules

import (
	"errors"
	"maps"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/naming"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func checkNames(rules *options.Options) error {
	for _, key := range sortedKeys(rules.Rename) {
		if err := checkName(rules.Rename[key]); err != nil {
			return options.Blame("rename."+key, err)
		}
	}
	for _, name := range sortedKeys(rules.StaticHosts) {
		if err := checkName(name); err != nil {
			return options.Blame("static_hosts."+name, err)
		}
	}
	return nil
}

func checkName(name string) error {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	switch {
	case name == "" || name[0] == '-' || strings.ContainsFunc(name, isBreak) || jsonvar.LooksLikeTemplate(name):
		return errors.New("a host's name is one word, which does not start with a dash")
	case name == inventory.All || name == "ungrouped":
		return errors.New("Ansible reserves that name") //nolint:staticcheck // a name
	}
	return nil
}

// Renames returns what rename calls hosts. Every key means a host as it was called before any is renamed.
func (p *Program) Renames(d *draft.Draft) []naming.Proposal {
	var proposals []naming.Proposal
	eachKeyed(d, "rename", p.rules.Rename, func(h *draft.Host, name string) {
		proposals = append(proposals, naming.Proposal{Host: h, Name: name, Key: "rename"})
	})
	return proposals
}

// AddStaticHosts adds the hosts of static_hosts. It comes after every rule but members.
func (p *Program) AddStaticHosts(d *draft.Draft) {
	if len(p.rules.StaticHosts) == 0 {
		return
	}
	managed := map[string]*draft.Host{}
	for _, h := range d.Included() {
		managed[h.Name] = h
	}
	source := &draft.Source{Stack: stack.Stack{Location: "the config", State: &tfstate.State{}}}
	for _, name := range sortedKeys(p.rules.StaticHosts) {
		key := "static_hosts." + name
		if other := managed[name]; other != nil {
			d.RefuseRule(key, hint.Errorf("%s has that name too", other.Origin.Place()).
				Hint(`rename one of them, or set its variables with "host_vars"`))
			continue
		}
		if g := d.Group(name); g != nil && g.Derived {
			g.Dropped = true
		}
		origin := &draft.Origin{Source: source, Kind: mapping.FromConfig, Entry: name}
		h := &draft.Host{Name: name, BareName: name, Naming: draft.NamePinned, Origin: origin, Facts: &catalog.Facts{}, KeepsAddress: true}
		d.Note(h, mapping.AboutName, "", "static_hosts")
		for _, f := range p.rules.StaticHosts[name] {
			d.Write(h, f.Key, f.Value, "static_hosts")
		}
		d.Candidates = append(d.Candidates, h)
	}
}

// setHostVars applies host_vars. They override what the state says of a host.
func (p *Program) setHostVars(d *draft.Draft) {
	eachKeyed(d, "host_vars", p.rules.HostVars, func(h *draft.Host, vars inventory.Map) {
		for _, f := range vars {
			d.Write(h, f.Key, f.Value, "host_vars")
			h.KeepsAddress = h.KeepsAddress || f.Key == "ansible_host"
		}
	})
}

// eachKeyed calls apply for each candidate that a key names. A key that is not a host's name may be a machine's own.
func eachKeyed[V any](d *draft.Draft, setting string, byKey map[string]V, apply func(*draft.Host, V)) {
	if len(byKey) == 0 {
		return
	}
	keyOf := map[*draft.Host]string{}
	isUsed := map[string]bool{}
	for _, h := range d.Candidates {
		beforeCount := strings.TrimSuffix(h.Origin.Subject(), "[0]") // Terraform moves a resource there when it gets a count
		for _, key := range append(h.Subjects(), beforeCount, h.Name, naming.ApartFromGroup(d, h), h.BareName) {
			if _, isKey := byKey[key]; isKey {
				keyOf[h] = key
				isUsed[key] = true
				break
			}
		}
	}
	isHostName := maps.Clone(isUsed)
	for _, h := range d.Candidates {
		key, isNamed := keyOf[h]
		if !isNamed && h.IsMachine() && !isHostName[h.Facts.Name] {
			key = h.Facts.Name
		}
		if value, isKey := byKey[key]; isKey && key != "" {
			isUsed[key] = true
			apply(h, value)
		}
	}
	for _, key := range sortedKeys(byKey) {
		if !isUsed[key] {
			d.Unmatched(setting+"."+key, key)
		}
	}
}
