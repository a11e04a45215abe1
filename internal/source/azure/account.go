package azure

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"github.com/tf-inventory/tf-inventory/internal/hint"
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
		if errors.Is(err, backend.ErrNoState) || (err == nil && e.Suffixes.Storage == "") {
			err = errors.New("it does not describe a cloud")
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
		return "", nil, fmt.Errorf("signing in to Azure: %s", hint.Cause(err)) // the rest is the whole exchange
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
		err = hint.Errorf("not found").Hint(`check "resource_group_name" and "subscription_id"`)
	}
	return fmt.Errorf("asking for the %s of the storage account %s: %w", what, a.name, err)
}
