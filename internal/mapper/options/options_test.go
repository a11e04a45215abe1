package options

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func check(rules mapping.Rules) (*Options, error) { return Check(Options{Rules: rules}) }

func mustCheck(t *testing.T, rules mapping.Rules) *Options {
	t.Helper()
	checked, err := check(rules)
	if err != nil {
		t.Fatal(err)
	}
	return checked
}

func TestGoValuesKeepTheirTypes(t *testing.T) {
	type port uint16
	type word string
	type toggle bool
	number := 7
	cycle := []any{nil}
	cycle[0] = cycle
	for _, c := range []struct {
		value any
		want  string
	}{
		{22, "22"},
		{port(22), "22"},
		{uint64(math.MaxUint64), "18446744073709551615"},
		{float32(0.1), "0.1"},
		{2.0, "2.0"},
		{toggle(true), "true"},
		{word("{{ x }}"), `{"__ansible_unsafe":"{{ x }}"}`},
		{inventory.Template("{{ x }}"), `"{{ x }}"`},
		{[]string{"a"}, `["a"]`},
		{[2]int{1, 2}, "[1,2]"},
		{[]byte("a"), `"a"`},
		{map[string]any{"b": []int{1}, "a": nil}, `{"a":null,"b":[1]}`},
		{inventory.Map{{Key: "z", Value: 1}, {Key: "a", Value: int8(2)}}, `{"z":1,"a":2}`},
		{&number, "7"},
		{(*int)(nil), "null"},
		{json.Number("1"), "1"},
		{struct{ Port int }{22}, `{"Port":22}`},
		{netip.MustParseAddr("::1"), `"::1"`},
		{io.EOF, `"EOF"`},
		{math.NaN(), "vars.v: JSON has no such number"},
		{map[string]any{"a": math.Inf(1)}, "vars.v: JSON has no such number"},
		{make(chan int), "vars.v: a chan int cannot be a variable, as JSON cannot represent it"},
		{cycle, "vars.v: the value is nested too deeply, or contains itself"},
	} {
		got := ""
		checked, err := check(mapping.Rules{Vars: inventory.Map{{Key: "v", Value: c.value}}})
		if err == nil {
			got = string(jsonvar.Append(nil, checked.Vars[0].Value))
		} else {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("a %T gives %s, want %s", c.value, got, c.want)
		}
	}
}

func TestCheckNamesTheKeyThatIsWrong(t *testing.T) {
	broken := map[string]inventory.Map{"x": {{Key: "v", Value: math.NaN()}}}
	for key, rules := range map[string]mapping.Rules{
		"hosts_from":               {HostsFrom: []string{"", "machines"}},
		"outputs":                  {HostsFrom: []string{"resources"}, Outputs: []string{"o"}},
		"group_names":              {GroupNames: "raw"},
		"auto_groups":              {AutoGroups: []string{"tag"}},
		"address":                  {Address: []string{"near"}},
		"host_keys":                {HostKeys: "none"},
		"pools":                    {Pools: "all"},
		"ssh_from_state":           {SSHFromState: []string{"password"}},
		"static_hosts.x.v":         {StaticHosts: broken},
		"group_vars.x.v":           {GroupVars: broken},
		"host_vars.x.v":            {HostVars: broken},
		"state_vars.x":             {StateVars: map[string]string{"x": "var.a"}},
		"state_vars.in_vars_again": {StateVars: map[string]string{"in_vars_again": "output.a"}, Vars: inventory.Map{{Key: "in_vars_again"}}},
	} {
		_, err := check(rules)
		var ruleErr *mapping.RuleError
		if !errors.As(err, &ruleErr) || ruleErr.Key != key {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestChoicesTakeAnyLetterCase(t *testing.T) {
	rules := mapping.Rules{HostsFrom: []string{"Outputs", ""}, Pools: "LIVE", SSHFromState: []string{"Key"}, GroupNames: "Verbatim", HostKeys: "Per_Machine"}
	o := mustCheck(t, rules)
	if got := fmt.Sprintln(o.HostsFrom, o.Pools, o.SSHFromState, o.GroupNames, o.HostKeys); got != "[outputs] live [key] verbatim per_machine\n" {
		t.Error(got)
	}
	if rules.HostsFrom[0] != "Outputs" {
		t.Error("the caller's rules changed")
	}
}

func TestAutoGroups(t *testing.T) {
	for _, c := range []struct{ given, want []string }{
		{nil, GroupKinds},
		{[]string{"zone", "All"}, GroupKinds},
		{[]string{}, nil},
		{[]string{"Zone"}, []string{"zone"}},
	} {
		if got := mustCheck(t, mapping.Rules{AutoGroups: c.given}).AutoGroups; !slices.Equal(got, c.want) {
			t.Errorf("%#v gives %v, want %v", c.given, got, c.want)
		}
	}
}

func TestNamedOutputsChooseTheMachines(t *testing.T) {
	named := []string{"o"}
	for _, c := range []struct {
		rules mapping.Rules
		want  bool
	}{
		{mapping.Rules{}, false},
		{mapping.Rules{HostsFrom: []string{"files"}}, false},
		{mapping.Rules{Outputs: named}, true},
		{mapping.Rules{Outputs: named, HostsFrom: []string{"outputs"}}, true},
		{mapping.Rules{Outputs: named, HostsFrom: []string{"outputs", "resources"}}, false},
	} {
		if got := mustCheck(t, c.rules).OnlyDescribed(); got != c.want {
			t.Errorf("outputs %v, hosts_from %v: %t", c.rules.Outputs, c.rules.HostsFrom, got)
		}
	}
}

func TestAResourceTypeChangesOnlyWhatItNames(t *testing.T) {
	type paths = catalog.Paths
	base := catalog.Machine{
		Name:    paths{"name"},
		Static:  paths{"static"},
		Spare:   paths{"spare"},
		Secret:  paths{"password"},
		Windows: catalog.Match{"os": {"win*"}},
	}
	own := []string{"own"}
	for name, c := range map[string]struct {
		change mapping.ResourceType
		effect func(*catalog.Machine)
	}{
		"nothing":    {mapping.ResourceType{}, func(*catalog.Machine) {}},
		"name":       {mapping.ResourceType{Name: own}, func(m *catalog.Machine) { m.Name = own }},
		"ip":         {mapping.ResourceType{IP: own}, func(m *catalog.Machine) { m.IP, m.Static, m.Spare = own, nil, nil }},
		"public_ip":  {mapping.ResourceType{PublicIP: own}, func(m *catalog.Machine) { m.Public, m.Static, m.Spare = own, nil, paths{"static", "spare"} }},
		"private_ip": {mapping.ResourceType{PrivateIP: own}, func(m *catalog.Machine) { m.Private, m.Static, m.Spare = own, nil, paths{"static", "spare"} }},
		"secret":     {mapping.ResourceType{Secret: own}, func(m *catalog.Machine) { m.Secret = paths{"password", "own"} }},
		"windows":    {mapping.ResourceType{Windows: map[string][]string{}}, func(m *catalog.Machine) { m.Windows = catalog.Match{} }},
	} {
		want := base
		c.effect(&want)
		if got := amended(&base, &c.change); !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheUsersStoppedReplacesTheGuess(t *testing.T) {
	base := &catalog.Machine{LooksStopped: func(*tfstate.Resource, *catalog.Facts) bool { return true }}
	if amended(base, &mapping.ResourceType{}).LooksStopped == nil {
		t.Error("the guess is gone without a rule")
	}
	if amended(base, &mapping.ResourceType{Stopped: map[string][]string{}}).LooksStopped != nil {
		t.Error("the guess remains")
	}
}

func TestATypeCanBeAddedOrRemoved(t *testing.T) {
	o := mustCheck(t, mapping.Rules{ResourceTypes: map[string]*mapping.ResourceType{"aws_instance": nil, "acme_vm": {}}})
	if o.Catalog.Machine("aws_instance") != nil || o.Catalog.Machine("acme_vm") == nil {
		t.Error("resource_types did not reach the catalogue")
	}
}

func TestAnErrorNamesItsKeyAndKeepsItsCause(t *testing.T) {
	err := Blame("groups.web", io.EOF)
	if err.Error() != "groups.web: EOF" || !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}
