package scan

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// keywords are the keys of a task that are not its module.
var keywords = lists.Set(strings.Fields(`name args vars tags when loop loop_control register notify listen until retries delay
	changed_when failed_when ignore_errors ignore_unreachable any_errors_fatal run_once delegate_to delegate_facts throttle timeout
	become become_user become_method become_flags become_exe remote_user port connection environment module_defaults collections
	async poll check_mode diff no_log debugger block rescue always`))

// A task is a place in a list of tasks, with what it inherits from its blocks.
type task struct {
	scope
	isOnController bool
	isOnce         bool
	isConditional  bool // some hosts may skip it
	delegatesFacts bool
}

func (t task) readTasks(list *yaml.Node) {
	for _, n := range yamlfile.Items(list) {
		t.readTask(n)
	}
}

func (t task) readTask(n *yaml.Node) {
	t.line = n.Line
	pairs := pairsOf(n)
	t = t.withLoop(pairs).withKeywords(pairs)
	register := valueAt(pairs, "register")
	if register != nil {
		t.own.Sets = append(t.own.Sets, register.Value)
		t.scanner.variables.define(register.Value, constant(unknown))
		t.own.SharesOnce = t.own.SharesOnce || t.isOnce
	}
	for _, pair := range pairs {
		switch key := pair.Key.Value; {
		case key == "block" || key == "rescue" || key == "always":
			t.readTasks(pair.Value)
			continue
		case !keywords[key] && !strings.HasPrefix(key, "with_"):
			t.readModule(callOf(key, pair.Value, valueAt(pairs, "args")))
		}
		if pair.Key.Value != "name" { // it only labels the output
			t.readPair(pair.Key, pair.Value)
		}
	}
}

// withLoop binds the task's loop variable.
func (t task) withLoop(pairs []yamlfile.Pair) task {
	var items value
	for _, pair := range pairs {
		outside, terms := t.scope, t.valueOf(pair.Value)
		if pair.Key.Value == "loop" {
			items = terms
		}
		if lookup, isLoop := strings.CutPrefix(pair.Key.Value, "with_"); isLoop {
			t.readLookup(lookup, terms)
			items = func(q query) []string { return outside.lookupValues(lookup, terms, q) }
		}
	}
	if items == nil {
		return t
	}
	name := "item"
	if renamed := valueAt(pairsOf(valueAt(pairs, "loop_control")), "loop_var"); renamed != nil {
		name = renamed.Value
	}
	t.scanner.variables.define(name, items) // for the files that it includes
	t.scope = t.with(name, items)
	t.isConditional = true
	return t
}

// withKeywords takes those that a play, a role, a block and a task have in common.
func (t task) withKeywords(pairs []yamlfile.Pair) task {
	for _, pair := range pairs {
		switch pair.Key.Value {
		case "vars":
			t.defineAll(pair.Value)
		case "when":
			t.isConditional = true
		case "run_once":
			t.isOnce = mayBeTrue(pair.Value)
			t.own.RunsOnce = t.own.RunsOnce || t.isOnce
		case "delegate_facts":
			t.delegatesFacts = mayBeTrue(pair.Value)
		case "delegate_to":
			t.isOnController = t.readDelegate(t.valueOf(pair.Value))
		case "connection":
			t.isOnController = t.isOnController || shortName(pair.Value.Value) == "local"
		case "local_action":
			t.isOnController = true
		case "module_defaults":
			for _, defaults := range pairsOf(pair.Value) {
				t.readArguments(callOf(defaults.Key.Value, defaults.Value, nil))
			}
		case "collections":
			for _, name := range yamlfile.Items(pair.Value) {
				t.scanner.namedCollections[name.Value] = true
			}
		}
	}
	return t
}

// readPlay takes a play, or a line that imports a playbook.
func (t task) readPlay(n *yaml.Node) {
	t.line = n.Line
	pairs := pairsOf(n)
	t = t.withKeywords(pairs)
	for _, pair := range pairs {
		switch pair.Key.Value {
		case "pre_tasks", "tasks", "post_tasks", "handlers":
			t.readTasks(pair.Value)
		case "roles":
			t.readRoles(pair.Value)
		case "vars_files":
			t.refer(variablesFile, t.valueOf(pair.Value))
			t.readNode(pair.Value)
		case "vars_prompt":
			for _, prompt := range yamlfile.Items(pair.Value) {
				t.scanner.variables.define(cmp.Or(yamlfile.Get(prompt, "name"), prompt).Value, constant(unknown))
			}
			t.readNode(pair.Value)
		case "name", "hosts": // a play on a template may match any host, whatever that reads
		default:
			t.readPair(pair.Key, pair.Value)
		}
	}
}

// readRoles takes a play's roles, or a role's dependencies. Their other keys are keywords and parameters.
func (t task) readRoles(list *yaml.Node) {
	for _, n := range yamlfile.Items(list) {
		t.line = n.Line
		pairs := pairsOf(n)
		name := cmp.Or(valueAt(pairs, "role"), valueAt(pairs, "name"), valueAt(pairs, "src"), n)
		role := t.withKeywords(pairs)
		role.isConditional = false // every host meets its tasks, even one that skips them
		role.include(roleName, t.valueOf(name))
		t.defineAll(n)
		t.readNode(n)
	}
}

// include refers to tasks, which inherit this one's keywords.
func (t task) include(kind referenceKind, name value) {
	t.references = append(t.references, &reference{task: t, kind: kind, value: name})
}

func mayBeTrue(n *yaml.Node) bool {
	isTrue, isPlain := yamlfile.Bool(n.Value)
	return isTrue || !isPlain
}

// pairsOf returns the entries of a map, and none for anything else.
func pairsOf(n *yaml.Node) []yamlfile.Pair {
	if n == nil || n.Kind != yaml.MappingNode {
		return nil
	}
	var own, merged []yamlfile.Pair
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value != "<<" {
			own = append(own, yamlfile.Pair{Key: pair[0], Value: pair[1]})
			continue
		}
		for _, other := range yamlfile.Items(pair[1]) {
			merged = append(merged, pairsOf(other)...)
		}
	}
	return append(merged, own...)
}

// valueAt returns the last value of a key, as that is the one that Ansible takes.
func valueAt(pairs []yamlfile.Pair, key string) *yaml.Node {
	for _, pair := range slices.Backward(pairs) {
		if pair.Key.Value == key {
			return pair.Value
		}
	}
	return nil
}
