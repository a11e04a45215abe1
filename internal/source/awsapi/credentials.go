// Package awsapi signs in to AWS, and makes the calls for which the SDK's own clients would slow every start.
package awsapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/net/http/httpproxy"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// Endpoint returns a service's custom endpoint under any of its spellings, or nil.
func Endpoint(args backend.Args, service, oldName string) *string {
	upper := strings.ToUpper(service)
	address := cmp.Or(args.Block("endpoints").String(service), args.String(oldName, "AWS_ENDPOINT_URL_"+upper, "AWS_"+upper+"_ENDPOINT"))
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	return &address
}

// LoadConfig follows Terraform's order: keys in the arguments, then a profile in
// the arguments, then the SDK's own chain; and after that the roles.
func LoadConfig(ctx context.Context, args backend.Args) (aws.Config, error) {
	client, err := httpClient(args)
	if err != nil {
		return aws.Config{}, err
	}
	cfg, err := config.LoadDefaultConfig(ctx, func(o *config.LoadOptions) error {
		o.Region, o.SharedConfigProfile = args.String("region"), args.String("profile")
		o.HTTPClient, o.Logger = client, logging.Nop{}
		o.EC2IMDSEndpoint = args.String("ec2_metadata_service_endpoint", "AWS_METADATA_URL")
		o.Retryer = func() aws.Retryer { return aws.NopRetryer{} } // the caller retries
		if key := args.String("access_key"); key != "" {
			o.Credentials = credentials.NewStaticCredentialsProvider(key, args.String("secret_key"), args.String("token"))
		}
		for _, name := range orVariable(args.Strings("shared_config_files"), "AWS_SHARED_CONFIG_FILE") {
			o.SharedConfigFiles = append(o.SharedConfigFiles, args.Path(name))
		}
		for _, name := range append(args.Strings("shared_credentials_files"), args.Strings("shared_credentials_file")...) {
			o.SharedCredentialsFiles = append(o.SharedCredentialsFiles, args.Path(name))
		}
		if args.Bool("skip_metadata_api_check") {
			o.EC2IMDSClientEnableState = imds.ClientDisabled
		}
		if args.Bool("use_fips_endpoint") {
			o.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
		}
		if args.Bool("use_dualstack_endpoint") {
			o.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
		}
		return nil
	})
	if err = cmp.Or(err, backend.Require("region", cfg.Region)); err != nil {
		return cfg, err
	}
	if built, ok := cfg.HTTPClient.(*awshttp.BuildableClient); ok { // now with the CA bundle of the profile
		cfg.HTTPClient = &http.Client{Transport: backend.Guard(built.GetTransport()), CheckRedirect: func(*http.Request, []*http.Request) error {
			return http.ErrUseLastResponse // a signed request is for one server
		}}
	}
	if err := assumeRoles(&cfg, args); err != nil {
		return cfg, err
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		var response *awshttp.ResponseError
		if errors.As(err, &response) {
			err = Classify(err)
		}
		return cfg, fmt.Errorf("no AWS credentials (set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY): %w", err)
	}
	return cfg, checkAccount(ctx, cfg, args)
}

func orVariable(files []string, variable string) []string {
	if len(files) == 0 && backend.Env(variable) != "" {
		return []string{backend.Env(variable)}
	}
	return files
}

func httpClient(args backend.Args) (*awshttp.BuildableClient, error) {
	ca, err := args.File("custom_ca_bundle")
	if err != nil {
		return nil, err
	}
	tlsConfig, err := backend.TLS{CA: ca, Insecure: args.Bool("insecure")}.Config()
	proxies := httpproxy.FromEnvironment()
	proxies.HTTPProxy = cmp.Or(args.String("http_proxy"), proxies.HTTPProxy)
	proxies.HTTPSProxy = cmp.Or(args.String("https_proxy"), proxies.HTTPSProxy)
	proxies.NoProxy = cmp.Or(args.String("no_proxy"), proxies.NoProxy)
	proxy := proxies.ProxyFunc()
	return awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
		t.TLSClientConfig = tlsConfig
		t.Proxy = func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }
	}), err
}

func stsClient(cfg aws.Config, args backend.Args) *sts.Client {
	return sts.NewFromConfig(cfg, func(o *sts.Options) {
		o.BaseEndpoint = cmp.Or(Endpoint(args, "sts", "sts_endpoint"), o.BaseEndpoint)
		o.Region = cmp.Or(args.String("sts_region"), o.Region)
	})
}

type identityToken string

func (t identityToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

func assumeRoles(cfg *aws.Config, args backend.Args) error {
	if web := args.Block("assume_role_with_web_identity"); backend.IsSet(web.Values) {
		token, err := web.File("web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE")
		if token = cmp.Or(web.String("web_identity_token", "AWS_WEB_IDENTITY_TOKEN"), strings.TrimSpace(token)); token == "" {
			return cmp.Or(err, backend.Require("web_identity_token_file", token))
		}
		cfg.Credentials = aws.NewCredentialsCache(stscreds.NewWebIdentityRoleProvider(
			stsClient(*cfg, args), web.String("role_arn", "AWS_ROLE_ARN"), identityToken(token),
			func(o *stscreds.WebIdentityRoleOptions) {
				o.RoleSessionName = web.String("session_name", "AWS_ROLE_SESSION_NAME")
				o.Duration, _ = time.ParseDuration(web.String("duration"))
				o.Policy, o.PolicyARNs = optional(web.String("policy")), policies(web)
			}))
	}
	roles := []backend.Args{args, args.Block("assume_role")} // releases before 1.6 have the role at the top level
	if chain, ok := args.Values["assume_role"].([]any); ok {
		roles = roles[:1]
		for _, link := range chain {
			values, _ := link.(map[string]any)
			roles = append(roles, backend.Args{Values: values})
		}
	}
	for _, role := range roles {
		if arn := role.String("role_arn"); arn != "" {
			cfg.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(stsClient(*cfg, args), arn,
				func(o *stscreds.AssumeRoleOptions) { roleOptions(o, role) }))
		}
	}
	return nil
}

func roleOptions(o *stscreds.AssumeRoleOptions, role backend.Args) {
	o.RoleSessionName = role.String("session_name")
	o.Duration, _ = time.ParseDuration(cmp.Or(role.String("duration"), role.String("assume_role_duration_seconds")+"s"))
	o.ExternalID, o.SourceIdentity = optional(role.String("external_id")), optional(role.String("source_identity"))
	o.Policy, o.PolicyARNs = optional(cmp.Or(role.String("policy"), role.String("assume_role_policy"))), policies(role)
	o.TransitiveTagKeys = role.Strings("transitive_tag_keys")
	tags := role.Block("tags")
	for key := range tags.Values {
		o.Tags = append(o.Tags, types.Tag{Key: &key, Value: aws.String(tags.String(key))})
	}
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func policies(role backend.Args) []types.PolicyDescriptorType {
	var list []types.PolicyDescriptorType
	for _, arn := range role.Strings("policy_arns") {
		list = append(list, types.PolicyDescriptorType{Arn: &arn})
	}
	return list
}

func checkAccount(ctx context.Context, cfg aws.Config, args backend.Args) error {
	allowed, forbidden := args.Strings("allowed_account_ids"), args.Strings("forbidden_account_ids")
	if len(allowed)+len(forbidden) == 0 {
		return nil
	}
	account, err := Account(ctx, cfg, args)
	if err != nil {
		return err
	}
	isUnlisted := len(allowed) > 0 && !slices.Contains(allowed, account)
	if slices.Contains(forbidden, account) || isUnlisted {
		return fmt.Errorf("the credentials are for AWS account %s, which the backend's configuration does not allow", account)
	}
	return nil
}

// Account returns the id of the account that the credentials belong to.
func Account(ctx context.Context, cfg aws.Config, args backend.Args) (string, error) {
	caller, err := stsClient(cfg, args).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", fmt.Errorf("asking for the AWS account: %w", Classify(err))
	}
	return aws.ToString(caller.Account), nil
}
