package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Value is what a reference leads to. It holds a secret only if the reference names that.
type Value struct {
	Value       any
	IsSensitive bool
}

// An Index finds the outputs and the resources of a state.
type Index struct {
	State   *tfstate.State
	secrets secret.Known
	outputs map[string]tfstate.Output
	blocks  map[string]*block // by address
}

// A block is a resource with its instances.
type block struct {
	instances []*tfstate.Resource
	byKey     map[string]*tfstate.Resource // made on first use
}

// NewIndex indexes a state. current, which may be nil, has the resources that take the place of some of its own.
func NewIndex(state *tfstate.State, current map[*tfstate.Resource]*tfstate.Resource, secrets secret.Known) *Index {
	x := &Index{State: state, secrets: secrets, outputs: map[string]tfstate.Output{}, blocks: map[string]*block{}}
	for _, out := range state.Outputs {
		x.outputs[out.Name] = out
	}
	var b *block
	for i := range state.Resources {
		in := &state.Resources[i]
		if b == nil || !areSiblings(in, b.instances[0]) { // a state lists a block's instances together
			address := (&Reference{modules: in.Path(), isData: in.Data, resourceType: in.Type, name: in.Name}).head()
			b = cmp.Or(x.blocks[address], &block{})
			x.blocks[address] = b
		}
		b.instances = append(b.instances, cmp.Or(current[in], in))
	}
	return x
}

func areSiblings(a, b *tfstate.Resource) bool {
	return a.Name == b.Name && a.Type == b.Type && a.Module == b.Module && a.Data == b.Data
}

// IsIn reports whether a state has the output or the resource.
func (r *Reference) IsIn(x *Index) bool {
	if r.isOutput {
		_, exists := x.outputs[r.name]
		return exists
	}
	return x.blocks[r.head()] != nil
}

// NotFound is the error of a reference that is in none of the states.
func (r *Reference) NotFound(states []*tfstate.State) error {
	var present []string
	for _, state := range states {
		for _, out := range state.Outputs {
			present = append(present, "output."+out.Name)
		}
		for _, in := range state.Resources {
			in.Key = tfstate.Value{}
			present = append(present, in.Address())
		}
	}
	if len(present) == 0 {
		return fmt.Errorf("there is no %s, and no other resource or output", r.head())
	}
	return hint.Errorf("there is no %s", r.head()).Hint("the nearest is %s", words.Nearest(r.head(), slices.Compact(present)))
}

// head spells the output or the resource, without what lies below it.
func (r *Reference) head() string {
	var b strings.Builder
	for _, step := range r.modules {
		b.WriteString("module." + step.Name + bracketed(step.Key) + ".")
	}
	if r.isData {
		b.WriteString("data.")
	}
	return b.String() + r.resourceType + "." + r.name
}

func bracketed(key string) string {
	_, err := strconv.Atoi(key)
	switch {
	case key == "":
		return ""
	case err == nil:
		return "[" + key + "]"
	}
	return "[" + strconv.Quote(key) + "]"
}

// Resolve returns the value in a state that IsIn holds for. No error quotes a value.
func (r *Reference) Resolve(x *Index, known *catalog.Catalog) (Value, error) {
	if r.isOutput {
		out := x.outputs[r.name]
		filter := secret.Filter{Marked: func([]string) bool { return out.Sensitive }}
		found, err := descend(r.head(), jsonvar.Parse(out.Value.JSON()), filter, []string{out.Name}, r.steps)
		// The user wrote this output and named it, so a copy of a sensitive value stays in it.
		found.IsSensitive = found.IsSensitive || x.secrets.AreIn(found.Value)
		return found, err
	}
	b := x.blocks[r.head()]
	instances := b.instances
	hasKeys := instances[0].Key.Exists()
	switch {
	case r.startsWithKey:
		in, err := r.instance(b)
		if err != nil {
			return Value{}, err
		}
		return r.within(in, x, known)
	case !hasKeys:
		return r.within(instances[0], x, known)
	case len(r.steps) > 0:
		return Value{}, fmt.Errorf("%s has count or for_each, so it needs a key, as in %s", r.head(), instances[0].Address())
	}
	return r.collection(instances, x, known)
}

func (r *Reference) instance(b *block) (*tfstate.Resource, error) {
	if b.byKey == nil {
		b.byKey = make(map[string]*tfstate.Resource, len(b.instances))
		for _, in := range b.instances {
			b.byKey[cmp.Or(in.Key.Text(), "0")] = in // an old state does not tell a count of one from none
		}
	}
	if in := b.byKey[r.steps[0]]; in != nil {
		return in, nil
	}
	addresses := lists.Map(b.instances, (*tfstate.Resource).Address)
	wanted := r.head() + bracketed(r.steps[0])
	return nil, hint.Errorf("there is no %s", wanted).Hint("the nearest is %s", words.Nearest(wanted, addresses))
}

// collection returns a list for count, and a map for for_each.
func (r *Reference) collection(instances []*tfstate.Resource, x *Index, known *catalog.Catalog) (Value, error) {
	var list []any
	var byKey inventory.Map
	for _, in := range instances {
		whole, err := r.within(in, x, known)
		if err != nil {
			return Value{}, err
		}
		list = append(list, whole.Value)
		byKey = append(byKey, inventory.Field{Key: in.Key.Text(), Value: whole.Value})
	}
	if instances[0].Key.Kind() == tfstate.Number {
		return Value{Value: list}, nil
	}
	return Value{Value: byKey}, nil
}

func (r *Reference) within(in *tfstate.Resource, x *Index, known *catalog.Catalog) (Value, error) {
	steps := r.attributeSteps()
	if len(steps) > 0 && !in.Get(steps[0]).Exists() {
		names := slices.Clone(x.State.Dropped[in.Type])
		for _, a := range in.Attributes {
			names = append(names, a.Name)
		}
		return Value{}, lacks(in.Address(), steps[0], names)
	}
	attributes := inventory.Map{}
	for _, a := range in.Attributes {
		if x.State.Format == tfstate.FormatState {
			a.Value = catalog.Unwrapped(a.Value)
		}
		attributes = append(attributes, inventory.Field{Key: a.Name, Value: jsonvar.Parse(a.Value.JSON())})
	}
	slices.SortFunc(attributes, func(a, b inventory.Field) int { return cmp.Compare(a.Key, b.Key) })
	filter := secret.Filter{Known: x.secrets, Marked: func(path []string) bool { return len(path) > 0 && known.IsSecret(in, path) }}
	found, err := descend(in.Address(), attributes, filter, nil, steps)
	switch {
	case err != nil || found.Value != nil:
		return found, err
	case isSetWriteOnly(attributes, steps):
		return Value{}, hint.Errorf("%s is null, as the value was given to %s_wo, which Terraform never stores", r, steps[len(steps)-1]).
			Hint("read the value from where Terraform got it, such as a secret store")
	case strings.HasSuffix(steps[len(steps)-1], "_wo"):
		return Value{}, hint.Errorf("%s is write-only, so Terraform never stores its value", r).
			Hint("read the value from where Terraform got it, such as a secret store")
	case in.Tainted:
		return Value{}, hint.Errorf("%s is null, and %s is tainted, so the last apply failed before it had a value", r, in.Address()).
			Hint("run terraform apply until it succeeds")
	}
	return found, nil
}

// writeOnlyVersion ends the attribute that says that a write-only one is in use: password_wo_version.
const writeOnlyVersion = "_wo_version"

func isSetWriteOnly(value any, steps []string) bool {
	last := len(steps) - 1
	for _, step := range steps[:last] {
		value, _, _ = member(value, step)
	}
	version, _, _ := member(value, steps[last]+writeOnlyVersion)
	return version != nil
}

// descend follows steps from the value at path. A secret on the way is named, and so released.
func descend(subject string, value any, filter secret.Filter, path, steps []string) (Value, error) {
	isSecret := filter.IsSecret(path, value)
	for _, step := range steps {
		inner, names, found := member(value, step)
		if !found && isSecret { // even its keys are part of it
			return Value{}, fmt.Errorf("%s has no %s", subject, step)
		}
		if !found {
			return Value{}, lacks(subject, step, names)
		}
		if step == "value" && secret.HidesValue(value) {
			isSecret = true
		}
		subject += "." + step
		value = inner
		path = append(path, step)
		isSecret = isSecret || filter.IsSecret(path, value)
	}
	if isSecret {
		return Value{value, true}, nil
	}
	open, _ := filter.Apply(path, value)
	return Value{Value: open}, nil
}

// member returns a part of a map or a list, or else the keys that there are.
func member(value any, key string) (inner any, keys []string, found bool) {
	switch v := value.(type) {
	case inventory.Map:
		for _, f := range v {
			if f.Key == key {
				return f.Value, nil, true
			}
			keys = append(keys, f.Key)
		}
	case []any:
		for i, item := range v {
			if strconv.Itoa(i) == key {
				return item, nil, true
			}
			keys = append(keys, strconv.Itoa(i))
		}
	}
	return nil, keys, false
}

func lacks(subject, step string, present []string) error {
	if len(present) == 0 {
		return fmt.Errorf("%s has no %s, and no other part", subject, step)
	}
	slices.Sort(present)
	return hint.Errorf("%s has no %s", subject, step).Hint("the nearest is %s", words.Nearest(step, present))
}
