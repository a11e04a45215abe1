package describe

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// tfValue returns the variable tf, and marks its secrets on h.
// It leaves out what is empty, as Ansible loads lean variables much faster.
func tfValue(h *draft.Host, o *options.Options) inventory.Map {
	if h.Origin.Kind == mapping.FromDeclaration {
		return nil // it stays as declared
	}
	tf := make(inventory.Map, 0, 7)
	add := func(key string, value any) { tf = append(tf, inventory.Field{Key: key, Value: value}) }
	addText := func(key, text string) {
		if text != "" {
			add(key, text)
		}
	}
	if h.IsMachine() {
		addText("address", h.Origin.Subject())
		addText("type", h.Origin.Resource.Type)
		addText("id", h.Facts.ID)
		if h.Facts.Extras != nil && h.Facts.Identity.Key != "" {
			tf = append(tf, h.Facts.Identity)
		}
		if h.Facts.Extras != nil {
			addText(catalog.ImageKey, h.Facts.Image)
		}
		addText("zone", h.Facts.Zone)
		addText("public_ip", address.First(h.Facts.Addresses, address.Public))
		addText("private_ip", address.First(h.Facts.Addresses, address.Private))
	}
	tags := tagsValue(h.Facts.Tags)
	if tags != nil {
		add("tags", tags)
	}
	workspace := h.Origin.Source.Workspace
	if h.IsMachine() || workspace != "default" {
		addText("workspace", workspace)
	}
	if h.IsMachine() && !o.WantedAttributes.IsEmpty() {
		attributes := h.Origin.PickAttributes(o.WantedAttributes)
		if len(attributes.Values) > 0 {
			add("attributes", attributes.Values)
			h.Sensitive = append(h.Sensitive, draft.Below(attributes.Sensitive, "tf", "attributes")...)
		}
	}
	return tf
}

// tagsValue returns a list of bare tags, a map of any others, or nil for none.
func tagsValue(tags []catalog.Tag) any {
	if slices.ContainsFunc(tags, func(t catalog.Tag) bool { return !t.Bare && !t.Secret }) {
		pairs := make(inventory.Map, 0, len(tags))
		for _, t := range tags {
			if !t.Secret {
				pairs.Set(t.Key, t.Value)
			}
		}
		return pairs
	}
	var list []any
	for _, t := range tags {
		if !t.Secret {
			list = append(list, t.Key)
		}
	}
	if list == nil {
		return nil
	}
	return list
}

// TFKeys are the keys of tf, which no wildcard may have as its name.
var TFKeys = []string{"address", "type", "id", catalog.InstanceUIDKey, catalog.BootDiskKey, "zone", "public_ip", "private_ip", "tags", "workspace", "attributes"}

// addWildcards gives a host of any kind its state's wildcards, in tf and as groups.
func addWildcards(d *draft.Draft, h *draft.Host) {
	wildcards := h.Origin.Source.Environment
	if len(wildcards) == 0 {
		return
	}
	tf := jsonvar.Member[inventory.Map](h.Derived, "tf")
	for _, w := range wildcards {
		tf.Set(w.Name, w.Value)
		origin := mapping.GroupOrigin{Kind: mapping.ByWildcard, Key: w.Name, Value: w.Value}
		d.Join(h, d.DerivedGroup(origin, draft.Safe, w.Name, "_", w.Value), draft.Unranked, "the wildcard {"+w.Name+"} of its source")
	}
	d.Derive(h, "tf", tf, "the state")
}
