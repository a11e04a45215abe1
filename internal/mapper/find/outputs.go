package find

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/hosts/outputs"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/clean"
	"github.com/tf-inventory/tf-inventory/internal/mapper/trace"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func findEntries(set *claim.Set, o *Options) error {
	named := map[string]bool{}
	for _, name := range o.Outputs {
		named[name] = true
	}
	for _, out := range set.Source.Outputs {
		subject := claim.OutputSubject(out.Name)
		skip := func(verdict mapping.Verdict, reason string) {
			remark := trace.Remark{Source: set.Source.Location, Subject: subject, Verdict: verdict, Reason: reason}
			set.OutputsSkipped = append(set.OutputsSkipped, remark)
		}
		isNamed := named[out.Name]
		switch {
		case !set.Uses.Outputs:
			skip(mapping.NotChosen, `hosts do not come from this state's outputs (see "hosts_from")`)
			continue
		case !isNamed && len(o.Outputs) > 0:
			skip(mapping.NotChosen, `"outputs" does not name it`)
			continue
		case !isNamed && out.Sensitive:
			skip(mapping.Sensitive, `a sensitive output is read only when "outputs" (--output) names it`)
			continue
		}
		found, err := outputs.Parse(out, isNamed)
		if err != nil {
			return fmt.Errorf("%s: %w", subject, err)
		}
		if len(found.Entries) == 0 {
			skip(mapping.NoAddress, "it contains no IP address, record or inventory")
		}
		o.addFound(set, out, found)
	}
	markServices(set, o)
	return nil
}

func markServices(set *claim.Set, o *Options) {
	if len(set.Entries) == 0 {
		return
	}
	holders := o.Catalog.ServiceAddresses(set.Source.State)
	for i := range set.Entries {
		holder := holders[set.Entries[i].Address()]
		if holder != nil {
			set.Entries[i].Service = holder.Address()
		}
	}
}

func (o *Options) addFound(set *claim.Set, out tfstate.Output, found outputs.Found) {
	for _, g := range found.Groups {
		o.releaseTemplates(g.Vars)
		group := claim.Group{Subject: claim.OutputSubject(out.Name), Name: g.Name, Children: g.Children, Vars: g.Vars, Priority: declared.DefaultPriority}
		if out.Sensitive {
			group.Sensitive = claim.MarkAll(g.Vars)
		}
		set.OutputGroups = append(set.OutputGroups, group)
	}
	set.Entries = slices.Grow(set.Entries, len(found.Entries))
	for i := range found.Entries {
		set.Entries = append(set.Entries, o.entry(out, &found.Entries[i]))
	}
}

func (o *Options) entry(out tfstate.Output, parsed *outputs.Entry) claim.Entry {
	parsed.Host = o.releaseTemplates(parsed.Host)
	o.releaseTemplates(parsed.Vars)
	e := claim.Entry{Entry: parsed, Output: out.Name, HostName: clean.HostOrAddress(parsed.Name), Sensitive: out.Sensitive}
	tags := parsed.Fields.Get("tags")
	if !tags.Exists() {
		return e
	}
	var facts catalog.Facts
	facts.AddTags(tags, nil)
	e.Tags = facts.Tags
	missing := missingTag(e.Tags, o.RequireTags)
	if missing != "" {
		e.Exclusion = trace.Exclusion{Verdict: mapping.Untagged, Reason: "it lacks the tag " + missing}
	}
	return e
}

// releaseTemplates applies allow_templates to a value that the user wrote in Terraform.
func (o *Options) releaseTemplates(value any) any {
	if !o.AllowTemplates {
		return value
	}
	return claim.WithTemplates(value)
}
