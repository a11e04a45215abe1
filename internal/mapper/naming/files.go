package naming

import (
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
)

// checkHostVars refuses a host that has gained or lost a suffix, if host_vars has only its other name.
func checkHostVars(d *draft.Draft) {
	files := d.AnsibleSettings.Hosts
	if len(files) == 0 {
		return
	}
	isTaken := lists.Set(lists.Map(d.Candidates, func(h *draft.Host) string { return h.Name }))
	for _, h := range d.Hosts() {
		if _, hasOwn := files[h.Name]; hasOwn || isPinned(h) {
			continue
		}
		for _, other := range otherNames(h) {
			if _, hasFile := files[other.name]; hasFile && !isTaken[other.name] {
				d.Refuse("host_vars", other.refusal(h))
			}
		}
	}
}

// An otherName is one that a host has beside other machines, or had without them.
type otherName struct {
	name       string
	expression string // that always gives it, if one is known
}

func otherNames(h *draft.Host) []otherName {
	if h.Name != h.BareName {
		return []otherName{{name: h.BareName}}
	}
	var names []otherName
	for _, w := range h.Origin.Source.Environment {
		names = append(names, otherName{h.Name + "-" + draft.SafeSuffix(w.Value), "inventory_hostname ~ '-' ~ tf." + w.Name})
	}
	for _, s := range suffixes {
		if value := draft.SafeSuffix(s.of(h)); value != "" && !s.isLastResort {
			names = append(names, otherName{h.Name + "-" + value, s.expression})
		}
	}
	return names
}

func (o otherName) refusal(h *draft.Host) error {
	err := hint.Errorf("%s is called %s, but host_vars has only %s, so it would lack those variables", h.Origin.Subject(), h.Name, o.name)
	if o.expression == "" {
		return err.Hint(`rename that file, and set "hostnames" to keep the name from depending on other machines`)
	}
	return err.Offer(hint.Set("to keep that suffix on every host", `hostnames: ["`+o.expression+`"]`))
}
