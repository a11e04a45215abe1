package run

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/fingerprint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// A selection is the hosts to play on. Each map has a reason for each of its hosts.
type selection struct {
	kinds    map[string]string // see findKinds
	due      map[string]string // the hosts that a full run could change
	chosen   map[string]string // those to play on, before the user's limit
	selected map[string]string

	usersLimit []string        // its terms; nil if there is none
	isInLimit  map[string]bool // likewise
}

const everyHost = "nothing to compare with"

func (r *run) selectHosts() error {
	matcher := playbook.NewMatcher(r.inventories.Whole)
	if err := r.readLimit(matcher); err != nil {
		return err
	}
	if r.Save != "" || r.record != nil {
		r.takeFingerprints()
	}
	r.kinds = r.findKinds()
	r.choose()
	if err := r.chooseAlso(matcher); err != nil {
		return err
	}
	r.selected = maps.Clone(r.chosen)
	maps.DeleteFunc(r.selected, func(host, _ string) bool { return !r.isAllowed(host) })
	if r.hasBaseline() && !r.isUsersChoice() && r.startsAnsible() {
		playing := r.playing()
		r.graph.AddNeeded(playing, r.isAllowed)
		if r.selected[fingerprint.Localhost] == "" && r.isImplicit(fingerprint.Localhost) {
			delete(playing, fingerprint.Localhost)
		}
		r.selected = playing
	}
	return nil
}

func (r *run) choose() {
	r.chosen = map[string]string{}
	switch {
	case len(r.RemovedBy) > 0:
		maps.Copy(r.chosen, r.doomed)
	case !r.hasBaseline():
		for _, h := range r.inventories.Whole.Hosts {
			r.chosen[h.Name] = everyHost
		}
	case len(r.Only) > 0:
		r.due = r.findDue()
		for _, host := range r.graph.Hosts() {
			r.chosen[host] = r.kinds[host]
		}
	default:
		r.due = r.findDue()
		for _, host := range r.graph.Hosts() {
			r.chosen[host] = cmp.Or(r.due[host], r.graph.Volatile(host))
		}
	}
	if r.graph.HasImplicitLocalhost() && len(r.chosen) == 0 && !r.hasBaseline() { // its plays may create the first hosts
		r.chosen[fingerprint.Localhost] = everyHost
	}
	maps.DeleteFunc(r.chosen, func(_, reason string) bool {
		return reason == "" || (len(r.Only) > 0 && r.hasBaseline() && !slices.Contains(r.Only, reason))
	})
	if r.isFirstRun && len(r.Only) > 0 && !slices.Contains(r.Only, diff.Added) {
		clear(r.chosen)
	}
}

func (r *run) chooseAlso(matcher *playbook.Matcher) error {
	differs := (r.record == nil && !r.report.Empty()) || len(r.report.FirstHosts) > 0 || len(r.kinds)+len(r.chosen) > 0
	for _, pattern := range r.Also {
		terms := playbook.Terms(pattern)
		if len(terms) == 0 || (!matcher.Any(terms...) && len(r.built.Inventory.Hosts) > 0) {
			return fmt.Errorf("--also: %q matches no host", pattern)
		}
		for _, host := range matcher.Hosts(terms) {
			if differs && r.chosen[host] == "" {
				r.chosen[host] = "named by --also"
			}
		}
	}
	return nil
}

// readLimit reads the user's own limit. As in Ansible, the last one counts, and each line of a file is one pattern.
func (r *run) readLimit(matcher *playbook.Matcher) error {
	limits := r.options.Values("limit")
	if len(limits) == 0 {
		return nil
	}
	limit := limits[len(limits)-1]
	r.usersLimit = playbook.Terms(limit)
	var terms []string
	for _, term := range r.usersLimit {
		path, isFile := strings.CutPrefix(term, "@")
		if !isFile {
			terms = append(terms, term)
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("--limit: %w", err)
		}
		lines := lists.Map(strings.Split(string(text), "\n"), strings.TrimSpace)
		terms = append(terms, lists.Without(lines, []string{""})...)
	}
	// Ansible would take an empty limit for every host.
	if len(terms) == 0 || (!matcher.Any(terms...) && len(r.inventories.Dynamic) == 0) {
		return fmt.Errorf("--limit: %q matches no host", limit)
	}
	r.isInLimit = lists.Set(matcher.Hosts(terms))
	return nil
}

func (r *run) isAllowed(host string) bool { return r.isInLimit == nil || r.isInLimit[host] }

// playsOnDynamicHosts reports whether the hosts of dynamic inventories are in the run. Nothing says whether they changed.
func (r *run) playsOnDynamicHosts() bool { return len(r.inventories.Dynamic) > 0 && !r.isUsersChoice() }

func (r *run) startsAnsible() bool {
	isOnlyLocalhost := !r.hasBaseline() && r.isInLimit[fingerprint.Localhost]
	return len(r.selected) > 0 || r.playsOnDynamicHosts() || isOnlyLocalhost
}

// playing returns the selected hosts with the implicit localhost, whose plays run whenever Ansible does.
func (r *run) playing() map[string]string {
	playing := maps.Clone(r.selected)
	if r.graph.HasImplicitLocalhost() && r.isAllowed(fingerprint.Localhost) && r.startsAnsible() {
		playing[fingerprint.Localhost] = cmp.Or(playing[fingerprint.Localhost], "Ansible runs")
	}
	return playing
}

// summary says which hosts were selected, and why.
func (r *run) summary() string {
	hosts := lists.Filter(r.graph.Hosts(), func(host string) bool { return r.selected[host] != "" })
	count := len(slices.DeleteFunc(slices.Clone(hosts), r.isImplicit))
	text := fmt.Sprintf("selected %d of %s", count, words.Count(len(r.inventories.Whole.Hosts), "host"))
	switch {
	case !r.startsAnsible():
		return "nothing to do: " + text
	case r.isFirstRun:
		text = fmt.Sprintf("%s does not exist, so this is a first run: %s: %s", r.since(), text, words.List(hosts, 10))
	case !r.hasBaseline():
		text += ": " + words.List(hosts, 10)
	default:
		text += r.byReason(r.selected)
	}
	if r.playsOnDynamicHosts() {
		text += "\n  and the hosts that only Ansible can list: those of " + words.List(r.inventories.Dynamic, 5)
	}
	return text
}

// byReason returns a line for each reason, with its hosts.
func (r *run) byReason(reasons map[string]string) string {
	hosts := map[string][]string{}
	for _, host := range r.graph.Hosts() {
		if reasons[host] != "" {
			hosts[reasons[host]] = append(hosts[reasons[host]], host)
		}
	}
	var text strings.Builder
	for _, reason := range slices.Sorted(maps.Keys(hosts)) {
		fmt.Fprintf(&text, "\n  %s: %s", words.Line(reason), words.List(hosts[reason], 10))
	}
	return text.String()
}
