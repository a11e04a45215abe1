package draft

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// An Origin is the thing in a state that a host comes from. Later steps know Terraform only through it.
type Origin struct {
	Source     *Source
	Kind       mapping.HostKind
	Resource   *tfstate.Resource // the machine, the declaration or the file
	Type       *catalog.Machine  // the machine's
	Output     string            // the output's name
	Entry      string            // what that calls the host; or the id of one of several machines that Resource lists
	Group      string            // the innermost that the output has it in
	Pools      []string          // the names of the blocks that list it as a member
	SharedName string            // that any member of its pool has
}

// Subject returns what Terraform calls the thing.
func (o *Origin) Subject() string {
	if o.Kind == mapping.FromConfig {
		return "static_hosts." + o.Entry
	}
	if o.Resource == nil {
		return OutputSubject(o.Output)
	}
	return o.Resource.Address()
}

var (
	instanceKey = words.LazyRegexp(`\[(\d+|"(\\.|[^"\\])*")\]`)
	countIndex  = words.LazyRegexp(`\[\d+\]`)
)

// WithoutKeys returns the address of an instance's resource block: module.a["x"].aws_instance.b[0] is module.a.aws_instance.b.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return instanceKey().ReplaceAllString(address, "")
}

// Decide returns a verdict on the thing.
func (o *Origin) Decide(verdict mapping.Verdict, reason string) mapping.Decision {
	return o.Source.Decide(o.Subject(), verdict, reason)
}

// Place returns the subject with its state, for messages.
func (o *Origin) Place() string { return o.Subject() + " in " + o.Source.Location }

// WithoutIndexes turns module.a[0].module.b["x"] into module.a.module.b["x"].
func WithoutIndexes(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return countIndex().ReplaceAllString(address, "")
}

// OutputSubject returns what Terraform calls an output.
func OutputSubject(name string) string {
	if name == "" {
		return "output"
	}
	return "output." + name
}

// Block returns the name of the resource or the output.
func (o *Origin) Block() string {
	if o.Resource == nil {
		return o.Output
	}
	return o.Resource.Name
}

// IsMember reports whether the host is one of several machines that a resource lists.
func (o *Origin) IsMember() bool { return o.Kind == mapping.FromPool }

// IsEntry reports whether an output or a rendered file gave the host.
func (o *Origin) IsEntry() bool { return o.Kind == mapping.FromOutput || o.Kind == mapping.FromFile }

// DottedAddress returns the resource's address as a host's name, with its keys as parts: aws_instance.web.0.
func (o *Origin) DottedAddress() string {
	var parts []string
	for _, step := range o.Modules() {
		parts = append(parts, "module", step.Name, step.Key)
	}
	parts = append(parts, o.Resource.Type, o.Block(), o.Key())
	return SafeHostName(JoinParts(parts, "."))
}

// Key returns the count or for_each key, a member's id, or "".
func (o *Origin) Key() string {
	if o.Resource == nil {
		return ""
	}
	if o.IsMember() {
		return o.Entry
	}
	return o.Resource.Key.Text()
}

// Index returns the resource's count index or for_each key, or else that of its innermost module that has one.
func (o *Origin) Index() (any, bool) {
	if o.Resource == nil {
		return nil, false
	}
	if o.Resource.Key.Exists() {
		return jsonvar.Parse(o.Resource.Key.JSON()), true
	}
	for _, step := range slices.Backward(o.Modules()) {
		index, err := strconv.ParseInt(step.Key, 10, 64)
		switch {
		case err == nil && strings.Contains(o.Resource.Module, "module."+step.Name+"["+step.Key+"]"): // without quotes
			return index, true
		case step.Key != "":
			return step.Key, true
		}
	}
	return nil, false
}

// Modules returns the module calls on the way to the resource.
func (o *Origin) Modules() []tfstate.Step {
	if o.Resource == nil {
		return nil
	}
	return o.Resource.Path()
}

// Attribute returns an attribute of the machine, secret or not.
func (o *Origin) Attribute(name string) tfstate.Value {
	if !o.Kind.IsMachine() {
		return tfstate.Value{}
	}
	return o.Resource.Get(name)
}

// IsSecret reports whether the state or the catalogue marks a path in the machine's attributes.
func (o *Origin) IsSecret(path []string) bool { return o.Type.IsSecret(o.Resource, path) }

// PickAttributes returns the wanted attributes of the machine, by name.
func (o *Origin) PickAttributes(wanted Selection) Picked {
	var picked Picked
	for _, a := range o.Resource.Attributes {
		picked.add(wanted, a.Name, a.Value, secret.Filter{Marked: o.IsSecret, Known: o.Source.Secrets})
	}
	slices.SortFunc(picked.Values, func(a, b inventory.Field) int { return cmp.Compare(a.Key, b.Key) })
	return picked
}

// An Exclusion says why something is not a host. The zero value excludes nothing.
type Exclusion struct {
	Verdict mapping.Verdict
	Reason  string
}
