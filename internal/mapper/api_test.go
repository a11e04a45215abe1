package mapper_test

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/find"
	"github.com/tf-inventory/tf-inventory/internal/mapper/merge"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/reference"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const oneHost = `
	aws_instance.web {"private_ip": "10.0.0.1", "tags": {"Name": "web-1"}}
	output.region "eu"`

func compile(t testing.TB, rules mapping.Rules) *mapper.Mapper {
	t.Helper()
	m, err := mapper.Compile(options.Options{Rules: rules})
	testenv.Check(t, err)
	return m
}

// stacksOf takes states as fleet.Lines does, and calls them A, B and so on.
func stacksOf(t testing.TB, states ...string) []stack.Stack {
	var stacks []stack.Stack
	for i, lines := range states {
		name := string(rune('A' + i))
		stacks = append(stacks, stack.Stack{State: fleet.Read(t, lines), Location: name, Label: name})
	}
	return stacks
}

func TestExpressionsSeeGoValues(t *testing.T) {
	m := compile(t, mapping.Rules{
		AutoGroups: []string{},
		HostVars:   map[string]inventory.Map{"web-1": {{Key: "n", Value: 2}}},
		Compose:    map[string]string{"next": "n + 1"},
	})
	result, err := m.Build(stacksOf(t, oneHost), mapper.Trace{})
	testenv.Check(t, err)
	testenv.Equal(t, example.INI(result.Inventory), "web-1 ansible_host=10.0.0.1 n=2 next=3\n")
}

func TestCompileNamesTheKeyOfABrokenExpression(t *testing.T) {
	_, err := mapper.Compile(options.Options{Rules: mapping.Rules{Filter: "("}})
	if broken, isRule := errors.AsType[*mapping.RuleError](err); !isRule || broken.Key != "filter" {
		t.Error(err)
	}
}

func TestAStackNeedsAState(t *testing.T) {
	_, err := compile(t, mapping.Rules{}).Build([]stack.Stack{{Location: "A"}}, mapper.Trace{})
	testenv.Equal(t, err, "state 0 (A) has no State")
}

func TestNoHostsHasATypeOfItsOwn(t *testing.T) {
	_, err := compile(t, mapping.Rules{}).Build(stacksOf(t, ""), mapper.Trace{})
	if !errors.As(err, new(*mapping.NoHostsError)) {
		t.Error(err)
	}
}

func TestProfilesAreMadeOnlyOnRequest(t *testing.T) {
	m := compile(t, mapping.Rules{})
	plain, err := m.Build(stacksOf(t, oneHost), mapper.Trace{})
	testenv.Check(t, err)
	testenv.Equal(t, len(plain.Profiles), "0")
	traced, err := m.Build(stacksOf(t, oneHost), mapper.Trace{Profiles: true})
	testenv.Check(t, err)
	testenv.Equal(t, traced.Profiles["web-1"].Subject, "aws_instance.web")
}

func TestOnlyATypeThatShouldHaveAnAddressCountsAsUnaddressed(t *testing.T) {
	result, err := compile(t, mapping.Rules{}).Build(stacksOf(t, oneHost+`
		xenorchestra_vm.a {"name_label": "lab"}
		kubevirt_virtual_machine.a {"metadata": [{"name": "pod"}]}`), mapper.Trace{})
	testenv.Check(t, err)
	testenv.Equal(t, result.Unaddressed, "[lab]")
}

func TestEveryKindOfPoolCanPrintAWarning(t *testing.T) {
	m := compile(t, mapping.Rules{Pools: "warn", AllowEmpty: true})
	for _, provider := range catalog.Providers() {
		for name, pool := range provider.Pools {
			if pool.Only != nil {
				continue
			}
			result, err := m.Build(stacksOf(t, name+".p"), mapper.Trace{})
			testenv.Check(t, err)
			testenv.Has(t, result.Warnings, "the machines of "+name+".p are not hosts")
		}
	}
}

func TestOnlyTheAttributesThatAreNeededAreKept(t *testing.T) {
	keep := compile(t, mapping.Rules{
		Attributes: []string{"ami"},
		Filter:     "cpu",
		StateVars:  map[string]string{"port": "aws_db_instance.main.port", "network": "aws_vpc.main"},
	}).Keep()
	state, err := tfstate.Read(strings.NewReader(fleet.Lines(`
		acme_vm.a {"any": 1}
		ansible_host.a {"any": 1}
		ansible_playbook.a {"groups": [], "extra_vars": {}}
		aws_db_instance.main {"port": 1, "password": "p"}
		aws_instance.a {"ami": "a", "cpu": 1, "tags": {}, "user_data": "u"}
		aws_subnet.a {"ami": "a", "cpu": 1}
		aws_vpc.main {"any": 1}
		aws_vpc.other {"any": 1}
		local_file.a {"content": "c"}`)), keep)
	testenv.Check(t, err)
	var kept strings.Builder
	for _, r := range state.Resources {
		fmt.Fprintln(&kept, r.Address(), lists.Map(r.Attributes, func(a tfstate.Attribute) string { return a.Name }))
	}
	testenv.Equal(t, &kept, `acme_vm.a [any]
ansible_host.a [any]
ansible_playbook.a [groups]
aws_db_instance.main [port]
aws_instance.a [ami cpu tags]
aws_subnet.a []
aws_vpc.main [any]
aws_vpc.other []
local_file.a [content]
`)
	testenv.Equal(t, state.Dropped["aws_vpc"], "[any]")
}

func TestOutputsAreEnoughUnlessAReferenceNamesAResource(t *testing.T) {
	for reference, want := range map[string]bool{"output.a": true, "aws_vpc.a.id": false} {
		m := compile(t, mapping.Rules{HostsFrom: []string{"outputs"}, StateVars: map[string]string{"v": reference}})
		if m.OutputsOnly() != want {
			t.Errorf("with %s, OutputsOnly is %t", reference, !want)
		}
	}
}

func TestGet(t *testing.T) {
	stacks := stacksOf(t, "output.both 1\noutput.one {\"a\": 2}", "output.both 1")
	for text, want := range map[string]string{
		"output.one.a": "2",
		"output.one.b": "A: output.one has no b\n  hint: the nearest is a",
		"output.both":  "output.both is in several states: A, B\n  hint: name one as the source, or use --select",
		"output.none":  "there is no output.none\n  hint: the nearest is output.one",
	} {
		t.Run(text, func(t *testing.T) {
			ref, err := reference.Parse(text)
			testenv.Check(t, err)
			found, err := compile(t, mapping.Rules{}).Get(stacks, ref)
			testenv.Equal(t, cmp.Or(any(err), found.Value), want)
		})
	}
}

func TestBuildsShareNothing(t *testing.T) {
	rules := mapping.Rules{
		AutoGroups: []string{},
		Vars:       inventory.Map{{Key: "list", Value: []any{"a"}}},
		Members:    map[string][]string{"g": {"web-1"}},
		Compose:    map[string]string{"c": "list[0] | regex_replace('a', 'b') ~ tf_outputs.n"},
		OutputVars: []string{"n"},
	}
	const want = `web-1 ansible_host=10.0.0.1 c=b%d
[all:vars]
list=["a"]
tf_outputs={"n":%[1]d}
[g]
web-1
`
	var builds sync.WaitGroup
	for i := range 8 {
		stacks := stacksOf(t, fmt.Sprint(oneHost, "\noutput.n ", i))
		builds.Go(func() {
			for range 20 {
				result, _ := compile(t, rules).Build(stacks, mapper.Trace{})
				testenv.Equal(t, example.INI(result.Inventory), fmt.Sprintf(want, i))
				jsonvar.Member[[]any](result.Inventory.Groups[0].Vars, "list")[0] = "changed"
			}
		})
	}
	builds.Wait()
}

// A bastion that the filter leaves out makes the steps run again on what the states contain, so that must stay as it was.
func TestMergingLeavesTheMachinesAsTheyWere(t *testing.T) {
	source := &draft.Source{Stack: stacksOf(t, `
		aws_instance.a {"tags": {"Name": "a"}}
		output.a {"ip": "10.0.0.1", "tags": {"Role": "db"}}`)[0]}
	source.Outputs = source.State.Outputs
	o, err := options.Check(options.Options{Mode: describe.BuiltIn{}})
	testenv.Check(t, err)
	found, err := find.In(source, o)
	testenv.Check(t, err)
	d := draft.New(inventory.Surroundings{}, false)
	testenv.Check(t, merge.Hosts(d, []*find.Candidates{found}, o))

	describe := func(f *catalog.Facts) string {
		return fmt.Sprintf("%d tags, %d addresses", len(f.Tags), len(f.Addresses))
	}
	testenv.Equal(t, describe(d.Candidates[0].Facts), "2 tags, 1 addresses")
	testenv.Equal(t, describe(&found.Machines[0].Facts), "1 tags, 0 addresses")
}

func TestAToolMayGiveEveryHostTheSameVariables(t *testing.T) {
	shared := inventory.Map{{Key: "v", Value: "shared"}}
	tool := &describe.StateTool{Present: func(describe.Machine) (describe.Listing, bool) { return describe.Listing{Vars: shared}, true }}
	rules := mapping.Rules{HostVars: map[string]inventory.Map{"a": {{Key: "v", Value: "own"}}}}
	m, err := mapper.Compile(options.Options{Rules: rules, Mode: tool})
	testenv.Check(t, err)
	result, err := m.Build(stacksOf(t, `hcloud_server.a {"name": "a"}`+"\n"+`hcloud_server.b {"name": "b"}`), mapper.Trace{})
	testenv.Check(t, err)
	testenv.Equal(t, example.INI(result.Inventory), "a v=own\nb v=shared\n")
}

func TestAMapperKeepsNoStateAlive(t *testing.T) {
	m := compile(t, mapping.Rules{Compose: map[string]string{"c": "tf_outputs.region ~ tags.Name"}})
	stacks := stacksOf(t, oneHost)
	watched := weak.Make(stacks[0].State)
	_, err := m.Build(stacks, mapper.Trace{})
	testenv.Check(t, err)
	clear(stacks)
	runtime.GC()
	if watched.Value() != nil {
		t.Error("the state is still in memory")
	}
	runtime.KeepAlive(m)
}
