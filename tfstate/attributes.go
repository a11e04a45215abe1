package tfstate

import "slices"

// A filter remembers keep's answers for one resource type.
type filter struct {
	resourceType string
	keep         func(resourceType, attribute string) bool // nil keeps all
	answers      map[string]answer
	// Instances list their attributes in one order, so the last instance's
	// answers usually serve without a look-up.
	last []answer

	unknowns *filter // the same, for the after_unknown of a plan
}

type answer struct {
	name  string
	label string // the name as JSON, with its colon
	keep  bool
}

func (d *decoder) filter(header Resource) *filter {
	if d.keep.Whole != nil && d.keepsWhole(header) {
		return d.wholeFilter()
	}
	f := d.filters[header.Type]
	if f == nil {
		f = &filter{resourceType: header.Type, keep: d.keep.Attribute, answers: map[string]answer{}}
		d.filters[header.Type] = f
	}
	return f
}

func (d *decoder) wholeFilter() *filter {
	if d.whole == nil {
		d.whole = &filter{answers: map[string]answer{}}
	}
	return d.whole
}

// keepsWhole shows the callback a header that is reused, so that asking allocates nothing.
func (d *decoder) keepsWhole(header Resource) bool {
	d.shown = header
	return d.keep.Whole(&d.shown)
}

func (f *filter) keeps(name string) bool { return f.keep == nil || f.keep(f.resourceType, name) }

func (d *decoder) listDropped() {
	for resourceType, f := range d.filters {
		for name, a := range f.answers {
			if a.keep {
				continue
			}
			if d.state.Dropped == nil {
				d.state.Dropped = map[string][]string{}
			}
			d.state.Dropped[resourceType] = append(d.state.Dropped[resourceType], name)
		}
		slices.Sort(d.state.Dropped[resourceType])
	}
}

// ask decides on an instance's nth attribute.
func (d *decoder) ask(f *filter, n int, name []byte) answer {
	if n < len(f.last) && f.last[n].name == string(name) {
		return f.last[n]
	}
	a, known := f.answers[string(name)]
	if !known {
		a.name = string(name)
		a.label = quote(a.name) + ":"
		a.keep = f.keeps(a.name)
		f.answers[a.name] = a
	}
	if n < len(f.last) {
		f.last[n] = a
	} else if n == len(f.last) {
		f.last = append(f.last, a)
	}
	return a
}

// attributes reads an instance's attributes and returns the kept ones.
func (d *decoder) attributes(s *scanner, f *filter) []Attribute {
	if cap(d.spare) < 64 {
		d.spare = make([]Attribute, 0, min(128+8*len(d.state.Resources), 2048))
	}
	kept, n := d.spare, 0
	for more := s.enter('{', '}', "an instance's attributes"); more; more = s.next('}') {
		n += s.skipExpected(f.last[min(n, len(f.last)):])
		if a := d.ask(f, n, s.key()); a.keep {
			kept = append(kept, Attribute{a.name, d.take(s)})
		} else {
			s.skip()
		}
		n++
	}
	d.spare = kept[len(kept):]
	return kept[:len(kept):len(kept)]
}

// skipExpected passes over unwanted members, each with its comma, for as long
// as they are plain and come in the expected order. It returns their number.
func (s *scanner) skipExpected(expected []answer) (n int) {
	buf, depth := s.buf, min(quickDepth, maxDepth-s.depth)
	for ; n < len(expected) && !expected[n].keep; n++ {
		label, start := expected[n].label, pastSpace(buf, s.pos)
		end := start + len(label)
		if end >= len(buf) || string(buf[start:end]) != label {
			break
		}
		if buf[end] == ' ' {
			end++
		}
		if end = quickValue(buf, end, depth); end < 0 || end == len(buf) || buf[end] != ',' {
			break
		}
		s.pos = end + 1
	}
	return n
}

// add appends a resource. Growing fourfold copies far less than append does,
// and room that is never used costs no memory.
func (d *decoder) add(r Resource) {
	if all := d.state.Resources; len(all) == cap(all) {
		d.state.Resources = append(make([]Resource, 0, 4*len(all)+16), all...)
	}
	d.state.Resources = append(d.state.Resources, r)
}
