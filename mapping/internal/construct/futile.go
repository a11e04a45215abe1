package construct

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/expr"
)

// A tally finds the rules that no host can satisfy, as when they were written for another tool's variables.
type tally struct {
	records []string
	rules   []*rule          // in the order in which they first ran
	missing map[*rule]string // the name that every host so far has lacked, or ""
}

// count records how a rule ended on one host.
func (t *tally) count(r *rule, err error) {
	earlier, hasRun := t.missing[r]
	if hasRun && earlier == "" {
		return
	}
	if !hasRun {
		t.rules = append(t.rules, r)
	}
	name := expr.Undefined(err)
	isTelling := func(path []string) bool {
		isInRecord := slices.Contains(t.records, path[0]) && strings.Contains(strings.Join(path, "."), name)
		return path[0] == name || isInRecord
	}
	if !slices.ContainsFunc(r.expr.Paths, isTelling) {
		name = "" // a missing key, such as a tag, is an ordinary way for a rule not to apply
	}
	t.missing[r] = name
}

func (p *pass) warnOfFutileRules() {
	for _, r := range p.tally.rules {
		name := p.tally.missing[r]
		if name != "" {
			p.draft.Warn("%s was skipped for every host, as none has a variable or attribute called %s; "+
				"tf-inventory --attributes all --host HOST shows what there is", r.key, name)
		}
	}
}
