package awsapi

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// A Service is one service in one region.
type Service struct {
	config         aws.Config
	name, endpoint string
}

// NewService finds the endpoint of a service, such as ec2, in the config's region.
func NewService(ctx context.Context, config aws.Config, args backend.Args, name string) (*Service, error) {
	s := &Service{config: config, name: name}
	custom := cmp.Or(Endpoint(args, name, name+"_endpoint"), configuredEndpoint(ctx, config, name), config.BaseEndpoint)
	if custom != nil {
		s.endpoint = *custom
		return s, nil
	}
	// In every partition, its host is that of STS but for the first word.
	sibling, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, sts.EndpointParameters{
		Region:       &config.Region,
		UseFIPS:      aws.Bool(args.Bool("use_fips_endpoint", "AWS_USE_FIPS_ENDPOINT")),
		UseDualStack: aws.Bool(args.Bool("use_dualstack_endpoint", "AWS_USE_DUALSTACK_ENDPOINT")),
	})
	s.endpoint = strings.Replace(sibling.URI.String(), "//sts", "//"+name, 1)
	return s, err
}

// configuredEndpoint returns the service's endpoint under [services] in AWS's config, or nil.
func configuredEndpoint(ctx context.Context, config aws.Config, service string) *string {
	for _, source := range config.ConfigSources {
		shared, isShared := source.(awsconfig.SharedConfig)
		if !isShared {
			continue
		}
		endpoint, isSet, _ := shared.GetServiceBaseEndpoint(ctx, service)
		isIgnored, _, _ := awsconfig.GetIgnoreConfiguredEndpoints(ctx, config.ConfigSources)
		// The variable for all services overrides the file.
		if isSet && !isIgnored && backend.Env("AWS_ENDPOINT_URL") == "" {
			return &endpoint
		}
	}
	return nil
}

// Post sends a signed message. The caller closes the answer's body.
func (s *Service) Post(ctx context.Context, header http.Header, message []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.endpoint, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header = header
	login, err := s.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(message)
	if err := v4.NewSigner().SignHTTP(ctx, login, request, hex.EncodeToString(sum[:]), s.name, s.config.Region, time.Now()); err != nil {
		return nil, err
	}
	response, err := s.config.HTTPClient.Do(request)
	if err != nil {
		return nil, backend.Network(err)
	}
	return response, nil
}

// Classify keeps an error's code and drops the server's text, which may quote the signed request.
func Classify(err error) error {
	var (
		api      smithy.APIError
		response *awshttp.ResponseError
	)
	if !errors.As(err, &response) || response.HTTPStatusCode() == 0 {
		return backend.Network(err)
	}
	status := response.HTTPStatusCode()
	if !errors.As(err, &api) {
		if status == http.StatusOK {
			return &backend.TransientError{Err: errors.New("the server's response is malformed")}
		}
		return backend.Status(status)
	}
	switch code := api.ErrorCode(); code {
	case "NoSuchBucket":
		return errors.New("the bucket does not exist")
	case "PermanentRedirect", "AuthorizationHeaderMalformed":
		return hint.Errorf("%s: the bucket is in another region", code).Hint(`check "region"`)
	case "Throttling", "RequestTimeout":
		return backend.Status(http.StatusTooManyRequests)
	default:
		if status == http.StatusNotFound && code != "NoSuchKey" && code != "NotFound" {
			return fmt.Errorf("%.60s: %w", code, &backend.StatusError{Code: status})
		}
		if status == http.StatusNotFound {
			return backend.ErrNoState
		}
		return fmt.Errorf("%.60s: %w", code, backend.Status(status))
	}
}
