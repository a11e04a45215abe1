package draft

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Selection is the values that the user asked for. Of the secrets, it takes only those that it names.
type Selection struct {
	All   bool
	Named [][]string
}

// Select reads a list of dotted names, of which one may be "all".
func Select(names []string) Selection {
	var s Selection
	for _, name := range names {
		s.All = s.All || IsAll(name)
		s.Named = append(s.Named, strings.Split(name, "."))
	}
	return s
}

// IsAll reports whether a name stands for every value.
func IsAll(name string) bool { return strings.EqualFold(name, "all") }

// IsEmpty reports whether nothing was asked for.
func (s Selection) IsEmpty() bool { return !s.All && len(s.Named) == 0 }

// Wants reports whether all or part of the value of that name was asked for.
func (s Selection) Wants(name string) bool {
	return s.All || slices.ContainsFunc(s.Named, func(path []string) bool { return path[0] == name })
}

// Picked is what a Selection took.
type Picked struct {
	Values    inventory.Map
	Sensitive [][]string // the paths of the secrets among them
}

func (p *Picked) add(wanted Selection, name string, v tfstate.Value, filter secret.Filter) {
	if !wanted.Wants(name) {
		return
	}
	filter.Named, filter.Released = wanted.Named, &p.Sensitive
	value, allowed := filter.Apply([]string{name}, jsonvar.Parse(v.JSON()))
	if allowed {
		p.Values = append(p.Values, inventory.Field{Key: name, Value: value})
	}
}
