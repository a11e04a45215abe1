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
	ignored := anyOf(globs)
	var kept []Resource
	for _, changed := range r.Resources {
		hadAttributes := len(changed.Attributes) > 0
		changed.Attributes = slices.DeleteFunc(changed.Attributes, func(name string) bool { return ignored.MatchString(changed.Address + "." + name) })
		if ignored.MatchString(changed.Address) || hadAttributes && len(changed.Attributes) == 0 {
			r.Ignored++
		} else {
			kept = append(kept, changed)
		}
	}
	r.Resources = append(r.Resources[:0], kept...)
	r.Drift = len(r.Resources)+len(r.Tasks) > 0
}

func anyOf(globs []string) *regexp.Regexp {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	var choices []string
	for _, glob := range globs {
		choices = append(choices, wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(glob, "?"))))
	}
	return regexp.MustCompile("(?s)^(?:" + strings.Join(choices, "|") + ")$")
}
