package scan

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/ansible/jinja"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// A call is a module with its arguments, however the task spells them.
type call struct {
	module string
	args   []yamlfile.Pair // what has no name is under freeForm
	inline string          // the arguments as they are written, if that is on one line
}

const freeForm = "_raw_params"

var namedArgument = words.LazyRegexp(`(?s)^(\w+|\{\{.*?\}\}\w*)=(.*)$`)

func callOf(key string, n, more *yaml.Node) call {
	c := call{module: key, args: slices.Concat(pairsOf(more), pairsOf(n))}
	text := n.Value
	if key == "action" || key == "local_action" {
		c.module, text, _ = strings.Cut(strings.TrimSpace(cmp.Or(valueAt(c.args, "module"), n).Value), " ")
		c.args = append(c.args, pairsOf(valueAt(c.args, "args"))...)
	}
	c.module, c.inline = shortName(c.module), text
	add := func(name, value string) {
		c.args = append(c.args, yamlfile.Pair{Key: textNode(name, n.Line), Value: textNode(value, n.Line)})
	}
	var rest []string
	for _, word := range shell.Split(text) {
		if match := namedArgument().FindStringSubmatch(word); match != nil {
			add(match[1], match[2])
		} else {
			rest = append(rest, word)
		}
	}
	if rest != nil {
		add(freeForm, strings.Join(rest, " "))
	}
	if more != nil && isTemplate(more) {
		add(freeForm, more.Value)
	}
	return c
}

// arg returns the value of the first of some arguments that the call has.
func (c call) arg(names ...string) *yaml.Node {
	for _, name := range names {
		if n := valueAt(c.args, name); n != nil {
			return n
		}
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
}

// factsOf has the facts that Ansible's own modules set.
var factsOf = map[string]string{"package_facts": "packages", "service_facts": "services", "getent": "getent_*", "mount_facts": "*mount*"}

// onFirstHost are the actions that Ansible takes once for all hosts of a play, without run_once.
var onFirstHost = lists.Set(strings.Fields(`add_host pause end_play end_batch`))

func (t task) readModule(c call) {
	t.scanner.noteCollection(c.module)
	if onFirstHost[c.module] || (c.module == "meta" && onFirstHost[c.arg(freeForm).Value]) {
		t.own.RunsOnce = true
	}
	switch c.module {
	case "import_tasks", "import_role":
		t.isConditional = false // every host meets its tasks, even one that skips them
		t.readInclude(c)
	case "include", "include_tasks", "include_role":
		t.readInclude(c)
	case "include_vars":
		t.include(includedVariables, t.valueOf(c.arg("file", "dir", freeForm)))
		t.set(t.namesIn(c.arg("name"))...)
	case "set_fact":
		t.readSetFact(c)
	case "add_host":
		t.readAddHost(c)
	case "group_by":
		t.makes(c.arg("key"), c.arg("parents"))
	case "meta":
		t.endsHosts = t.endsHosts || c.arg(freeForm).Value == "end_host" || c.arg(freeForm).Value == "end_role"
	case "debug", "assert", "fail":
		if _, code, isInline := strings.Cut(c.inline, "var="); isInline && !jsonvar.LooksLikeTemplate(code) {
			t.readExpr(jinja.ParseExpr(strings.Trim(code, `"'`)))
		}
	case "setup", "gather_facts":
		t.own.RunsSetup = true
		isPlain := lists.Every(c.args, func(arg yamlfile.Pair) bool { return arg.Key.Value != "fact_path" })
		t.own.SetsFacts = t.own.SetsFacts || !isPlain
	default:
		t.readOtherModule(c)
	}
}

func (t task) readInclude(c call) {
	t = t.withKeywords(pairsOf(c.arg("apply")))
	if strings.HasSuffix(c.module, "_role") {
		t.include(roleName, t.valueOf(c.arg("name", "role")))
		return
	}
	t.defineAll(&yaml.Node{Kind: yaml.MappingNode, Content: flatten(c.args)})
	t.include(tasksFile, t.valueOf(c.arg("file", freeForm)))
}

func flatten(pairs []yamlfile.Pair) []*yaml.Node {
	var nodes []*yaml.Node
	for _, pair := range pairs {
		nodes = append(nodes, pair.Key, pair.Value)
	}
	return nodes
}

func (t task) namesIn(n *yaml.Node) []string { return t.nodeValues(n, query{mode: literalParts}) }

// set notes the variables that the task gives a host.
func (t task) set(names ...string) {
	t.own.Sets = append(t.own.Sets, names...)
	t.own.SharesOnce = t.own.SharesOnce || (t.isOnce && len(names) > 0)
	if t.delegatesFacts {
		t.own.Shares = append(t.own.Shares, names...)
	}
}

func (t task) readSetFact(c call) {
	for _, arg := range c.args {
		switch arg.Key.Value {
		case "cacheable":
		case freeForm:
			t.set(unknown)
		default:
			t.set(t.namesIn(arg.Key)...)
			t.scanner.variables.define(arg.Key.Value, t.valueOf(arg.Value))
		}
	}
}

func (t task) readAddHost(c call) {
	t.own.AddsHosts = true
	for _, arg := range c.args {
		switch arg.Key.Value {
		case "groups", "group", "groupname":
			t.makes(arg.Value)
		case "name", "host", "hostname":
		case freeForm:
			t.own.Makes = append(t.own.Makes, unknown)
		default:
			t.own.Shares = append(t.own.Shares, t.namesIn(arg.Key)...)
			t.scanner.variables.define(arg.Key.Value, t.valueOf(arg.Value))
		}
	}
}

func (t task) makes(groups ...*yaml.Node) {
	for _, n := range groups {
		for _, names := range t.namesIn(n) {
			for name := range strings.SplitSeq(names, ",") {
				t.own.Makes = append(t.own.Makes, strings.TrimSpace(name))
			}
		}
	}
}

func (t task) readOtherModule(c call) {
	name := c.module[strings.LastIndexByte(c.module, '.')+1:]
	code := t.scanner.plugins[name]
	switch {
	case factsOf[name] != "":
		t.set(factsOf[name])
	case strings.HasSuffix(name, "_facts") || strings.Contains(code, "ansible_facts") || strings.Contains(name, "{{"):
		t.own.SetsFacts = true
	}
	if inventoryInPython().MatchString(code) {
		t.read(Target{Kind: Everything}, unknown)
	}
	t.readArguments(c)
}

var inventoryInPython = words.LazyRegexp(`["'](hostvars|groups|ansible_play_hosts\w*)["']`)

// uploaders take their src from the controller. The src of most other modules is on the host.
var uploaders = lists.Set(strings.Fields(`copy unarchive synchronize assemble patch uri win_copy net_put`))

// downloaders write a file of the host to the controller.
var downloaders = lists.Set(strings.Fields(`fetch net_get`))

// readArguments notes the controller's files that a module may read or write.
func (t task) readArguments(c call) {
	isRemote, _ := yamlfile.Bool(c.arg("remote_src").Value)
	isPull := c.arg("mode").Value == "pull"
	rendersTemplates := strings.Contains(c.module, "template")
	for _, arg := range c.args {
		name, v := arg.Key.Value, t.valueOf(arg.Value)
		switch {
		case name == "template" || (name == "src" && rendersTemplates):
			t.refer(templateFile, v)
		case name == freeForm && (rendersTemplates || uploaders[c.module]): // a variable has the arguments
			t.refer(templateFile, func(q query) []string { return v(query{member: "src", mode: q.mode}) })
			t.refer(plainFile, func(q query) []string { return v(query{member: "src", mode: q.mode}) })
		case name == "src" && uploaders[c.module] && !isRemote && !isPull:
			t.refer(plainFile, v)
		case c.module == "script" && (name == freeForm || name == "cmd"):
			t.refer(plainFile, func(q query) []string { return lists.Map(v(q), firstWord) })
		case name == "dest" && (downloaders[c.module] || isPull):
			t.refer(fetchedFile, v)
		case name == "dest" || name == "creates":
			t.include(writtenFile, v)
		case strings.HasSuffix(name, "_start_string"):
			t.read(Target{Kind: Everything}, unknown) // with other delimiters, the template's code cannot be found
		case name != "content" && name != "line" && name != "block":
			t.include(argument, v)
		}
	}
}

func firstWord(line string) string {
	return append(shell.Split(line), "")[0]
}
