package mapper

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// checkPlainAddresses refuses bare addresses in a state without machines, beside another state's machines. They may as well be DNS servers.
func (a *auditor) checkPlainAddresses() {
	if !slices.ContainsFunc(a.draft.Candidates, (*draft.Host).IsMachine) {
		return
	}
	isDoubtful := map[*draft.Source]bool{}
	for _, set := range a.sets {
		isDoubtful[set.Source] = set.ManagesNothing && !set.OutputsAlone
	}
	var names, subjects []string
	for _, h := range a.draft.Hosts() {
		o := h.Origin
		if o.IsEntry() && isDoubtful[o.Source] && !h.HasExplicitRecord && !h.Record.Exists() && o.Output != "" {
			names, subjects = append(names, o.Output), append(subjects, o.Place())
		}
	}
	if names == nil {
		return
	}
	without := []string{"hosts_from: [resources]"}
	if others := lists.Without(lists.Distinct(a.outputsInUse()), names); len(others) > 0 {
		without = []string{"outputs: " + yamlfile.Flow(jsonvar.List(others...)), "hosts_from: [outputs, resources]"}
	}
	a.draft.Refuse("plain addresses", hint.Errorf("nothing shows whether the addresses of %s are hosts", words.List(lists.Distinct(subjects), 3)).
		Offer(hint.Set("if they are", a.namingOutputs(nil, true)...), hint.Set("if they are not", without...)))
}
