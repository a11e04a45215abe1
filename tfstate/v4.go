package tfstate

const nameless = "a resource has no type or no name"

// resources reads the resources of a version 4 state.
func (d *decoder) resources(s *scanner) {
	s.elements(`"resources"`, func() { d.resource(s) })
}

func (d *decoder) resource(s *scanner) {
	var header Resource
	var early Value // instances that came before their type
	first := len(d.state.Resources)
	for key := range s.members("a resource") {
		switch string(key) {
		case "module":
			header.Module = d.take(s).Text()
		case "instances":
			if header.Type == "" {
				early = new(store).take(s)
			} else {
				d.instances(s, header)
			}
		default:
			d.headerField(s, key, &header)
		}
	}
	if header.Type == "" || header.Name == "" {
		s.reject(nameless)
	} else if early.Exists() {
		d.again(early, func(s *scanner) { d.instances(s, header) })
	}
	for i := first; i < len(d.state.Resources); i++ {
		r := &d.state.Resources[i]
		r.Module, r.Type, r.Name, r.Data = header.Module, header.Type, header.Name, header.Data
	}
}

// headerField reads the members that a state and "show -json" spell alike,
// and skips any other.
func (d *decoder) headerField(s *scanner, key []byte, r *Resource) {
	switch string(key) {
	case "mode":
		r.Data = string(s.raw()) == `"data"`
	case "type":
		r.Type = d.take(s).Text()
	case "name":
		r.Name = d.take(s).Text()
	default:
		s.skip()
	}
}

func (d *decoder) instances(s *scanner, header Resource) {
	f := d.filter(header)
	s.elements(`"instances"`, func() {
		var r Resource
		var attributes span
		d.hold(s)
		for key := range s.members("an instance") {
			switch string(key) {
			case "index_key":
				r.Key = d.take(s)
			case "attributes":
				r.Attributes, attributes = d.spannedAttributes(s, f)
			case "attributes_flat": // not refreshed since its upgrade from version 3
				r.Attributes = d.flatAttributes(s, f)
			case "sensitive_attributes":
				r.Sensitive = sensitivePaths(s.raw())
			case "deposed":
				r.deposed = isSet(s.raw())
			case "status":
				r.Tainted = string(s.raw()) == `"tainted"`
			default:
				s.skip()
			}
		}
		d.addMarked(s, &r, f, attributes)
		s.held = -1
		d.add(r)
	})
}

func isSet(raw []byte) bool { return string(raw) != `""` && string(raw) != "null" }

// sensitivePaths reads a list of paths, each a list of steps. An attribute
// step holds its name, and an index step holds its key with the key's type.
func sensitivePaths(raw []byte) [][]string {
	if len(raw) <= len("[]") {
		return nil
	}
	var paths [][]string
	for _, steps := range (Value{string(raw)}).All() {
		var path []string
		for _, step := range steps.All() {
			key := step.Get("value")
			if key.Kind() == Object {
				key = key.Get("value")
			}
			if key.Text() == "" {
				break // an element of a set has no key, so all of the set is sensitive
			}
			path = append(path, key.Text())
		}
		paths = append(paths, path)
	}
	return paths
}
