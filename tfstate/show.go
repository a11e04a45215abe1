package tfstate

import (
	"bytes"
	"slices"
)

func (d *decoder) priorState(s *scanner) {
	for key := range s.members(`"prior_state"`) {
		if string(key) == "values" {
			d.showValues(s)
		} else {
			s.skip()
		}
	}
}

// showValues reads the body of "show -json".
func (d *decoder) showValues(s *scanner) {
	for key := range s.members(`"values"`) {
		switch string(key) {
		case "outputs":
			d.outputs(s)
		case "root_module":
			d.showModule(s)
		default:
			s.skip()
		}
	}
}

func (d *decoder) showModule(s *scanner) {
	var address string
	var from, to int // the module's own resources, which may precede its address
	for key := range s.members("a module") {
		switch string(key) {
		case "address":
			address = d.take(s).Text()
		case "resources":
			from = len(d.state.Resources)
			s.elements(`"resources"`, func() { d.showResource(s) })
			to = len(d.state.Resources)
		case "child_modules":
			s.elements(`"child_modules"`, func() { d.showModule(s) })
		default:
			s.skip()
		}
	}
	for i := from; i < to; i++ {
		d.state.Resources[i].Module = address
	}
}

func (d *decoder) showResource(s *scanner) {
	var r Resource
	var early Value // values that came before their type
	var attributes span
	d.hold(s)
	for key := range s.members("a resource") {
		switch string(key) {
		case "index":
			r.Key = d.take(s)
		case "deposed_key":
			r.deposed = isSet(s.raw())
		case "tainted":
			r.Tainted = string(s.raw()) == "true"
		case "values":
			if r.Type == "" {
				early = new(store).take(s)
			} else {
				r.Attributes, attributes = d.spannedAttributes(s, d.filter(r))
			}
		case "sensitive_values":
			r.Sensitive = marks(s)
		default:
			d.headerField(s, key, &r)
		}
	}
	switch {
	case r.Type == "" || r.Name == "":
		s.reject(nameless)
	case early.Exists():
		d.again(early, func(s *scanner) { r.Attributes = d.attributes(s, d.withMarked(d.filter(r), r.Sensitive)) })
	case r.Sensitive != nil:
		d.addMarked(s, &r, d.filter(r), attributes)
	}
	s.held = -1
	d.add(r)
}

// marks reads a mirror of the attributes.
func marks(s *scanner) [][]string {
	raw := s.raw()
	if !bytes.Contains(raw, []byte("true")) {
		return nil
	}
	return markedPaths(Value{string(raw)}, nil)
}

// markedPaths lists the places that hold true in a mirror of the attributes.
func markedPaths(mirror Value, at []string) [][]string {
	if mirror.raw == "true" {
		return [][]string{slices.Clone(at)}
	}
	var paths [][]string
	for key, member := range mirror.All() {
		paths = append(paths, markedPaths(member, append(at, key))...)
	}
	return paths
}
