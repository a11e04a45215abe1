package draft_test

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/mapper/sketch"
)

func TestTheHostsOfACountKeepTheOrderOfTheirIndexes(t *testing.T) {
	for name, c := range map[string]struct{ machines, want string }{
		"a count":                  {"x_vm.a:0=z x_vm.a:1=b x_vm.other=m", "[m z b]"},
		"a for_each":               {`x_vm.a:"0"=z x_vm.a:"1"=b`, "[b z]"},
		"a module's count":         {"m[0]/x_vm.a=z m[10]/x_vm.a=b m[2]/x_vm.a=y", "[z y b]"},
		"a module's for_each":      {`m[\"p\"]/x_vm.a=z m[\"q\"]/x_vm.a=b`, "[b z]"},
		"keys in a counted module": {`m[0]/x_vm.a:"p"=z m[0]/x_vm.a:"q"=c m[1]/x_vm.a:"p"=b m[1]/x_vm.a:"q"=a`, "[c a z b]"},
		"data sources":             {"data.x_vm.a:0=z data.x_vm.a:1=b", "[b z]"},
	} {
		t.Run(name, func(t *testing.T) {
			d, source := draft.New(false), sketch.Source("A", nil)
			for machine := range strings.FieldsSeq(c.machines) {
				resource, host, _ := strings.Cut(machine, "=")
				sketch.Add(d, sketch.Machine(source, resource, host))
			}
			d.Sort()
			testenv.Equal(t, names(d.Hosts()), c.want)
		})
	}
}
