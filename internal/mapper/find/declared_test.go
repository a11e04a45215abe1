package find

import (
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func resource(t *testing.T, resourceType string, attributes fleet.Object, sensitive ...[]string) *tfstate.Resource {
	return &fleet.Of(fleet.Instance{Type: resourceType, Name: "r", Attributes: attributes, Sensitive: sensitive}).State(t, fleet.V4).Resources[0]
}

func TestParse(t *testing.T) {
	vars := fleet.Object{"a": "1", "b": "2"}
	for r, want := range map[*tfstate.Resource]string{
		resource(t, "ansible_host", fleet.Object{"name": "h", "groups": []any{"g"}, "variables": vars}, []string{"variables", "b"}): "{false h [g] [{a 1} {b 2}] 50 [[b]]} true",
		resource(t, "ansible_group", fleet.Object{"inventory_group_name": "g", "vars": vars}, []string{"vars"}):                     "{true g [] [{a 1} {b 2}] 50 [[a] [b]]} true",
		resource(t, "ansible_host_var", fleet.Object{"inventory_hostname": "h", "key": "k", "value": "v"}, []string{"value"}):       "{false h [] [{k v}] 60 [[k]]} true",
		resource(t, "aws_instance", fleet.Object{"name": "h"}):                                                                      "{false  [] [] 0 []} false",
	} {
		testenv.Equal(t, fmt.Sprint(parseDeclaration(r)), want)
	}
}

func TestPlaybookTarget(t *testing.T) {
	attributes := fleet.Object{"name": "h", "groups": []any{"g"}}
	testenv.Equal(t, fmt.Sprint(playbookTarget(resource(t, playbookType, attributes))), "h[g]")
	testenv.Equal(t, fmt.Sprint(playbookTarget(resource(t, playbookType, attributes, []string{"groups"}))), "[]")
}
