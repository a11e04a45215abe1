package check

import (
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func TestOwnNames(t *testing.T) {
	machine := func(subject, name string) mapping.Profile {
		return mapping.Profile{Source: "A", Subject: subject, Name: name, IsMachine: true}
	}
	for name, c := range map[string]struct {
		first, second mapping.Profile
		want          string
	}{
		"of a count":          {machine("x_vm.a[0]", "red"), machine("x_vm.a[1]", "blue"), "map[x_vm.a[0]:red x_vm.a[1]:blue]"},
		"not if they repeat":  {machine("x_vm.a[0]", "red"), machine("x_vm.a[1]", "red"), "map[]"},
		"not if one has none": {machine("x_vm.a[0]", "red"), machine("x_vm.a[1]", ""), "map[]"},
		"not of one machine":  {machine("x_vm.a[0]", "red"), machine("x_vm.b[0]", "blue"), "map[]"},
		"not of a for_each":   {machine(`x_vm.a["0"]`, "red"), machine(`x_vm.a["1"]`, "blue"), "map[]"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Equal(t, ownNames(map[string]mapping.Profile{"1": c.first, "2": c.second}), c.want)
		})
	}
}
