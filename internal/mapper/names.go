package mapper

import (
	"regexp"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// GroupName returns the name of the group that a key of groups makes, unless group_names is verbatim.
func GroupName(key string) string { return clean.ConstructedGroup(key) }

var countIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })

// OwnNames returns, by Terraform address, the names of the machines of each count
// that has several with distinct names of their own. Such a name outlasts an index.
func OwnNames(profiles map[string]mapping.Profile) map[string]string {
	type count struct{ source, address string }
	machines := map[count][]mapping.Profile{}
	for _, p := range profiles {
		if c := (count{p.Source, countIndex().ReplaceAllString(p.Subject, "")}); p.IsMachine && p.Entry == "" && c.address != p.Subject {
			machines[c] = append(machines[c], p)
		}
	}
	names := map[string]string{}
	for _, siblings := range machines {
		distinct := map[string]bool{}
		for _, p := range siblings {
			distinct[p.Name] = true
		}
		if len(siblings) < 2 || len(distinct) < len(siblings) || distinct[""] {
			continue
		}
		for _, p := range siblings {
			if other, isKnown := names[p.Subject]; !isKnown || p.Name < other { // in several states
				names[p.Subject] = p.Name
			}
		}
	}
	return names
}
