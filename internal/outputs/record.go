package outputs

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// addressFields are the spellings of an address to choose from, best first.
var addressFields = []struct {
	name string
	kind address.Kind
}{
	{"public_ip", address.Public}, {"public_ipv4", address.Public}, {"public_ip_address", address.Public},
	{"ip", address.ByRange}, {"ip_address", address.ByRange}, {"ipv4_address", address.ByRange}, {"ipv4", address.ByRange},
	{"address", address.ByRange},
	{"private_ip", address.Private}, {"private_ipv4", address.Private}, {"private_ip_address", address.Private},
	{"ipv6_address", address.ByRange}, {"ipv6", address.ByRange},
}

// record reads an object as a record, if it has an address field.
func (p *parser) record(v tfstate.Value) (Entry, bool) {
	var space [16]tfstate.Attribute
	object := tfstate.Resource{Attributes: space[:0]}
	for key, field := range v.All() {
		if field.Kind() != tfstate.Null && field.JSON() != `""` {
			object.Attributes = append(object.Attributes, tfstate.Attribute{Name: key, Value: field})
		}
	}
	text := func(key string) string { return object.Get(key).Text() }

	e := Entry{Shape: Record, Fields: v, ID: text("id"), Name: cmp.Or(text("name"), text("hostname")), HasAnsibleHost: text("ansible_host") != ""}
	if object.Get("group").Kind() == tfstate.String && !secret.Text(text("group")) {
		e.Role = text("group")
	}
	port := cmp.Or(text("ansible_port"), text("port"))
	e.Port, _ = strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(port), ".0"), 10, 64) // some tools write 22 as 22.0
	e.Explicit = e.HasAnsibleHost || e.Port == 22
	e.setHost(cmp.Or(text("ansible_host"), text("host")))
	for _, field := range addressFields {
		if a, ok := address.Parse(text(field.name), field.kind); ok && !isRange(text(field.name)) && (a.IP().IsValid() || !isTerraformAddress(a.Text)) {
			a.From = field.name
			e.Addresses = append(e.Addresses, a)
		}
	}
	meantAsHost := e.Explicit || p.named
	switch {
	case meantAsHost && e.Host == nil && cmp.Or(text("ansible_host"), text("host")) != "":
		p.err = errors.New("a record's host is neither an IP address nor a DNS name")
	case e.Host == nil && len(e.Addresses) == 0:
		return Entry{}, false
	case meantAsHost && port != "" && (e.Port < 1 || e.Port > 65535) && !jsonvar.LooksLikeTemplate(port):
		p.err = errors.New("a record's port is not a number from 1 to 65535")
	}

	slices.SortFunc(object.Attributes, func(a, b tfstate.Attribute) int { return cmp.Compare(a.Name, b.Name) })
	if e.Port != 0 {
		e.Vars = append(e.Vars, inventory.Field{Key: "ansible_port", Value: e.Port})
	}
	for _, field := range object.Attributes {
		e.take(field.Name, field.Value)
	}
	return e, true
}

func (e *Entry) setHost(text string) {
	kind := address.ByRange
	if address.IsName(text) {
		kind = address.DNS
	}
	if a, ok := address.Parse(text, kind); ok {
		a.From = "host"
		e.Host, e.Addresses = a.Text, append(e.Addresses, a)
	} else if e.HasAnsibleHost && jsonvar.LooksLikeTemplate(text) {
		e.Host = text
	}
}

// isRange tells 10.0.0.0/24, a network, from 10.0.0.5/24, an address in it.
func isRange(text string) bool {
	if !strings.Contains(text, "/") {
		return false
	}
	prefix, err := netip.ParsePrefix(text)
	return err == nil && !prefix.IsSingleIP() && prefix == prefix.Masked()
}

// isTerraformAddress tells aws_instance.web from a DNS name.
func isTerraformAddress(text string) bool { return strings.Contains(text, "_") }

// take sorts one field of a record into a group, a variable or nothing.
func (e *Entry) take(key string, field tfstate.Value) {
	switch {
	case key == "host", key == "ansible_host", key == "ansible_port" && e.Port != 0:
		return // read already, as the address
	case key == "user":
		if _, set := e.Vars.Get("ansible_user"); !set && field.Kind() == tfstate.String {
			e.Vars.Set("ansible_user", field.Text())
		}
	case key == "groups":
		names := strings.Split(field.Text(), ",")
		for _, name := range field.All() {
			names = append(names, name.Text())
		}
		for _, name := range names {
			if name = strings.TrimSpace(name); name != "" {
				e.Groups = append(e.Groups, Membership{Group: name})
			}
		}
	case strings.HasPrefix(key, "ansible_"): // written for Ansible, so it leaves even if it is secret
		e.Vars.Set(key, jsonvar.Parse(field.JSON()))
	case isVariableName(key):
		if value, ok := (secret.Filter{}).Apply([]string{key}, jsonvar.Parse(field.JSON())); ok {
			e.Vars = append(e.Vars, inventory.Field{Key: key, Value: value})
		}
	}
}

// isVariableName reports whether Ansible takes name for a variable without complaint.
func isVariableName(name string) bool {
	switch name {
	// Playbook keywords, Jinja's and Python's words, and Ansible's own variables.
	case "", "action", "always", "any_errors_fatal", "args", "async", "async_val", "become", "become_exe", "become_flags",
		"become_method", "become_user", "block", "changed_when", "check_mode", "collections", "connection", "debugger",
		"delay", "delegate_facts", "delegate_to", "diff", "environment", "fact_path", "failed_when", "force_handlers",
		"gather_facts", "gather_timeout", "handlers", "hosts", "ignore_errors", "ignore_unreachable", "local_action", "loop",
		"loop_control", "loop_with", "max_fail_percentage", "module_defaults", "name", "no_log", "notify", "order", "poll",
		"port", "post_tasks", "pre_tasks", "register", "remote_user", "rescue", "retries", "roles", "run_once", "serial",
		"strategy", "tags", "tasks", "throttle", "timeout", "until", "validate_argspec", "vars", "vars_files", "vars_prompt",
		"when", "with_",
		"lookup", "query", "q", "now", "undef", "omit", "range", "dict", "lipsum", "cycler", "joiner", "namespace",
		"true", "false", "none", "True", "False", "None", "and", "as", "assert", "await", "break", "class", "continue", "def",
		"del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
		"nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
		"groups", "group_names", "hostvars", "inventory_hostname", "inventory_hostname_short", "inventory_dir",
		"inventory_file", "playbook_dir", "play_hosts", "role_name", "role_names", "role_path":
		return false
	}
	return !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || (r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r))
	})
}
