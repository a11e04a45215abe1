package tfstate

import (
	"strconv"
	"strings"
)

// legacyModules reads the body of a state of version 1, 2 or 3.
func (d *decoder) legacyModules(s *scanner) {
	s.elements(`"modules"`, func() {
		var calls []string
		var outputs Value
		first := len(d.state.Resources)
		for key := range s.members("a module") {
			switch string(key) {
			case "path":
				for index, name := range d.take(s).All() {
					if index != "0" { // every path starts at "root"
						calls = append(calls, "module."+name.Text())
					}
				}
			case "outputs":
				outputs = d.take(s)
			case "resources":
				for address := range s.members(`"resources"`) {
					d.legacyResource(s, string(address))
				}
			default:
				s.skip()
			}
		}
		module := strings.Join(calls, ".")
		for i := first; i < len(d.state.Resources); i++ {
			d.state.Resources[i].Module = module
		}
		if module == "" {
			d.legacyOutputs(outputs)
		}
	})
}

func (d *decoder) legacyOutputs(outputs Value) {
	for name, v := range outputs.All() {
		out := Output{Name: name, Value: v} // version 1 has bare strings
		if v.Kind() == Object {
			out = output(name, v)
		}
		d.state.Outputs = append(d.state.Outputs, out)
	}
}

// legacyResource reads the instance at an address of the form [data.]TYPE.NAME[.INDEX].
func (d *decoder) legacyResource(s *scanner, address string) {
	var r Resource
	var index string
	address, r.Data = strings.CutPrefix(address, "data.")
	r.Type, address, _ = strings.Cut(address, ".")
	r.Name, index, _ = strings.Cut(address, ".")
	if r.Type == "" || r.Name == "" {
		s.reject(nameless)
	}
	if n, err := strconv.Atoi(index); err == nil {
		r.Key = Value{strconv.Itoa(n)}
	} else if index != "" {
		r.Key = Value{quote(index)}
	}
	exists := false
	for key := range s.members("a resource") {
		switch string(key) {
		case "primary":
			exists = d.legacyInstance(s, &r) || exists
		case "tainted": // version 1 moves a tainted instance into a list
			s.elements(`"tainted"`, func() {
				if exists {
					s.skip()
				} else {
					exists = d.legacyInstance(s, &r)
					r.Tainted = true
				}
			})
		default:
			s.skip()
		}
	}
	if exists {
		d.add(r)
	}
}

func (d *decoder) legacyInstance(s *scanner, r *Resource) (exists bool) {
	f := d.filter(*r)
	var id Value
	for key := range s.members("an instance") {
		exists = true
		switch string(key) {
		case "id":
			id = d.take(s)
		case "attributes":
			r.Attributes = d.flatAttributes(s, f)
		case "tainted":
			r.Tainted = string(s.raw()) == "true"
		default:
			s.skip()
		}
	}
	if id.Exists() && !r.Get("id").Exists() && f.keeps("id") {
		r.Attributes = append(r.Attributes, Attribute{"id", id})
	}
	return exists
}
