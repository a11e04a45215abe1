package azure

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// An environment is one of Azure's clouds, as its metadata service describes it.
type environment struct {
	ResourceManager string
	Authentication  struct{ LoginEndpoint string }
	Suffixes        struct{ Storage string }
}

func findCloud(ctx context.Context, client *http.Client, args backend.Args) (environment, error) {
	if host := args.String("metadata_host", "ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST"); host != "" {
		e, err := backend.Decode[environment](backend.Get(ctx, client, "https://"+host+"/metadata/endpoints?api-version=2022-09-01", nil))
		if errors.Is(err, backend.ErrNoState) || err == nil && e.Suffixes.Storage == "" {
			err = errors.New("it describes no cloud")
		}
		if err != nil {
			err = fmt.Errorf("metadata_host: %w", err)
		}
		return e, err
	}
	var e environment
	switch name := strings.ToLower(args.String("environment", "ARM_ENVIRONMENT")); name {
	case "", "public", "global":
		e.ResourceManager, e.Suffixes.Storage = "https://management.azure.com", "core.windows.net"
		e.Authentication.LoginEndpoint = cloud.AzurePublic.ActiveDirectoryAuthorityHost
	case "usgovernment":
		e.ResourceManager, e.Suffixes.Storage = "https://management.usgovcloudapi.net", "core.usgovcloudapi.net"
		e.Authentication.LoginEndpoint = cloud.AzureGovernment.ActiveDirectoryAuthorityHost
	case "china":
		e.ResourceManager, e.Suffixes.Storage = "https://management.chinacloudapi.cn", "core.chinacloudapi.cn"
		e.Authentication.LoginEndpoint = cloud.AzureChina.ActiveDirectoryAuthorityHost
	default:
		return e, &backend.UnsupportedError{What: "the environment " + name}
	}
	return e, nil
}

// An account is a storage account and the means to sign in to it.
type account struct {
	name   string
	args   backend.Args
	cloud  environment
	client *http.Client
}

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
	case onAKS || args.Bool("use_oidc", "ARM_USE_OIDC"):
		return azidentity.NewClientAssertionCredential(tenant, id, a.assertion,
			&azidentity.ClientAssertionCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: private})
	case args.Bool("use_msi", "ARM_USE_MSI"):
		managed := &azidentity.ManagedIdentityCredentialOptions{}
		if id != "" {
			managed.ID = azidentity.ClientID(id)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	case args.String("use_cli", "ARM_USE_CLI") == "false":
		return nil, errors.New("no Azure credentials; set ARM_ACCESS_KEY, ARM_SAS_TOKEN or ARM_CLIENT_SECRET")
	}
	return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: tenant})
}

// assertion returns the OIDC token: a given one, Azure Pipelines', or GitHub Actions'.
func (a *account) assertion(ctx context.Context) (string, error) {
	if token, err := a.valueOrFile("oidc_token", "AZURE_FEDERATED_TOKEN_FILE"); token != "" || err != nil {
		return token, err
	}
	address, err := url.Parse(a.args.String("oidc_request_url", "ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"))
	if err != nil || address.Host == "" {
		return "", backend.Require("oidc_token", "")
	}
	header := http.Header{"Authorization": {"Bearer " +
		a.args.String("oidc_request_token", "ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN")}}
	query := address.Query()
	if connection := cmp.Or(a.args.String("ado_service_connection_id"), a.args.String("ado_pipeline_service_connection_id",
		"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID")); connection != "" {
		query.Set("api-version", "7.1")
		query.Set("serviceConnectionId", connection)
		address.RawQuery = query.Encode()
		answer, err := backend.Decode[struct{ OIDCToken string }](backend.Post(ctx, a.client, address.String(), header, struct{}{}))
		return answer.OIDCToken, err
	}
	query.Set("audience", "api://AzureADTokenExchange")
	address.RawQuery = query.Encode()
	answer, err := backend.Decode[struct{ Value string }](backend.Get(ctx, a.client, address.String(), header))
	return answer.Value, err
}

// manager returns the account's URL in the Resource Manager, and a header to ask it with.
func (a *account) manager(ctx context.Context) (string, http.Header, error) {
	subscription, group := a.args.String("subscription_id", "ARM_SUBSCRIPTION_ID"), a.args.String("resource_group_name")
	if subscription == "" {
		subscription = defaultSubscription()
	}
	if err := backend.Require("resource_group_name", group, "subscription_id", subscription); err != nil {
		return "", nil, fmt.Errorf("without access_key, sas_token or use_azuread_auth, %w", err)
	}
	identity, err := a.identity()
	if err != nil {
		return "", nil, err
	}
	base := strings.TrimSuffix(a.cloud.ResourceManager, "/")
	token, err := identity.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{base + "/.default"}})
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n") // the rest is the whole exchange
		return "", nil, fmt.Errorf("signing in to Azure: %s", first)
	}
	return base + "/subscriptions/" + subscription + "/resourceGroups/" + group + "/providers/Microsoft.Storage/storageAccounts/" + a.name,
		http.Header{"Authorization": {"Bearer " + token.Token}}, nil
}

const managerVersion = "?api-version=2023-01-01"

func (a *account) lookUpKey(ctx context.Context) (string, error) {
	address, header, err := a.manager(ctx)
	if err != nil {
		return "", err
	}
	answer, err := backend.Decode[struct{ Keys []struct{ Value string } }](backend.Post(ctx, a.client, address+"/listKeys"+managerVersion, header, struct{}{}))
	if err != nil || len(answer.Keys) == 0 {
		return "", a.managerError("keys", err)
	}
	return answer.Keys[0].Value, nil
}

func (a *account) blobEndpoint(ctx context.Context) (string, error) {
	address, header, err := a.manager(ctx)
	if err != nil {
		return "", err
	}
	answer, err := backend.Decode[struct {
		Properties struct{ PrimaryEndpoints struct{ Blob string } }
	}](backend.Get(ctx, a.client, address+managerVersion, header))
	if err != nil || answer.Properties.PrimaryEndpoints.Blob == "" {
		return "", a.managerError("blob endpoint", err)
	}
	return answer.Properties.PrimaryEndpoints.Blob, nil
}

func (a *account) managerError(what string, err error) error {
	if err == nil || errors.Is(err, backend.ErrNoState) {
		err = errors.New("not found; check resource_group_name and subscription_id")
	}
	return fmt.Errorf("asking for the %s of the storage account %s: %w", what, a.name, err)
}
