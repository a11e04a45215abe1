// Package sensitive recognises what states mark as sensitive by its value, which gives a secret away under a harmless name.
package sensitive

import (
	"iter"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A marked value is one that a state calls sensitive.
type marked struct {
	name     string // the output's, or the last step of the attribute's path
	value    tfstate.Value
	resource *tfstate.Resource // nil for an output
}

// Reads reports whether an attribute is needed, besides those that a state marks. Older states do not mark this one.
func Reads(resourceType, attribute string) bool {
	return resourceType == "random_password" && attribute == "result"
}

func markedIn(stacks []stack.Stack) iter.Seq[marked] {
	return func(yield func(marked) bool) {
		for _, s := range stacks {
			for _, out := range s.State.Outputs {
				if out.Sensitive && !yield(marked{name: out.Name, value: out.Value}) {
					return
				}
			}
			for i := range s.State.Resources {
				if !yieldMarked(&s.State.Resources[i], yield) {
					return
				}
			}
		}
	}
}

func yieldMarked(r *tfstate.Resource, yield func(marked) bool) bool {
	if Reads(r.Type, "result") && !yield(marked{"password", r.Get("result"), r}) {
		return false
	}
	for _, path := range r.Sensitive {
		if len(path) == 0 {
			continue
		}
		value := catalog.Unwrapped(r.Get(path[0]))
		for _, step := range path[1:] {
			value = value.Get(step)
		}
		if !yield(marked{path[len(path)-1], value, r}) {
			return false
		}
	}
	return true
}

// eachText calls f on the scalars in a value, each with the name that it stands under.
func eachText(name string, value tfstate.Value, f func(name, text string)) {
	if kind := value.Kind(); kind != tfstate.Object && kind != tfstate.List {
		f(name, strings.TrimSpace(value.Text()))
	}
	for key, part := range value.All() {
		if value.Kind() == tfstate.List {
			key = name
		}
		eachText(key, part, f)
	}
}
