package drift

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
)

// Ignore leaves out the changes whose ADDRESS or ADDRESS.ATTRIBUTE matches one of
// the globs, and counts them. Only * and ? are special, as addresses have brackets.
func (r *Report) Ignore(globs []string) {
	if len(globs) == 0 {
		return
	}
	ofResources := slices.DeleteFunc(slices.Clone(globs), mayMeanAttribute)
	var kept []Resource
	for _, changed := range r.Resources {
		// A resource that comes or goes is more than its attributes.
		hadAttributes := len(changed.Attributes) > 0 && changed.Action == "update"
		changed.Attributes = slices.DeleteFunc(changed.Attributes, func(name string) bool {
			return changed.Action == "update" && slices.ContainsFunc(globs, func(glob string) bool { return fitsAttribute(glob, changed.Address, name) })
		})
		isIgnored := slices.ContainsFunc(ofResources, func(glob string) bool { return fits(glob, changed.Address) })
		if isIgnored || (hadAttributes && len(changed.Attributes) == 0) {
			r.Ignored++
		} else {
			kept = append(kept, changed)
		}
	}
	r.Resources = append(r.Resources[:0], kept...)
	r.Drift = len(r.Resources)+len(r.Tasks) > 0
}

// mayMeanAttribute reports whether the part after a glob's last dot could be an attribute's name, as in *.tags*.
// Without a wildcard before that dot, as in aws_instance.web*, it is a resource's.
func mayMeanAttribute(glob string) bool {
	dot := strings.LastIndexByte(glob, '.')
	if dot < 0 {
		return strings.HasPrefix(glob, "*") && strings.Trim(glob, "*") != ""
	}
	last := glob[dot+1:]
	return strings.Contains(glob[:dot], "*") && strings.Trim(last, "*") != "" && !strings.Contains(last, "[")
}

// fitsAttribute matches a glob's last part with the attribute alone, so that *.tags* does not take tags_store.input.
func fitsAttribute(glob, address, attribute string) bool {
	dot := strings.LastIndexByte(glob, '.')
	return (dot < 0 || fits(glob[:dot], address)) && fits(glob[dot+1:], attribute)
}

// fits takes a backslash as it is, since the keys in an address are quoted.
func fits(glob, text string) bool {
	return fnmatch.MatchText(strings.ReplaceAll(glob, `\`, `\\`), text)
}
