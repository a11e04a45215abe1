package fingerprint

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/scan"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/record"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Inputs returns every input of every host.
func (g *Graph) Inputs() []*scan.Input {
	uses := map[*scan.Uses]bool{g.project.Common: true}
	for _, p := range g.plays {
		uses[p.Uses] = true
	}
	for _, h := range g.hosts {
		for _, v := range h.vars {
			uses[v] = true
		}
	}
	inputs := map[*scan.Input]bool{}
	for u := range uses {
		for _, in := range u.Inputs {
			inputs[in] = true
		}
	}
	return slices.Collect(maps.Keys(inputs))
}

// Products returns the inputs that the plays write before they read them. The record needs them as they are after the run.
func (g *Graph) Products() []*scan.Input {
	var products []*scan.Input
	var written []string
	for _, p := range g.plays {
		written = append(written, p.Creates...)
	}
	for _, h := range g.hosts {
		for _, v := range h.class.vars {
			written = append(written, v.Creates...)
		}
	}
	written = lists.Distinct(append(written, g.project.Common.Creates...))
	isRead := map[*scan.Input]bool{}
	for _, p := range g.plays {
		written = append(written, p.Writes...)
		for _, in := range p.Inputs {
			if !isRead[in] && in.IsWrittenBy(written) {
				products = append(products, in)
			}
			isRead[in] = true
		}
	}
	for _, in := range g.Inputs() { // those of variables
		if !isRead[in] && in.IsWrittenBy(written) {
			products = append(products, in)
		}
	}
	return products
}

// Entries returns the digest of each host's name, groups and variables. ours is the inventory whose variables the record shows.
func (g *Graph) Entries(ours *inventory.Inventory, salt string) map[string]string {
	withoutCheckout := scan.WithoutCheckout()
	var text []byte
	spell := func(vars inventory.Map) string {
		if slices.ContainsFunc(vars, isKeyPath) {
			vars = slices.DeleteFunc(slices.Clone(vars), isKeyPath)
		}
		text = jsonvar.AppendMap(text[:0], vars)
		return withoutCheckout.Replace(string(text))
	}
	groupVars := map[string]string{}
	for _, group := range ours.Groups {
		if len(group.Vars) > 0 {
			groupVars[group.Name] = record.Digest(spell(group.Vars))
		}
	}
	hostVars := make(map[string]inventory.Map, len(ours.Hosts))
	for _, h := range ours.Hosts {
		hostVars[h.Name] = h.Vars
	}
	entries := make(map[string]string, len(g.hosts))
	for _, h := range g.hosts {
		parts := []string{salt, h.name, spell(hostVars[h.name])}
		for _, group := range h.groups {
			parts = append(parts, group.Name, groupVars[group.Name])
		}
		entries[h.name] = record.Digest(parts...)
	}
	return entries
}

// isKeyPath holds for what may differ between two checkouts, and changes nothing on a host.
func isKeyPath(f inventory.Field) bool {
	return f.Key == "ansible_private_key_file" || f.Key == "ansible_ssh_private_key_file"
}

// The names of the inputs that are not files or values.
const (
	ownPlays    = "its plays"
	readsPrefix = "reads "
	playsPrefix = "the plays of "
)

// Fingerprints returns that of each host, from the digests of the hosts' entries and of the inputs, both by name.
func (g *Graph) Fingerprints(entries, digests map[string]string) map[string]record.Fingerprint {
	f := fingerprinter{
		Graph: g, entries: entries, digests: digests,
		ofUses: map[*scan.Uses]*record.Set{}, ofHosts: map[*hostSet]*record.Set{}, ofProviders: map[*hostSet]*record.Set{},
		ofClass: map[*class][]*record.Set{}, ofPlays: map[playsKey]*record.Set{},
	}
	fingerprints := make(map[string]record.Fingerprint, len(g.hosts))
	for _, h := range g.hosts {
		inputs := slices.Concat([]*record.Set{f.playsSet(h)}, f.classSets(h.class), f.varsSets(h))
		fingerprints[h.name] = record.Fingerprint{Entry: entries[h.name], Inputs: inputs}
	}
	return fingerprints
}

// A fingerprinter makes each set once.
type fingerprinter struct {
	*Graph
	entries, digests map[string]string

	ofUses               map[*scan.Uses]*record.Set
	ofHosts, ofProviders map[*hostSet]*record.Set
	ofClass              map[*class][]*record.Set
	ofPlays              map[playsKey]*record.Set
}

type playsKey struct {
	class *class
	first *host // nil unless the host is the first of a play
}

func (f *fingerprinter) usesSet(u *scan.Uses) *record.Set {
	if f.ofUses[u] == nil {
		digests := make(map[string]string, len(u.Inputs))
		for _, in := range u.Inputs {
			digests[in.Name] = f.digests[in.Name]
		}
		f.ofUses[u] = record.NewSet(digests)
	}
	return f.ofUses[u]
}

func (f *fingerprinter) varsSets(h *host) []*record.Set {
	var sets []*record.Set
	for _, v := range h.vars {
		if len(v.Inputs) > 0 {
			sets = append(sets, f.usesSet(v))
		}
	}
	return sets
}

// playsSet says which plays match a host, in order, and of which it is the first.
func (f *fingerprinter) playsSet(h *host) *record.Set {
	key := playsKey{class: h.class}
	if slices.ContainsFunc(h.plays, func(p *play) bool { return p.first == h }) {
		key.first = h
	}
	if f.ofPlays[key] == nil {
		var parts []string
		for _, p := range h.class.plays {
			parts = append(parts, p.Place)
			if p.first == h {
				parts = append(parts, "first")
			}
		}
		f.ofPlays[key] = record.NewSet(map[string]string{ownPlays: record.Digest(parts...)})
	}
	return f.ofPlays[key]
}

// hostsSet has the entries and the variables of hosts that are read, in their order.
func (f *fingerprinter) hostsSet(s *hostSet) *record.Set {
	if f.ofHosts[s] == nil {
		var parts []string
		for _, h := range s.members {
			parts = append(parts, h.name, f.entries[h.name])
			parts = append(parts, lists.Map(f.varsSets(h), (*record.Set).Key)...)
		}
		f.ofHosts[s] = record.NewSet(map[string]string{readsPrefix + s.label: record.Digest(parts...)})
	}
	return f.ofHosts[s]
}

func (f *fingerprinter) providersSet(s *hostSet) *record.Set {
	if f.ofProviders[s] == nil {
		parts := lists.Map(s.members, func(h *host) string { return f.playsSet(h).Key() })
		f.ofProviders[s] = record.NewSet(map[string]string{playsPrefix + s.label: record.Digest(parts...)})
	}
	return f.ofProviders[s]
}

func (f *fingerprinter) classSets(c *class) []*record.Set {
	if f.ofClass[c] != nil {
		return f.ofClass[c]
	}
	sets := []*record.Set{f.usesSet(f.project.Common)}
	isListed := map[*record.Set]bool{}
	add := func(set *record.Set) {
		if !isListed[set] {
			isListed[set] = true
			sets = append(sets, set)
		}
	}
	for _, each := range f.closureOf(c) {
		for _, p := range each.plays {
			add(f.usesSet(p.Uses))
		}
		for _, r := range f.linksOf(each).reads {
			add(f.hostsSet(r.hosts))
		}
		for _, n := range f.linksOf(each).needs {
			if n.isProvider {
				add(f.hostsSet(n.hosts))
				add(f.providersSet(n.hosts))
			}
		}
	}
	f.ofClass[c] = sets
	return sets
}

// Cause says why a host is selected, given the names of its inputs that changed. It prefers a file to what follows from it.
func (g *Graph) Cause(host string, changed []string) string {
	rank := func(name string) int {
		switch {
		case strings.HasPrefix(name, playsPrefix):
			return 3
		case name == ownPlays:
			return 2
		case strings.HasPrefix(name, readsPrefix):
			return 1
		}
		return 0
	}
	name := slices.MinFunc(changed, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	if name == ownPlays {
		return "its plays, or their first host, changed"
	}
	label, isRead := strings.CutPrefix(name, readsPrefix)
	if !isRead {
		return name + " changed"
	}
	for _, c := range g.closureOf(g.byName[host].class) {
		for _, r := range g.linksOf(c).reads {
			// A group's name is reason enough, unless it has every host.
			if r.hosts.label == label && r.where != "" && len(r.hosts.members) >= len(g.matcher.Members(inventory.All)) {
				return name + " at " + r.where
			}
		}
	}
	return name
}

// Volatile says why a host must be selected in every run, or returns "".
func (g *Graph) Volatile(host string) string {
	for _, c := range g.closureOf(g.byName[host].class) {
		if reason := g.linksOf(c).volatile; reason != "" {
			return reason
		}
	}
	return ""
}
