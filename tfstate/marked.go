package tfstate

import "slices"

// A state marks an attribute as sensitive only after it has given the value. So for Keep.Sensitive
// the scanner holds each resource's bytes, and reads its attributes again if a marked one was skipped.

// A span is a place in the bytes that a scanner holds.
type span struct{ from, to int }

func (d *decoder) hold(s *scanner) {
	if d.keep.Sensitive && d.keep.Attribute != nil {
		s.held = s.pos
	}
}

// spannedAttributes is attributes, and says where they are.
func (d *decoder) spannedAttributes(s *scanner, f *filter) ([]Attribute, span) {
	from := s.pos - s.held
	attributes := d.attributes(s, f)
	return attributes, span{from, s.pos - s.held}
}

// addMarked gives r the marked attributes that f left out.
func (d *decoder) addMarked(s *scanner, r *Resource, f *filter, attributes span) {
	if s.held < 0 || attributes.to == 0 || r.Sensitive == nil {
		return
	}
	if wider := d.withMarked(f, r.Sensitive); wider != f {
		again := &scanner{buf: s.buf[s.held+attributes.from : s.held+attributes.to], mark: -1, held: -1}
		r.Attributes = d.attributes(again, wider)
	}
}

// withMarked returns a filter that also keeps the attributes with these paths, or f if it does.
func (d *decoder) withMarked(f *filter, paths [][]string) *filter {
	var names []string
	key := f.resourceType
	for _, path := range paths {
		if len(path) > 0 && d.keep.Sensitive && !f.answers[path[0]].keep && f.keep != nil {
			names = append(names, path[0])
			key += " " + path[0]
		}
	}
	if names == nil {
		return f
	}
	if d.marked == nil {
		d.marked = map[string]*filter{}
	}
	if d.marked[key] == nil {
		keep := func(_, name string) bool { return slices.Contains(names, name) || f.keeps(name) }
		d.marked[key] = &filter{keep: keep, answers: map[string]answer{}}
	}
	return d.marked[key]
}
