package catalog

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Reinstalls reports whether an update in place wipes a machine.
func (c *Catalog) Reinstalls(before, after *tfstate.Resource) bool {
	m := c.Machine(before.Type)
	return m != nil && slices.ContainsFunc(m.Reinstall, func(path string) bool {
		return !slices.Equal(Paths{path}.leaves(before), Paths{path}.leaves(after))
	})
}

// leaves returns the scalars at any depth, without those that stand for "not set".
func (p Paths) leaves(r *tfstate.Resource) []string {
	var texts []string
	var walk func(v tfstate.Value) bool
	walk = func(v tfstate.Value) bool {
		if text := v.Text(); text != "" && text != "false" {
			texts = append(texts, text)
		}
		for _, part := range v.All() {
			walk(part)
		}
		return true
	}
	for _, path := range p {
		visit(r, path, walk)
	}
	return texts
}

// Shrinks reports whether a pool is to have fewer members.
func (p *Pool) Shrinks(before, after *tfstate.Resource) bool {
	return slices.ContainsFunc(p.Size, func(path string) bool {
		was, _ := Paths{path}.First(before)
		willBe, _ := Paths{path}.First(after)
		from, _ := strconv.Atoi(was)
		to, err := strconv.Atoi(willBe)
		return err == nil && to < from
	})
}

// referringWords are in the types that only speak of another resource's address.
var referringWords = []string{
	"dns", "record", "records", "recordset", "rrset", "rule", "rules", "firewall", "acl", "secgroup", "security", "route",
	"attachment", "attach", "association", "associate", "member", "target", "backend",
	"file", "object", "parameter", "null", "time", "random", "tls", "ansible",
}

// HeldAddresses yields the texts of a resource that may be addresses which end with it.
// A DNS record, a rule, an attachment, a file and a trigger have none. An unknown machine, such as acme_file_server, has.
func (c *Catalog) HeldAddresses(r *tfstate.Resource) iter.Seq[string] {
	return func(yield func(string) bool) {
		if r.Data || (onlyRefers(r.Type) && c.Machine(r.Type) == nil && !c.Suspects(r.Type)) {
			return
		}
		for i, a := range r.Attributes {
			if strings.HasPrefix(a.Name, "trigger") || strings.HasPrefix(a.Name, "tags") {
				continue
			}
			held := tfstate.Resource{Attributes: r.Attributes[i : i+1]}
			for text := range held.Texts() {
				if address, _, _ := strings.Cut(text, "/"); address != "" && !yield(address) {
					return
				}
			}
		}
	}
}

func onlyRefers(resourceType string) bool {
	for word := range strings.SplitSeq(resourceType, "_") {
		if slices.Contains(referringWords, word) {
			return true
		}
	}
	return false
}
