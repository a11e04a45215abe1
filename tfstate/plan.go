package tfstate

import (
	"bytes"
	"slices"
)

// A Plan is the JSON of a saved plan, with the attributes that Keep asks for.
type Plan struct {
	// Prior is prior_state, which Terraform has already refreshed, moved, imported into and given the new outputs.
	Prior   *State
	Planned *State // planned_values, which lacks what is unknown

	Changes, Drift []*Change
	OutputChanges  Value
	SavedOutputs   []Output // as they are before the apply
	Errored        bool
}

// A Change is an entry of resource_changes or resource_drift, for an object that is not deposed.
type Change struct {
	Actions         []string
	PreviousAddress string
	Importing       bool

	// Both have the address. Before has all its attributes if the object is destroyed or forgotten.
	Before, After Resource
	HasBefore     bool
	Unknown       []Attribute // mirrors the attributes of After, with true where a value is not known yet
}

func (d *decoder) planSection(name string) func(*scanner) {
	switch {
	case !d.keep.Plans:
		return (*scanner).skip
	case name == "resource_changes":
		return func(s *scanner) { d.plan.Changes = d.changes(s) }
	case name == "resource_drift":
		return func(s *scanner) { d.plan.Drift = d.changes(s) }
	}
	return func(s *scanner) {
		prior := d.state
		d.state = State{}
		d.showValues(s)
		planned := d.state
		planned.setAsideDeposed()
		d.plan.Planned, d.state = &planned, prior
	}
}

func (d *decoder) changes(s *scanner) []*Change {
	var changes []*Change
	s.elements("a list of changes", func() {
		if c := d.change(s); c != nil {
			changes = append(changes, c)
		}
	})
	return changes
}

// change returns nil for an entry that has no bearing on a state.
func (d *decoder) change(s *scanner) *Change {
	c := &Change{}
	var header Resource
	var early Value // values that came before their type
	isRelevant, hasValues := true, false
	for key := range s.members("a change") {
		switch string(key) {
		case "module_address":
			header.Module = d.take(s).Text()
		case "previous_address":
			c.PreviousAddress = d.take(s).Text()
		case "index":
			header.Key = d.take(s)
		case "deposed":
			isRelevant = !isSet(s.raw()) && isRelevant
		case "mode":
			mode := s.raw()
			header.Data = string(mode) == `"data"`
			isRelevant = isRelevant && string(mode) != `"ephemeral"`
		case "change":
			if hasValues = s.peek() != 'n'; header.Type == "" {
				early = new(store).take(s)
			} else {
				d.changedValues(s, c, header)
			}
		default:
			d.headerField(s, key, &header)
		}
	}
	if early.Exists() {
		d.again(early, func(s *scanner) { d.changedValues(s, c, header) })
	}
	if !isRelevant || !hasValues {
		return nil
	}
	for _, r := range []*Resource{&c.Before, &c.After} {
		r.Module, r.Type, r.Name, r.Key, r.Data = header.Module, header.Type, header.Name, header.Key, header.Data
	}
	return c
}

var noOp = []string{"no-op"}

func (d *decoder) changedValues(s *scanner, c *Change, header Resource) {
	f := d.filter(header)
	beforeFilter := f
	var before, after span
	d.hold(s)
	for key := range s.members("a change") {
		switch string(key) {
		case "actions":
			c.Actions = actions(s.raw())
		case "before":
			if c.Actions == nil || slices.Contains(c.Actions, "delete") || slices.Contains(c.Actions, "forget") {
				beforeFilter = d.wholeFilter()
			}
			c.HasBefore = s.peek() != 'n'
			c.Before.Attributes, before = d.spannedAttributes(s, beforeFilter)
		case "after":
			c.After.Attributes, after = d.spannedAttributes(s, f)
		case "after_unknown":
			if raw := s.raw(); bytes.HasPrefix(raw, []byte("{")) && bytes.Contains(raw, []byte("true")) {
				// With a filter of its own, as these keys come in another order.
				c.Unknown = d.attributes(&scanner{buf: raw, mark: -1, held: -1}, d.forUnknowns(f))
			}
		case "before_sensitive":
			c.Before.Sensitive = marks(s)
		case "after_sensitive":
			c.After.Sensitive = marks(s)
		case "importing":
			c.Importing = isSet(s.raw())
		default:
			s.skip()
		}
	}
	d.addMarked(s, &c.Before, beforeFilter, before)
	d.addMarked(s, &c.After, f, after)
	s.held = -1
}

func (d *decoder) forUnknowns(f *filter) *filter {
	if f.unknowns == nil {
		f.unknowns = &filter{resourceType: f.resourceType, keep: f.keep, answers: map[string]answer{}}
	}
	return f.unknowns
}

func actions(raw []byte) []string {
	if string(raw) == `["no-op"]` { // as nearly all are
		return noOp
	}
	list := []string{}
	for _, action := range (Value{string(raw)}).All() {
		list = append(list, action.Text())
	}
	return list
}

// finishPlan gives the State the outputs that it really had.
// Terraform writes the planned values into prior_state, and the old ones only among the changes.
func (d *decoder) finishPlan() {
	prior := d.state
	d.state.Outputs = slices.Clone(prior.Outputs)
	changes := d.top.Get("output_changes")
	for name, change := range changes.All() {
		wasMarked := slices.ContainsFunc(d.state.Outputs, func(out Output) bool { return out.Name == name && out.Sensitive })
		d.state.Outputs = slices.DeleteFunc(d.state.Outputs, func(out Output) bool { return out.Name == name })
		before := change.Get("before")
		if before.Kind() == Null {
			continue
		}
		isSensitive := wasMarked || len(markedPaths(change.Get("before_sensitive"), nil)) > 0
		d.state.Outputs = append(d.state.Outputs, Output{Name: name, Value: before, Sensitive: isSensitive})
	}
	d.state.sortOutputs()
	if !d.keep.Plans {
		return
	}
	p := d.plan
	p.Prior, p.SavedOutputs, p.OutputChanges, p.Errored = &prior, d.state.Outputs, changes, d.top.Get("errored").raw == "true"
	if p.Planned == nil {
		p.Planned = &State{}
	}
	d.state.Plans = []*Plan{&p}
}
