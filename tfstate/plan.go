package tfstate

import "slices"

// restoreOutputs gives a plan's prior state the outputs that it really had.
// Terraform writes the planned values there, and the old ones only among the changes.
func (d *decoder) restoreOutputs() {
	for name, change := range d.top.Get("output_changes").All() {
		wasMarked := slices.ContainsFunc(d.state.Outputs, func(out Output) bool { return out.Name == name && out.Sensitive })
		d.state.Outputs = slices.DeleteFunc(d.state.Outputs, func(out Output) bool { return out.Name == name })
		before := change.Get("before")
		if before.Kind() == Null {
			continue
		}
		isSensitive := wasMarked || len(markedPaths(change.Get("before_sensitive"), nil)) > 0
		d.state.Outputs = append(d.state.Outputs, Output{Name: name, Value: before, Sensitive: isSensitive})
	}
}
