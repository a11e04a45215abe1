package run

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/fingerprint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/record"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// fingerprints are those of the present hosts, with what they were made from.
type fingerprints struct {
	next    *record.Record // it has the salt and the seals
	hashes  map[string][]byte
	entries map[string]string
	present map[string]record.Fingerprint
}

// takeFingerprints is for a run that has a record to compare with, or one to write.
func (r *run) takeFingerprints() {
	r.next = record.New()
	if r.record != nil {
		r.next.Salt, r.next.Seals = r.record.Salt, r.record.Seals
	}
	r.hashes = r.project.Digests(r.graph.Inputs())
	r.entries = r.graph.Entries(r.built.Inventory, r.next.Salt)
	r.present = r.graph.Fingerprints(r.entries, r.next.Seal(r.hashes))
}

// refreshProducts takes the files that the plays have written as they are now, so that the next run does not see a change.
func (r *run) refreshProducts() {
	if products := r.graph.Products(); len(products) > 0 {
		maps.Copy(r.hashes, r.project.Digests(products))
		r.present = r.graph.Fingerprints(r.entries, r.next.Seal(r.hashes))
	}
}

// findKinds returns how each host differs in the inventory, as diff calls it. It has the hosts that are gone too.
func (r *run) findKinds() map[string]string {
	kinds := map[string]string{}
	for _, h := range r.report.Hosts {
		isLeaving := h.Change == diff.Removed || h.Change == diff.Replaced
		isShadowed := h.Change == diff.Removed && kinds[h.Name] != "" // another host has its name now
		if !isShadowed && (len(r.RemovedBy) == 0 || !isLeaving) && !plan.HasUnknown(h.Name) {
			kinds[h.Name] = h.Change
		}
	}
	maps.Copy(kinds, r.doomed)
	if r.record == nil || !r.hasBaseline() {
		return kinds
	}
	// The digests of the entries also cover static inventories, and leave out what differs between two checkouts.
	wasOurs := hostNames(r.before)
	for name, is := range r.present {
		was, wasKnown := r.record.Fingerprints[name]
		switch {
		case was.Entry == is.Entry || r.isImplicit(name):
			delete(kinds, name)
		case kinds[name] != "": // the inventories tell more
		case wasKnown:
			kinds[name] = diff.Changed
		case !wasOurs[name]:
			kinds[name] = diff.Added
		}
	}
	for name := range r.record.Fingerprints {
		if _, isPresent := r.present[name]; !isPresent && !wasOurs[name] && name != fingerprint.Localhost {
			kinds[name] = diff.Removed
		}
	}
	return kinds
}

func hostNames(inv *inventory.Inventory) map[string]bool {
	names := make(map[string]bool, len(inv.Hosts))
	for _, h := range inv.Hosts {
		names[h.Name] = true
	}
	return names
}

// isImplicit reports whether a host is the localhost that no inventory has.
func (r *run) isImplicit(host string) bool {
	return host == fingerprint.Localhost && r.graph.HasImplicitLocalhost()
}

// findDue returns the hosts that a full run could change, each with the reason.
func (r *run) findDue() map[string]string {
	if r.record != nil {
		return r.dueByRecord()
	}
	if r.Save == "" {
		return r.dueByInventory()
	}
	due := map[string]string{}
	for _, host := range r.graph.Hosts() {
		due[host] = cmp.Or(r.kinds[host], "no fingerprint in "+r.since())
	}
	return due
}

func (r *run) dueByRecord() map[string]string {
	due := map[string]string{}
	comparer := record.Comparer{}
	for host, is := range r.present {
		was := r.record.Fingerprints[host]
		switch {
		case was.Entry != is.Entry && r.kinds[host] != "":
			due[host] = r.kinds[host]
		case was.Entry != is.Entry && r.isImplicit(host):
			due[host] = "no fingerprint, or other variables, in " + r.since()
		case !was.IsFinished():
			due[host] = "not finished in an earlier run"
		default:
			if changed := comparer.Changed(was, is); changed != nil {
				due[host] = r.graph.Cause(host, changed)
			}
		}
	}
	return due
}

// dueByInventory is for a state, a plan or a plain listing. It applies the present project to both inventories.
func (r *run) dueByInventory() map[string]string {
	due := map[string]string{}
	if r.report.Empty() {
		return due
	}
	differing := map[string]string{} // in place of the digests of the entries
	oldNames := map[string]string{}
	for _, h := range r.report.Hosts {
		differing[h.Name] = h.Change
		oldNames[h.Name] = h.OldName
		if h.NeedsPlay(nil) {
			due[h.Name] = h.Change
		}
	}
	old := fingerprint.New(r.project, r.inventories.With(r.before), r.dynamic()).Fingerprints(nil, nil)
	comparer := record.Comparer{}
	for host, is := range r.graph.Fingerprints(differing, nil) {
		was := old[cmp.Or(oldNames[host], host)]
		if changed := comparer.Changed(was, is); due[host] == "" && changed != nil {
			due[host] = r.graph.Cause(host, changed)
		}
	}
	return due
}

// changes returns one list of the variable tf_changes. A renamed host counts as changed.
func (r *run) changes(kind string) []string {
	var hosts []string
	for host, found := range r.kinds {
		if found == kind || (found == diff.Renamed && kind == diff.Changed) {
			hosts = append(hosts, host)
		}
	}
	slices.SortFunc(hosts, lists.CompareNaturally)
	return hosts
}
