// Package rules applies the user's rules to a draft: hostnames, rename, host_vars, compose, filter,
// groups, keyed_groups, static_hosts and members.
//
// Compile gives a Program, which does not change. A pass runs some of its rules over the hosts,
// and a scope gives their expressions the names of one host. The rules follow Ansible's constructed
// plugin: no variable of compose sees another, and no rule sees the groups that another makes.
//
// They differ in being loud. Ansible skips a rule that fails. Here only a missing value skips it,
// and a name that no host has is an error, as it is probably mistyped.
package rules

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// A Program is compiled rules. It does not change, but its results share the values of its variables.
type Program struct {
	rules *options.Options

	hostnames  []hostnameRule
	compose    []*rule
	filter     *rule
	conditions []*rule
	keyed      []keyedRule

	names map[string]bool // that the expressions start from
}

// A rule is a compiled expression with its place in the config.
type rule struct {
	expr        *expr.Expr
	key         string
	makes       string // the variable or group
	namesSecret bool
}

// A hostnameRule is an expression, or tag:KEY with any filters after it.
type hostnameRule struct {
	key        string
	expression *rule
	tag        string
}

// Compile checks the rules and compiles their expressions.
func Compile(rules *options.Options) (*Program, error) {
	if err := cmp.Or(checkGlobs(rules.Members), checkNames(rules)); err != nil {
		return nil, err
	}
	c := &compiler{names: map[string]bool{}}
	p := &Program{rules: rules, names: c.names}
	for i, source := range rules.Hostnames {
		p.hostnames = append(p.hostnames, c.hostname("hostnames."+strconv.Itoa(i), source))
	}
	p.compose = c.each("compose", rules.Compose)
	if rules.Filter != "" {
		p.filter = c.rule(expr.Compile, "filter", rules.Filter)
	}
	p.conditions = c.each("groups", rules.Groups)
	for i, k := range rules.KeyedGroups {
		p.keyed = append(p.keyed, c.keyed("keyed_groups."+strconv.Itoa(i), k))
	}
	if c.err != nil {
		return nil, c.err
	}
	return p, nil
}

// Unfiltered returns the program without its filter.
func (p *Program) Unfiltered() *Program {
	unfiltered := *p
	unfiltered.filter = nil
	return &unfiltered
}

// Uses reports whether an expression starts from that name.
func (p *Program) Uses(name string) bool { return p.names[name] }

// A compiler's first error sticks.
type compiler struct {
	names map[string]bool
	err   error
}

func (c *compiler) fail(key string, err error) {
	if c.err == nil {
		c.err = options.Blame(key, err)
	}
}

func (c *compiler) rule(compile func(string) (*expr.Expr, error), key, source string) *rule {
	compiled, err := compile(source)
	if err != nil {
		c.fail(key, err)
		return &rule{}
	}
	for _, path := range compiled.Paths {
		c.names[path[0]] = true
	}
	return &rule{expr: compiled, key: key, namesSecret: namesSecret(compiled.Paths)}
}

func (c *compiler) each(key string, sources map[string]string) []*rule {
	var rules []*rule
	for _, name := range sortedKeys(sources) {
		r := c.rule(expr.Compile, key+"."+name, sources[name])
		r.makes = name
		rules = append(rules, r)
	}
	return rules
}

func (c *compiler) hostname(key, source string) hostnameRule {
	rest, isTag := strings.CutPrefix(source, "tag:")
	if !isTag {
		return hostnameRule{key: key, expression: c.rule(expr.Compile, key, source)}
	}
	tag, filters, hasFilters := strings.Cut(rest, "|")
	r := hostnameRule{key: key, tag: strings.TrimSpace(tag)}
	if r.tag == "" {
		c.fail(key, errors.New("tag: needs a key, as in tag:Name"))
	}
	if hasFilters {
		r.expression = c.rule(expr.Compile, key, tagVariable+" |"+filters)
	}
	return r
}

func (c *compiler) keyed(key string, k mapping.KeyedGroup) keyedRule {
	if k.DefaultValue != nil && k.TrailingSeparator != nil {
		c.fail(key, errors.New(`"default_value" and "trailing_separator" cannot be combined`))
	}
	keyed := keyedRule{KeyedGroup: k, separator: "_", value: c.rule(expr.Compile, key, k.Key)}
	if k.Separator != nil {
		keyed.separator = *k.Separator
	}
	if jsonvar.LooksLikeTemplate(k.ParentGroup) {
		keyed.parent = c.rule(expr.CompileTemplate, key, k.ParentGroup)
	}
	return keyed
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
