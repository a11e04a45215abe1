package mapper

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// warnOfUnused is silent where the names may be meant for hosts that were not asked for, or do not exist yet.
func warnOfUnused(d *draft.Draft) {
	if len(d.Hosts()) == 0 || d.IsNarrowed() {
		return
	}
	setting := func(u draft.Unused) string { return strings.TrimSuffix(u.Key, "."+u.Name) }
	for _, alike := range lists.Partition(d.Unused, setting) {
		names := lists.Map(alike, func(u draft.Unused) string { return u.Name })
		d.Warn("%s: nothing matches %s. Correct or remove it, unless an apply is about to create it", setting(alike[0]), words.List(names, 5))
	}
}
