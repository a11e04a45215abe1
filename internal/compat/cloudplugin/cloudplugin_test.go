package cloudplugin

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	mapperoptions "github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// build applies a plugin with options in YAML. It reads the state leanly, so that an attribute that a mode forgets shows.
func build(name, options, state string, rules mapping.Rules) (*mapping.Result, error) {
	root, err := yamlfile.Parse([]byte(options))
	if err != nil {
		return nil, err
	}
	given, _ := yamlfile.Value(root)
	rules.AllowEmpty = true
	mode, err := Find(name).Apply(&rules, File{Options: given.(inventory.Map)}, environment())
	if err != nil {
		return nil, err
	}
	m, err := mapper.Compile(mapperoptions.Options{Rules: rules, Mode: mode})
	if err != nil {
		return nil, err
	}
	read, err := tfstate.Read(strings.NewReader(state), m.Keep())
	if err != nil {
		return nil, err
	}
	return m.Build([]stack.Stack{{State: read}}, mapper.Trace{})
}

func load(t *testing.T, name string) (state string, cases []string) {
	text, err := os.ReadFile("testdata/" + name + ".txt")
	testenv.Check(t, err)
	blocks := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	return fleet.Lines(blocks[0]), blocks[1:]
}

// A file has a state, and then cases. Each has options, and then "!" and an error; or "=" and the
// hosts with their groups; or a host with some variables, and "=" and their values, where - is none.
func TestModes(t *testing.T) {
	t.Setenv("STAGE", "prod")
	for _, name := range Names() {
		state, cases := load(t, name)
		for _, c := range cases {
			lines := strings.Split(c, "\n")
			want := lines[len(lines)-1]
			result, err := build(name, lines[0], state, mapping.Rules{})
			var got string
			switch {
			case err != nil:
				got = "! " + err.Error()
			case len(lines) == 3:
				got = valuesAt(result.Inventory, strings.Fields(lines[1]))
			default:
				got = hostsAndGroups(result.Inventory)
			}
			if got != want && (want[0] != '!' || !strings.HasPrefix(got, want)) {
				t.Errorf("%s %s:\n got %s\nwant %s", name, lines[0], got, want)
			}
			if err == nil {
				var out strings.Builder
				testenv.Check(t, result.Inventory.WriteJSON(&out))
				testenv.Equal(t, strings.Count(out.String(), "top-secret"), "0")
			}
		}
	}
}

func hostsAndGroups(inv *inventory.Inventory) string {
	text := "="
	for _, h := range inv.Hosts {
		var groups []string
		for _, g := range inv.Groups {
			if slices.Contains(g.Hosts, h.Name) {
				groups = append(groups, g.Name)
			}
		}
		text += fmt.Sprint(" ", h.Name, groups)
	}
	return text
}

func valuesAt(inv *inventory.Inventory, words []string) string {
	h := inv.Host(words[0])
	if h == nil {
		return "no such host"
	}
	text := "="
	for _, name := range words[1:] {
		value, isSet := h.Vars.Get(name)
		if !isSet {
			text += " -"
			continue
		}
		text += " " + string(jsonvar.Append(nil, value))
	}
	return text
}

func TestRulesThatNeedWhatNoStateHasAreRefused(t *testing.T) {
	state, _ := load(t, "aws_ec2")
	_, err := build("aws_ec2", "{}", state, mapping.Rules{Compose: map[string]string{
		"e": "platform", "a": "launch_time | default(0)", "b": "placement.partition_number", "c": "tags.Missing", "d": "placement.region",
	}})
	testenv.Equal(t, strings.Count(fmt.Sprint(err), "does not contain"), "2")
	testenv.Has(t, err, "does not contain launch_time")
	testenv.Has(t, err, "does not contain placement.partition_number")
}

func TestGoogleRulesSeePlainNames(t *testing.T) {
	state, _ := load(t, "gcp_compute")
	result, err := build("gcp_compute", "{vars_prefix: g_, hostnames: [name]}", state, mapping.Rules{
		Compose: map[string]string{"ansible_host": "networkInterfaces[0].networkIP"},
	})
	testenv.Check(t, err)
	testenv.Equal(t, valuesAt(result.Inventory, []string{"db-1", "ansible_host", "networkInterfaces"}), `= "10.0.0.3" -`)
}

func TestOurAddressOverridesThePlugins(t *testing.T) {
	state, _ := load(t, "hcloud")
	result, err := build("hcloud", "{}", state, mapping.Rules{Address: []string{"private"}})
	testenv.Check(t, err)
	testenv.Equal(t, valuesAt(result.Inventory, []string{"web-1", "ansible_host"}), `= "10.0.0.2"`)
}

func TestFind(t *testing.T) {
	for name, want := range map[string]bool{"aws_ec2": true, "amazon.aws.aws_ec2": true, "community.general.proxmox": true, "mine.aws_ec2": false, "ec2": false, "": false} {
		testenv.Equal(t, Find(name) != nil, fmt.Sprint(want))
	}
}

func FuzzGoogleFilter(f *testing.F) {
	f.Add(`(name = "a*") OR NOT labels.x:* zone eq 'us-.*'`)
	f.Fuzz(func(_ *testing.T, source string) {
		holds, err := parseGoogleFilter(source)
		if err == nil {
			holds(object("name", "a"))
		}
	})
}

func TestAHostKeepsItsNameInAGroupThatHoldsItAlone(t *testing.T) {
	state, _ := load(t, "hcloud")
	for condition, want := range map[string]string{"name == 'web-1'": "= db[hcloud] web[hcloud web]", "true": "= db[hcloud web] web-web[hcloud web]"} {
		result, err := build("hcloud", `{hostname: "{{ labels.role }}"}`, state, mapping.Rules{Groups: map[string]string{"web": condition}})
		testenv.Check(t, err)
		testenv.Equal(t, hostsAndGroups(result.Inventory), want)
	}
}

func environment() map[string]string {
	env := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	return env
}
