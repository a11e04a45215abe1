package cloudplugin

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An ec2Hostname is an entry of hostnames.
type ec2Hostname struct {
	name, prefix ec2NamePart
	separator    string
}

// An ec2NamePart is tag:KEY, a filter's name or a literal, with any Jinja filters after it.
type ec2NamePart struct {
	source  string
	filters expression // of the variable "name"
}

func (o *options) ec2Hostnames() []ec2Hostname {
	entries := jsonvar.Items(o.value("hostnames"))
	if len(entries) == 0 {
		entries = []any{"dns-name", "private-dns-name"}
	}
	var hostnames []ec2Hostname
	for i, entry := range entries {
		key := "hostnames." + strconv.Itoa(i)
		parts, isMap := entry.(inventory.Map)
		if !isMap {
			parts = inventory.Map{{Key: "name", Value: entry}}
		}
		name, _ := parts.Get("name")
		prefix, _ := parts.Get("prefix")
		h := ec2Hostname{name: o.ec2NamePart(key, name), prefix: o.ec2NamePart(key, prefix), separator: "_"}
		if h.name.source == "" {
			o.fail(key, "an entry needs a name")
		}
		separator, isSet := parts.Get("separator")
		if isSet {
			h.separator = o.scalar(key, separator)
		}
		hostnames = append(hostnames, h)
	}
	return hostnames
}

func (o *options) ec2NamePart(key string, value any) ec2NamePart {
	source, filters, hasFilters := strings.Cut(o.scalar(key, value), "|")
	part := ec2NamePart{source: strings.TrimSpace(source)}
	if hasFilters {
		part.filters = o.compile(key, "name | "+filters, expr.Compile)
	}
	if ec2Fields()[part.source] == "" && isOnlyEC2s(part.source) {
		o.fail(key, "a state does not contain %s"+hint.Next+"name the hosts by something else, such as tag:Name", part.source)
	}
	return part
}

// isOnlyEC2s knows the filters that the plugin would not take for a literal.
func isOnlyEC2s(name string) bool {
	const others = `affinity client-token kernel-id launch-index launch-time product-code product-code.type ramdisk-id reason
		requester-id reservation-id state-reason-code state-reason-message`
	return strings.HasPrefix(name, "network-interface.") || strings.HasPrefix(name, "block-device-mapping.") || setOf(others)[name]
}

func (h *ec2Hostname) of(m *machine, vars inventory.Map) (string, error) {
	name, err := h.name.of(m, vars)
	if name == "" || h.prefix.source == "" {
		return name, err
	}
	prefix, err := h.prefix.of(m, vars)
	if prefix == "" {
		return name, err
	}
	return withoutColons(prefix + h.separator + name), nil
}

func (p *ec2NamePart) of(m *machine, vars inventory.Map) (string, error) {
	names := []string{p.source}
	tags, isTag := strings.CutPrefix(p.source, "tag:")
	if isTag {
		names = namesFromTags(tags, jsonvar.Member[inventory.Map](vars, "tags"))
	} else if ec2Fields()[p.source] != "" {
		names, _ = ec2Values(m, vars, p.source)
	}
	if p.filters.Expr == nil || first(names) == "" {
		return withoutColons(first(names)), nil
	}
	var subject any = names[0]
	if isTag && strings.Contains(tags, ",") {
		subject = jsonvar.List(names...)
	}
	result, err := p.filters.on(inventory.Map{{Key: "name", Value: subject}})
	if err != nil {
		return "", p.filters.errorOn(m, err)
	}
	results, _ := textsAt(result, "")
	return withoutColons(first(results)), nil
}

// namesFromTags reads a list of KEY, for its value, and KEY=VALUE, for KEY_VALUE if that holds.
func namesFromTags(wanted string, tags inventory.Map) []string {
	var names []string
	for tag := range strings.SplitSeq(wanted, ",") {
		key, value, hasValue := strings.Cut(tag, "=")
		switch {
		case hasValue && tags.Text(key) == value:
			names = append(names, key+"_"+value)
		case !hasValue && tags.Text(key) != "":
			names = append(names, tags.Text(key))
		}
	}
	return names
}

// withoutColons spells a name that Ansible would read a port into as a group's name.
func withoutColons(name string) string {
	if !strings.Contains(name, ":") {
		return name
	}
	if name[0] >= '0' && name[0] <= '9' {
		name = "_" + name[1:]
	}
	return asWord(name)
}

func asWord(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, text)
}
