package catalog

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestServiceAddresses(t *testing.T) {
	type obj = fleet.Object
	c := New()
	state, err := tfstate.Read(bytes.NewReader(fleet.Of(
		fleet.Instance{Type: "azurerm_lb", Name: "lb", Attributes: obj{"frontend_ip_configuration": []any{obj{"public_ip_address_id": "A"}}}},
		fleet.Instance{Type: "azurerm_public_ip", Name: "held", Attributes: obj{"id": "a", "ip_address": "192.0.2.1"}},
		fleet.Instance{Type: "azurerm_public_ip", Name: "free", Attributes: obj{"id": "b", "ip_address": "192.0.2.2"}},
		fleet.Instance{Type: "civo_kubernetes_cluster", Name: "k", Attributes: obj{"api_endpoint": "https://192.0.2.3:6443"}},
		fleet.Instance{Type: "vultr_kubernetes", Name: "k", Attributes: obj{"endpoint": "k.example:6443"}},
		fleet.Instance{Type: "aws_route53_record", Name: "r", Attributes: obj{"records": []any{"192.0.2.4"}}},
	).Bytes(fleet.V4)), &tfstate.Keep{Attribute: c.Keep})
	testenv.Check(t, err)
	testenv.Equal(t, slices.Sorted(maps.Keys(c.ServiceAddresses(state))), "[192.0.2.1 192.0.2.3 k.example]")
}

func TestOnlyAResourceThatOwnsAnAddressEndsIt(t *testing.T) {
	for resource, want := range map[string]string{
		`aws_eip.a {"public_ip": "192.0.2.1"}`:            "[192.0.2.1]",
		`aws_route53_record.a {"records": ["192.0.2.1"]}`: "[]",
		`acme_file_server.a {"ip": "192.0.2.1"}`:          "[192.0.2.1]",
	} {
		testenv.Equal(t, slices.Collect(New().HeldAddresses(&fleet.Read(t, resource).Resources[0])), want)
	}
}
