package convert

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// An hcpFile is the options of HashiCorp's plugin that become other keys here.
type hcpFile struct {
	*writer
	options inventory.Map
}

var (
	hcpShared     = strings.Fields("compose groups keyed_groups leading_separator strict")
	hcpTranslated = strings.Fields(`source tfe_address organization workspace workspace_id workspace_filters
		search_child_modules hosts_from hostnames include_filters exclude_filters`)
	hcpLacking = map[string]string{
		"tfe_token":                  "the token comes from terraform login, or from TF_TOKEN_ and the server's name",
		"provider_mapping":           `every known machine type gives hosts, and "resource_types" defines others`,
		"hostvars_prefix":            `variables keep their names, and "compose" can add others`,
		"hostvars_suffix":            `variables keep their names, and "compose" can add others`,
		"enable_parallel_processing": "workspaces are always read in parallel",
		"concurrency":                "workspaces are always read in parallel",
	}
)

func convertHCP(w *writer, pairs []yamlfile.Pair) error {
	h := &hcpFile{writer: w}
	var shared []yamlfile.Pair
	for _, pair := range pairs {
		key := pair.Key.Value
		switch {
		case key == "plugin":
			continue
		case slices.Contains(hcpShared, key):
			shared = append(shared, pair)
		case slices.Contains(hcpTranslated, key):
			value, err := yamlfile.Value(pair.Value)
			if err != nil {
				return err
			}
			h.options.Set(key, value)
		case strings.HasPrefix(key, "cache"):
			w.note("%s has no counterpart: nothing is cached", key)
		default:
			w.note("%s has no counterpart: %s", key, cmp.Or(hcpLacking[key], "it is left out"))
		}
	}
	if err := h.writeSources(); err != nil {
		return err
	}
	h.writeHosts()
	h.writeHostnames()
	h.writeFilter()
	for _, pair := range shared {
		if err := w.copy(pair.Key.Value, pair.Value); err != nil {
			return err
		}
	}
	return nil
}

func (h *hcpFile) items(key string) []any {
	value, _ := h.options.Get(key)
	return jsonvar.Items(value)
}

func (h *hcpFile) readsOutputs() bool { return h.options.Text("source") == "outputs" }

func (h *hcpFile) writeSources() error {
	if h.IsPinned("sources") {
		return nil
	}
	for _, key := range []string{"tfe_address", "organization", "workspace"} {
		if jsonvar.LooksLikeTemplate(h.options.Text(key)) {
			return hint.Errorf("%s is a template, which has no counterpart", key).Hint("%s", nameTheSource)
		}
	}
	if h.options.Text("workspace_id") != "" {
		return errors.New("workspace_id has no counterpart" + hint.Next + nameTheSource)
	}
	server, err := url.Parse(cmp.Or(h.options.Text("tfe_address"), "https://app.terraform.io"))
	organization := h.options.Text("organization")
	filters := jsonvar.Member[inventory.Map](h.options, "workspace_filters")
	lacksWorkspace := h.options.Text("workspace") == "" && len(filters) == 0
	if err != nil || server.Host == "" || organization == "" || lacksWorkspace {
		return errors.New("it names no server, organization or workspace" + hint.Next + nameTheSource)
	}
	workspace := cmp.Or(h.options.Text("workspace"), filters.Text("wildcard_name"), "*")
	if workspace == "*" && filters.Text("name_search") != "" {
		workspace = "*" + filters.Text("name_search") + "*"
	}
	for _, f := range filters {
		isOnlySearch := f.Key == "name_search" && filters.Text("wildcard_name") == ""
		isKept := f.Key == "tags" || f.Key == "wildcard_name" || isOnlySearch
		if !isKept && f.Key != "sort" && f.Key != "page_size" {
			h.note("workspace_filters.%s has no counterpart, so more workspaces may be read. Narrow them by name or by tags", f.Key)
		}
	}
	tags, hasTags := filters.Get("tags")
	if !hasTags {
		h.set("sources", []any{"remote://" + server.Host + "/" + organization + "/" + workspace})
		return nil
	}
	cloud := inventory.Map{
		{Key: "hostname", Value: server.Host}, {Key: "organization", Value: organization},
		{Key: "workspaces", Value: inventory.Map{{Key: "tags", Value: tags}}},
	}
	h.set("sources", []any{inventory.Map{{Key: "backend", Value: "cloud"}, {Key: "config", Value: cloud}, {Key: "workspace", Value: workspace}}})
	return nil
}

const nameTheSource = "add the workspace to the command, as remote://app.terraform.io/ORGANIZATION/WORKSPACE"

func (h *hcpFile) writeHosts() {
	if !h.readsOutputs() {
		h.set("hosts_from", []any{"resources"})
		h.set("include_stopped", true)
		h.note("rules see a machine's attributes as before, and plays see only those that compose or attributes names")
		return
	}
	var names []any
	for _, item := range h.items("hosts_from") {
		entry, _ := item.(inventory.Map)
		names = append(names, cmp.Or(entry.Text("output"), jsonvar.Text(item)))
	}
	if names == nil {
		names = []any{"ansible_host"}
	}
	h.set("hosts_from", []any{"outputs"})
	h.set("outputs", names)
}

// hcpMachineName is the plugin's TYPE_NAME[_KEY], made from a Terraform address.
const hcpMachineName = `tf.address | regex_replace('^(module[.][^.]+[.])+|"|]', '') | replace('[', '_') | replace('.', '_')`

func (h *hcpFile) writeHostnames() {
	var hostnames []any
	for _, item := range h.items("hostnames") {
		entry, isMap := item.(inventory.Map)
		if !isMap {
			entry = inventory.Map{{Key: "name", Value: item}}
		}
		if entry.Text("name") == "output_name" {
			h.note(`hostnames: output_name has no counterpart. Use "rename" to name such a host`)
			continue
		}
		name := namePart(entry.Text("name"))
		if entry.Text("prefix") != "" {
			prefix := namePart(entry.Text("prefix")) + " | default(" + expr.Repr(entry.Text("prefix")) + ")"
			name = "(" + prefix + ") ~ " + expr.Repr(cmp.Or(entry.Text("separator"), "_")) + " ~ " + name
		}
		hostnames = append(hostnames, name)
	}
	if h.readsOutputs() {
		h.note("a host that hostnames does not name is called by its own name, key or address, not WORKSPACE_OUTPUT_INDEX")
	} else {
		hostnames = append(hostnames, hcpMachineName)
	}
	if hostnames != nil {
		h.set("hostnames", hostnames)
	}
}

func namePart(source string) string {
	tag, isTag := strings.CutPrefix(source, "tag:")
	key, value, hasValue := strings.Cut(tag, "=")
	switch {
	case !isTag:
		return field(source)
	case hasValue:
		return fmt.Sprintf("(%s if tags[%s] == %s)", expr.Repr(key+"_"+value), expr.Repr(key), expr.Repr(value))
	}
	return "tags[" + expr.Repr(key) + "]"
}

// field turns a dotted path into an expression.
func field(path string) string {
	steps := strings.Split(strings.ReplaceAll(path, "tag:", "tags."), ".")
	text := strings.ReplaceAll(steps[0], "-", "_")
	for _, step := range steps[1:] {
		text += "[" + expr.Repr(step) + "]"
	}
	return text
}

func (h *hcpFile) writeFilter() {
	var conditions []string
	if !h.readsOutputs() && !jsonvar.Member[bool](h.options, "search_child_modules") {
		conditions = append(conditions, "not tf.address.startswith('module.')")
	}
	if included := anyOf(h.items("include_filters")); included != "" {
		conditions = append(conditions, included)
	}
	if excluded := anyOf(h.items("exclude_filters")); excluded != "" {
		conditions = append(conditions, "not "+excluded)
	}
	if conditions != nil {
		h.set("filter", strings.Join(conditions, " and "))
	}
}

// anyOf returns the condition that all the pairs of one of the filters hold.
func anyOf(filters []any) string {
	var alternatives []string
	for _, item := range filters {
		pairs, _ := item.(inventory.Map)
		var all []string
		for _, f := range pairs {
			all = append(all, field(f.Key)+" | default(none) == "+expr.Repr(f.Value))
		}
		if all != nil {
			alternatives = append(alternatives, strings.Join(all, " and "))
		}
	}
	if alternatives == nil {
		return ""
	}
	return "(" + strings.Join(alternatives, " or ") + ")"
}
