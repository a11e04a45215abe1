package claim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
)

func TestOrigin(t *testing.T) {
	m := sketch.Machine(nil, `eu/aws_instance.web:"a" {"size": 2}`, "").Origin
	testenv.Equal(t, []any{m.Subject(), m.Block(), m.Key(), m.Modules(), m.Attribute("size").Text()}, `[module.eu.aws_instance.web["a"] web a [{eu }] 2]`)

	entry := claim.Origin{Kind: claim.FromOutput, Output: "nodes"}
	testenv.Equal(t, []any{entry.Subject(), entry.Block(), entry.Key(), entry.Modules(), entry.Attribute("size").Exists()}, "[output.nodes nodes  [] false]")
	testenv.Equal(t, claim.OutputSubject(""), "output")
}

func TestASecretIsPickedOnlyByName(t *testing.T) {
	origin := sketch.Machine(sketch.Source("A", nil), `x_vm.a {"z": 1, "user_data": "u", "disk": {"key": "k", "size": 2}}`, "").Origin
	origin.Resource.Sensitive = [][]string{{"disk", "key"}}
	outputs := sketch.Source("A", sketch.State(`{"open": 1, "shut!": 2}`)).Outputs
	for names, want := range map[string]string{
		"ALL":            "(disk={size:2} z=1) [] (open=1) []",
		"user_data shut": "(user_data=u) [[user_data]] (shut=2) [[shut]]",
		"disk.key open":  "(disk={key:k,size:2}) [[disk key]] (open=1) []",
		"all z":          "(disk={size:2} z=1) [] (open=1) []",
	} {
		wanted := claim.Select(strings.Fields(names))
		attributes, picked := origin.PickAttributes(wanted), outputs.Pick(wanted, secret.Known{})
		testenv.Equal(t, fmt.Sprint(sketch.Map(attributes.Values), " ", attributes.Sensitive, " ", sketch.Map(picked.Values), " ", picked.Sensitive), want)
	}
	testenv.Equal(t, []bool{claim.Select(nil).IsEmpty(), claim.Select([]string{"a"}).IsEmpty(), claim.Selection{All: true}.IsEmpty()}, "[true false false]")
}

func TestNeighbours(t *testing.T) {
	source := func(workspace, folder, wildcards string) *claim.Source {
		s := &claim.Source{Stack: stack.Stack{Workspace: workspace, Folder: folder}}
		for pair := range strings.FieldsSeq(wildcards) {
			name, value, _ := strings.Cut(pair, "=")
			s.Environment = append(s.Environment, claim.Wildcard{Name: name, Value: value})
		}
		return s
	}
	mine := source("blue", "envs", "env=dev region=eu")
	for other, want := range map[*claim.Source]string{
		source("", "", ""):                       "true false",
		source("blue", "envs", ""):               "true true",
		source("green", "other", "env=dev"):      "false true",
		source("blue", "", "env=prod region=eu"): "false true",
		source("blue", "other", "team=dev"):      "true false",
	} {
		testenv.Equal(t, fmt.Sprint(mine.AgreesWith(other), mine.IsNear(other)), want)
		testenv.Equal(t, fmt.Sprint(other.AgreesWith(mine), other.IsNear(mine)), want)
	}
	testenv.Equal(t, source("", "", "").IsNear(source("", "", "")), "false")
}

func TestMarks(t *testing.T) {
	vars := sketch.Vars(`{"a": ["{{ x }}"], "b": "plain"}`)
	testenv.Equal(t, claim.Below(claim.MarkAll(vars), "tf", "x"), "[[tf x a] [tf x b]]")
}

func TestTheIndexIsTheInnermostKey(t *testing.T) {
	for resource, want := range map[string]string{
		`x_vm.a`:                      "<nil> false",
		`m/x_vm.a`:                    "<nil> false",
		`m[1]/x_vm.a:"k"`:             `"k" true`,
		`m[1].module.n/x_vm.a`:        "1 true",
		`m[1].module.n[\"2\"]/x_vm.a`: `"2" true`,
	} {
		origin := sketch.Machine(nil, resource, "").Origin
		index, hasIndex := origin.Index()
		testenv.Equal(t, fmt.Sprintf("%#v %t", index, hasIndex), want)
	}
}
