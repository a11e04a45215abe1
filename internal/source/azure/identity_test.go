package azure

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

func TestOIDCIsChosenOnlyWithItsInputs(t *testing.T) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc([]string{"ARM_", "AZURE_", "ACTIONS_ID_", "SYSTEM_"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			t.Setenv(name, "")
		}
	}
	for given, want := range map[string]string{
		"tenant_id client_id oidc_token":                          "ClientAssertion",
		"tenant_id client_id oidc_request_url oidc_request_token": "ClientAssertion",
		"tenant_id client_id oidc_request_url":                    "AzureCLI",
		"tenant_id oidc_token":                                    "AzureCLI",
		"tenant_id client_id client_secret oidc_token":            "ClientSecret",
	} {
		values := map[string]any{"use_oidc": true}
		for name := range strings.FieldsSeq(given) {
			values[name] = "x"
		}
		identity, err := (&account{args: backend.Args{Values: values}}).identity() // it asks nobody until a token is wanted
		testenv.Has(t, fmt.Sprintf("%T %v", identity, err), want)
	}
}
