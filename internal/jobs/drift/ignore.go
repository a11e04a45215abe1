package drift

import (
	"regexp"
	"slices"
	"strings"
)

// Ignore leaves out the changes whose ADDRESS or ADDRESS.ATTRIBUTE matches one of
// the globs, and counts them. Only * and ? are special, as addresses have brackets.
func (r *Report) Ignore(globs []string) {
	if len(globs) == 0 {
		return
	}
	isIgnored := attributeMatcher(globs)
	ignoredResource := anyOf(slices.DeleteFunc(slices.Clone(globs), mayMeanAttribute))
	var kept []Resource
	for _, changed := range r.Resources {
		// A resource that comes or goes is more than its attributes.
		hadAttributes := len(changed.Attributes) > 0 && changed.Action == "update"
		changed.Attributes = slices.DeleteFunc(changed.Attributes, func(name string) bool {
			return changed.Action == "update" && isIgnored(changed.Address, name)
		})
		if ignoredResource.MatchString(changed.Address) || (hadAttributes && len(changed.Attributes) == 0) {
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

// attributeMatcher matches a glob's last part with the attribute alone, so that *.tags* does not take tags_store.input.
func attributeMatcher(globs []string) func(address, attribute string) bool {
	var addresses, attributes []*regexp.Regexp
	for _, glob := range globs {
		dot := strings.LastIndexByte(glob, '.')
		address := "*"
		if dot >= 0 {
			address = glob[:dot]
		}
		addresses = append(addresses, anyOf([]string{address}))
		attributes = append(attributes, anyOf([]string{glob[dot+1:]}))
	}
	return func(address, attribute string) bool {
		for i := range globs {
			if addresses[i].MatchString(address) && attributes[i].MatchString(attribute) {
				return true
			}
		}
		return false
	}
}

func anyOf(globs []string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	var choices []string
	for _, glob := range globs {
		choices = append(choices, wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(glob, "?"))))
	}
	return regexp.MustCompile("(?s)^(?:" + strings.Join(choices, "|") + ")$")
}
