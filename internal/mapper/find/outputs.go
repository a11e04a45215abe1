package find

import (
	"fmt"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/outputs"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func (f *finder) findEntries() error {
	named := lists.Set(f.Outputs)
	for _, out := range f.found.Source.Outputs {
		subject := draft.OutputSubject(out.Name)
		skip := func(verdict mapping.Verdict, reason string) {
			f.found.OutputsSkipped = append(f.found.OutputsSkipped, f.found.Source.Decide(subject, verdict, reason))
		}
		isNamed := named[out.Name]
		switch {
		case !f.found.Uses.Outputs:
			skip(mapping.NotChosen, `hosts do not come from this state's outputs (see "hosts_from")`)
			continue
		case !isNamed && len(f.Outputs) > 0:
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
		f.addFound(out, found)
	}
	f.markServices()
	return nil
}

func (f *finder) markServices() {
	if len(f.found.Entries) == 0 {
		return
	}
	holders := f.Catalog.ServiceAddresses(f.found.Source.State)
	for i := range f.found.Entries {
		e := &f.found.Entries[i]
		if holder := holders[e.Address()]; holder != nil {
			e.Service = holder.Address()
			e.Explicit = e.HasAnsibleHost || slices.Contains(f.Outputs, e.Output) // port 22 is not enough, as an SFTP service has it
		}
	}
}

func (f *finder) addFound(out tfstate.Output, found outputs.Found) {
	for _, g := range found.Groups {
		g.Vars = releaseTemplates(f, g.Vars)
		f.addGroup(draft.OutputSubject(out.Name), g, out.Sensitive)
	}
	f.found.Entries = slices.Grow(f.found.Entries, len(found.Entries))
	for i := range found.Entries {
		f.found.Entries = append(f.found.Entries, f.entry(out, &found.Entries[i]))
	}
}

func (f *finder) addGroup(subject string, g outputs.Group, isSensitive bool) {
	group := Group{Subject: subject, Name: g.Name, Children: g.Children, Vars: g.Vars, Priority: defaultPriority}
	if isSensitive {
		group.Sensitive = draft.MarkAll(g.Vars)
	}
	f.found.OutputGroups = append(f.found.OutputGroups, group)
}

func (f *finder) entry(out tfstate.Output, parsed *outputs.Entry) Entry {
	if parsed.Shape == outputs.Record {
		parsed.Vars = f.withoutCopies(parsed.Vars)
	}
	parsed.Host = releaseTemplates(f, parsed.Host)
	parsed.Vars = releaseTemplates(f, parsed.Vars)
	e := Entry{Entry: parsed, Output: out.Name, HostName: draft.SafeNameOrAddress(parsed.Name), Sensitive: out.Sensitive}
	tags := parsed.Fields.Get("tags")
	if !tags.Exists() {
		return e
	}
	var facts catalog.Facts
	facts.AddTags(tags, nil)
	e.Tags = facts.Tags
	f.hideCopies(e.Tags)
	missing := missingTag(e.Tags, f.RequireTags)
	if missing != "" {
		e.Exclusion = draft.Exclusion{Verdict: mapping.Untagged, Reason: "it lacks the tag " + missing}
	}
	return e
}

// releaseTemplates applies allow_templates to a value that the user wrote in Terraform.
func releaseTemplates[V any](f *finder, value V) V {
	if !f.AllowTemplates {
		return value
	}
	return jsonvar.WithTemplates(value)
}
