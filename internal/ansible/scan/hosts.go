package scan

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/jinja"
)

// A marker stands for a target's hosts among the values of a template. No name has this byte.
const markerStart = "\x01"

func (t Target) marker() string { return markerStart + string(rune('0'+t.Kind)) + t.Name }

// targetsOf returns the hosts that a value can name.
func targetsOf(v value) []Target {
	var targets []Target
	for _, text := range v(query{mode: hostsOnly}) {
		marker, isMarker := strings.CutPrefix(text, markerStart)
		switch {
		case isMarker:
			targets = append(targets, Target{TargetKind(marker[0] - '0'), marker[1:]})
		case strings.Contains(text, unknown):
			targets = append(targets, Target{Kind: Everything})
		default:
			targets = append(targets, Target{Host, text})
		}
	}
	return targets
}

func (s scope) read(t Target, variables ...string) {
	if t.Kind == itself {
		return
	}
	s.own.NeedsAll = s.own.NeedsAll || t.Kind == PlayHosts
	for _, variable := range variables {
		s.own.Reads = append(s.own.Reads, Read{t, variable, s.where()})
	}
}

func (s scope) readGroups(t jinja.Term) {
	isNamed := len(t.Steps) > 0 && t.Steps[0].Kind == jinja.Member
	isMethod := len(t.Steps) > 1 && t.Steps[1].Kind == jinja.Call
	if isNamed && !isMethod {
		s.read(Target{Group, t.Steps[0].Name}, "")
	} else {
		s.read(Target{Kind: Everything}, "")
	}
}

// readHostvars takes hostvars[HOST][VARIABLE], of which either may be missing.
func (s scope) readHostvars(t jinja.Term) {
	steps := slices.DeleteFunc(slices.Clone(t.Steps), func(step jinja.Step) bool { return step.Name == "default" })
	end := slices.IndexFunc(steps, func(step jinja.Step) bool { return step.Kind == jinja.Call || step.Kind == jinja.Filter })
	switch {
	case end > 0 && steps[end].Kind == jinja.Call: // the step before it is a method
		steps = steps[:end-1]
	case end >= 0:
		steps = steps[:end]
	}
	if len(steps) == 0 {
		s.read(Target{Kind: Everything}, unknown)
		return
	}
	var keys []value
	for _, step := range steps {
		if step.Kind == jinja.Member {
			keys = append(keys, constant(step.Name))
		} else {
			keys = append(keys, s.codeValue(step.Args))
		}
	}
	s.readVariables(keys[0], keys[1:])
}

// readExtract takes HOSTS | map('extract', hostvars, KEYS) and HOST | extract(hostvars, KEYS). It reports whether the step is one.
func (s scope) readExtract(hosts jinja.Term, step jinja.Step) bool {
	if step.Kind != jinja.Filter || (step.Name != "map" && step.Name != "extract") {
		return false
	}
	args, named := step.Args.Args()
	if step.Name == "map" && len(args) > 0 {
		filter, _ := args[0].Literal()
		step.Name, args = filter[strings.LastIndexByte(filter, '.')+1:], args[1:]
	}
	if step.Name != "extract" || len(args) == 0 || !args[0].IsName("hostvars") || named != nil {
		return false
	}
	var keys []value
	for _, arg := range args[1:] {
		s.readExpr(arg)
		path := []jinja.Expr{arg}
		if len(arg) == 1 && arg[0].Kind == jinja.Bracket {
			path, _ = arg[0].Items.Args()
		}
		for _, key := range path {
			keys = append(keys, s.codeValue(key))
		}
	}
	s.readVariables(s.termValue(hosts), keys)
	return true
}

// readVariables notes a read of some hosts. keys is the path into their variables.
func (s scope) readVariables(hosts value, keys []value) {
	key := func(i int) []string {
		if i >= len(keys) {
			return []string{unknown}
		}
		return keys[i](query{mode: literalParts})
	}
	variables := key(0)
	if slices.Contains(variables, "ansible_facts") {
		variables = nil
		for _, fact := range key(1) {
			variables = append(variables, "ansible_"+strings.TrimPrefix(fact, "ansible_"), fact)
		}
	}
	if slices.Contains(variables, "groups") { // every host has them all
		s.read(Target{Kind: Everything}, "")
	}
	for _, target := range targetsOf(hosts) {
		s.read(target, variables...)
	}
}

// IsLocalhost reports whether Ansible takes a name for the controller.
func IsLocalhost(name string) bool {
	return name == "localhost" || name == "127.0.0.1" || name == "::1"
}

// readDelegate notes a task's delegate_to, and reports whether that may be the controller.
func (s scope) readDelegate(hosts value) (mayBeController bool) {
	for _, target := range targetsOf(hosts) {
		if target.Kind == Host && IsLocalhost(target.Name) {
			mayBeController = true
			continue
		}
		s.read(target, "ansible_host", "ansible_port", "ansible_user", "ansible_python_interpreter")
	}
	return mayBeController
}
