package expr

import "github.com/tf-inventory/tf-inventory/inventory"

// A digest is what is known of a large list or map, so that using it on every host does not read it through each time.
type digest struct {
	err    error          // why it cannot be computed with
	places map[string]int // of a map's keys, or of a list's strings
}

// An identity tells one list or map in memory from every other.
type identity struct {
	first any // a pointer
	size  int
}

// worthDigesting is the weight from which reading a value through costs more than finding its digest.
const worthDigesting = 2 << 10

func identify(v any) (identity, bool) {
	switch v := v.(type) {
	case []any:
		if len(v) > 0 {
			return identity{&v[0], len(v)}, true
		}
	case inventory.Map:
		if len(v) > 0 {
			return identity{&v[0], len(v)}, true
		}
	}
	return identity{}, false
}

// Share says that a value will be seen by many evaluations, and will not change.
func (r *Evaluator) Share(v any) {
	id, isCollection := identify(v)
	if !isCollection || r.shared[id] != nil || weight(v, worthDigesting) < worthDigesting {
		return
	}
	d := &digest{places: map[string]int{}}
	switch v := v.(type) {
	case []any:
		for i, member := range v {
			r.Share(member)
			text, isText := member.(string)
			if isText {
				d.places[text] = i
			}
		}
	case inventory.Map:
		for i := len(v) - 1; i >= 0; i-- { // the first of two equal keys counts
			r.Share(v[i].Value)
			d.places[v[i].Key] = i
		}
	}
	d.err = r.whole(v)
	if r.shared == nil {
		r.shared = map[identity]*digest{}
	}
	r.shared[id] = d
}

// digestOf returns nil unless v is shared.
func (r *Evaluator) digestOf(v any) *digest {
	if r.shared == nil {
		return nil
	}
	id, isCollection := identify(v)
	if !isCollection {
		return nil
	}
	return r.shared[id]
}

// whole returns an error if v is or holds what cannot be computed with.
func (r *Evaluator) whole(v any) error {
	d := r.digestOf(v)
	if d != nil {
		return d.err
	}
	switch v := v.(type) {
	case undefined:
		return v
	case inventory.Template:
		return unsupported("reading a template")
	case []any:
		return r.allWhole(v)
	case inventory.Map:
		for _, f := range v {
			if err := r.whole(f.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Evaluator) allWhole(values []any) error {
	for _, v := range values {
		if err := r.whole(v); err != nil {
			return err
		}
	}
	return nil
}

func (r *Evaluator) lookUp(container, key any) (any, bool) {
	m, isMap := container.(inventory.Map)
	text, isText := key.(string)
	d := r.digestOf(container)
	if d == nil || !isMap || !isText {
		return lookUp(container, key)
	}
	i, found := d.places[text]
	if !found {
		return nil, false
	}
	return m[i].Value, true
}

func (r *Evaluator) contains(container, member any) (bool, error) {
	text, isText := member.(string)
	d := r.digestOf(container)
	if d == nil || !isText {
		return contains(container, member)
	}
	_, found := d.places[text]
	return found, nil
}
