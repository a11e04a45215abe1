package azure

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// valueOrFile returns an argument that may also be given as NAME_file_path.
func (a *account) valueOrFile(name string, fileVariables ...string) (string, error) {
	variable := "ARM_" + strings.ToUpper(name)
	if value := a.args.String(name, variable); value != "" {
		return value, nil
	}
	content, err := a.args.File(name+"_file_path", append([]string{variable + "_FILE_PATH"}, fileVariables...)...)
	return strings.TrimSpace(content), err
}

// identity follows Terraform's order: a certificate, a secret, OIDC, a managed identity, the Azure CLI.
func (a *account) identity() (azcore.TokenCredential, error) {
	args := a.args
	options := azcore.ClientOptions{Transport: a.client, Cloud: cloud.Configuration{ActiveDirectoryAuthorityHost: a.cloud.Authentication.LoginEndpoint}}
	private := args.String("metadata_host", "ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST") != "" // Microsoft cannot vouch for it
	tenant := args.String("tenant_id", "ARM_TENANT_ID")
	id, idErr := a.valueOrFile("client_id")
	secret, secretErr := a.valueOrFile("client_secret")
	certificate, certificateErr := args.File("client_certificate_path", "ARM_CLIENT_CERTIFICATE_PATH")
	if err := cmp.Or(idErr, secretErr, certificateErr); err != nil {
		return nil, err
	}
	inline, _ := base64.StdEncoding.DecodeString(args.String("client_certificate", "ARM_CLIENT_CERTIFICATE"))
	onAKS := args.Bool("use_aks_workload_identity", "ARM_USE_AKS_WORKLOAD_IDENTITY")
	if onAKS {
		id, tenant = cmp.Or(id, backend.Env("AZURE_CLIENT_ID")), cmp.Or(tenant, backend.Env("AZURE_TENANT_ID"))
	}
	switch certificate = cmp.Or(string(inline), certificate); {
	case certificate != "":
		chain, key, err := azidentity.ParseCertificates([]byte(certificate), []byte(args.String("client_certificate_password", "ARM_CLIENT_CERTIFICATE_PASSWORD")))
		if err != nil {
			return nil, &backend.UnsupportedError{What: "this client certificate (its password may be wrong)"}
		}
		return azidentity.NewClientCertificateCredential(tenant, id, chain, key,
			&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: private})
	case secret != "":
		return azidentity.NewClientSecretCredential(tenant, id, secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: private})
	case (onAKS || args.Bool("use_oidc", "ARM_USE_OIDC")) && tenant != "" && id != "" && a.hasAssertion():
		return azidentity.NewClientAssertionCredential(tenant, id, a.assertion,
			&azidentity.ClientAssertionCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: private})
	case args.Bool("use_msi", "ARM_USE_MSI"):
		managed := &azidentity.ManagedIdentityCredentialOptions{}
		if id != "" {
			managed.ID = azidentity.ClientID(id)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	case args.String("use_cli", "ARM_USE_CLI") == "false":
		return nil, hint.Errorf("no Azure credentials").Hint("set ARM_ACCESS_KEY, ARM_SAS_TOKEN or ARM_CLIENT_SECRET")
	}
	return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: tenant})
}

// hasAssertion tells a pipeline from a laptop that uses the same backend block.
func (a *account) hasAssertion() bool {
	token, err := a.valueOrFile("oidc_token", "AZURE_FEDERATED_TOKEN_FILE")
	canRequest := a.requestURL() != "" && a.requestToken() != ""
	return token != "" || err != nil || canRequest // assertion reports the error
}

func (a *account) requestURL() string {
	return a.args.String("oidc_request_url", "ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI")
}

func (a *account) requestToken() string {
	return a.args.String("oidc_request_token", "ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN")
}

// assertion returns the OIDC token: a given one, Azure Pipelines', or GitHub Actions'.
func (a *account) assertion(ctx context.Context) (string, error) {
	if token, err := a.valueOrFile("oidc_token", "AZURE_FEDERATED_TOKEN_FILE"); token != "" || err != nil {
		return token, err
	}
	address, err := url.Parse(a.requestURL())
	if err != nil || address.Host == "" {
		return "", backend.Require("oidc_token", "")
	}
	header := http.Header{"Authorization": {"Bearer " + a.requestToken()}}
	query := address.Query()
	connection := cmp.Or(a.args.String("ado_service_connection_id"), a.args.String("ado_pipeline_service_connection_id",
		"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID", "AZURESUBSCRIPTION_SERVICE_CONNECTION_ID"))
	if connection != "" {
		query.Set("api-version", "7.1")
		query.Set("serviceConnectionId", connection)
		address.RawQuery = query.Encode()
		answer, err := backend.Decode[struct{ OIDCToken string }](backend.Post(ctx, a.client, address.String(), header, struct{}{}))
		return answer.OIDCToken, err
	}
	if !query.Has("audience") {
		query.Set("audience", audienceOf(a.cloud.Authentication.LoginEndpoint))
	}
	address.RawQuery = query.Encode()
	answer, err := backend.Decode[struct{ Value string }](backend.Get(ctx, a.client, address.String(), header))
	return answer.Value, err
}

// audienceOf returns the audience that a cloud expects of an OIDC token.
func audienceOf(loginEndpoint string) string {
	switch loginEndpoint {
	case cloud.AzureChina.ActiveDirectoryAuthorityHost:
		return "api://AzureADTokenExchangeChina"
	case cloud.AzureGovernment.ActiveDirectoryAuthorityHost:
		return "api://AzureADTokenExchangeUSGov"
	}
	return "api://AzureADTokenExchange"
}
