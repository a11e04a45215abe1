package sensitive

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

func TestOnlyWhatMayBeTheReasonForAMarkHasCopies(t *testing.T) {
	marking := func(kind, attribute string, value any) fleet.Instance {
		return fleet.Instance{Type: kind, Name: attribute, Attributes: fleet.Object{attribute: value, "type": "String"}, Sensitive: [][]string{{attribute}}}
	}
	f := fleet.Of(
		marking("terraform_data", "input", fleet.Object{"a": "Wrapped-Value", "region": "ap-northeast-1", "ip": "192.0.2.100"}),
		marking("acme_db", "password", "hunter-2"),
		marking("acme_db", "admin_password", "postgres"),
		marking("acme_db", "settings", fleet.Object{"label": "Production-Cluster", "token": "t0ken-value"}),
		marking("acme_db", "kubeconfig", fleet.Object{"cluster": "prod-k8s"}),
		marking("aws_ssm_parameter", "value", "ami-0123456789abcdef0"),
		fleet.Instance{Type: "random_password", Name: "a", Attributes: fleet.Object{"result": "generated-1"}},
	)
	f.Outputs = map[string]fleet.Output{"lic": {Value: "ABCD-EFGH", Sensitive: true}, "db": {Value: "db.internal.example.com", Sensitive: true}, "open": {Value: "OPEN-VALUE"}}
	stacks := []stack.Stack{{State: f.State(t, fleet.V4)}}
	copies, values := Copies(stacks), ValuesOf(stacks)
	for text, want := range map[string]string{
		"--x Wrapped-Value": "[true true]", "hunter-2": "[true true]", "t0ken-value": "[true true]", "generated-1": "[true true]", "ABCD-EFGH": "[true true]",
		"ap-northeast-1a": "[false true]", "postgres": "[false true]", "prod-k8s": "[false true]", "Production-Cluster": "[false true]",
		"ami-0123456789abcdef0": "[false true]", "db.internal.example.com": "[false true]",
		"192.0.2.100": "[false false]", "OPEN-VALUE": "[false false]",
	} {
		testenv.Equal(t, []any{text, []bool{copies.AreIn(text), values.Marks("a", text)}}, "["+text+" "+want+"]")
	}
	testenv.Equal(t, values.HasName("lic"), "true")
	testenv.Equal(t, values.HasName("label"), "true")
	testenv.Equal(t, values.HasName("open"), "false")
}
