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

// A file has a state, and then cases. Each is a line of options, and then what they give: an error,
// the hosts with their groups, or those of one host's variables that the case names.
func TestModes(t *testing.T) {
	t.Setenv("STAGE", "prod")
	for _, name := range Names() {
		state, cases := load(t, name)
		for _, c := range cases {
			options, want, _ := strings.Cut(c+"\n", "\n")
			t.Run(name+" "+options, func(t *testing.T) {
				result, err := build(name, options, state, mapping.Rules{})
				if err != nil {
					testenv.Equal(t, "error: "+err.Error()+"\n", want)
					return
				}
				if strings.HasPrefix(want, "variables of ") {
					testenv.Equal(t, variablesLike(want, result.Inventory), want)
				} else {
					testenv.Equal(t, hostsAndGroups(result.Inventory), want)
				}
				var listing strings.Builder
				testenv.Check(t, result.Inventory.WriteJSON(&listing))
				testenv.Equal(t, strings.Count(listing.String(), "top-secret"), "0")
			})
		}
	}
}

func hostsAndGroups(inv *inventory.Inventory) string {
	text := "hosts:\n"
	for _, h := range inv.Hosts {
		var groups []string
		for _, g := range inv.Groups {
			if slices.Contains(g.Hosts, h.Name) {
				groups = append(groups, g.Name)
			}
		}
		text += fmt.Sprintf("  %s in [%s]\n", h.Name, strings.Join(groups, ", "))
	}
	return text
}

// variablesLike returns the variables that want names, as the inventory has them.
func variablesLike(want string, inv *inventory.Inventory) string {
	lines := slices.Collect(strings.Lines(want))
	h := inv.Host(strings.TrimSuffix(strings.TrimPrefix(lines[0], "variables of "), ":\n"))
	if h == nil {
		return hostsAndGroups(inv)
	}
	text := lines[0]
	for _, line := range lines[1:] {
		name := strings.Fields(line)[0]
		if value, isSet := h.Vars.Get(name); isSet {
			text += fmt.Sprintf("  %s = %s\n", name, jsonvar.Append(nil, value))
		} else {
			text += fmt.Sprintf("  %s is not set\n", name)
		}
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
	want := `variables of db-1:
  ansible_host = "10.0.0.3"
  networkInterfaces is not set
`
	testenv.Equal(t, variablesLike(want, result.Inventory), want)
}

func TestOurAddressOverridesThePlugins(t *testing.T) {
	state, _ := load(t, "hcloud")
	result, err := build("hcloud", "{}", state, mapping.Rules{Address: []string{"private"}})
	testenv.Check(t, err)
	testenv.Equal(t, result.Inventory.Host("web-1").Vars.Text("ansible_host"), "10.0.0.2")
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
	for condition, want := range map[string]string{
		"name == 'web-1'": "hosts:\n  db in [hcloud]\n  web in [hcloud, web]\n",
		"true":            "hosts:\n  db in [hcloud, web]\n  web-web in [hcloud, web]\n",
	} {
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
