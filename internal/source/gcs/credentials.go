package gcs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// accessToken follows Terraform's order: a token, given credentials, the application's default ones.
func accessToken(ctx context.Context, args backend.Args, client *http.Client) (string, error) {
	token := args.String("access_token", "GOOGLE_OAUTH_ACCESS_TOKEN")
	account := args.String("impersonate_service_account", "GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT")
	if token == "" {
		options := &credentials.DetectOptions{Scopes: []string{readOnly}, Client: client}
		if account != "" {
			options.Scopes = []string{"https://www.googleapis.com/auth/cloud-platform"}
		}
		found, err := findCredentials(fileOrText(args, args.String("credentials", "GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS")), options)
		if err != nil {
			return "", err
		}
		issued, err := found.Token(ctx)
		var refusal *auth.Error
		if errors.As(err, &refusal) && refusal.Response != nil {
			return "", fmt.Errorf("signing in to Google: %w", backend.Status(refusal.Response.StatusCode))
		} else if err != nil {
			return "", fmt.Errorf("signing in to Google: %w", backend.Network(err))
		}
		token = issued.Value
	}
	if account == "" {
		return token, nil
	}
	return impersonate(ctx, client, token, account, args.Strings("impersonate_service_account_delegates"))
}

func findCredentials(given string, options *credentials.DetectOptions) (*auth.Credentials, error) {
	if given == "" {
		found, err := credentials.DetectDefault(options)
		if err != nil {
			return nil, hint.Errorf("no Google credentials").Hint("set GOOGLE_CREDENTIALS or GOOGLE_APPLICATION_CREDENTIALS")
		}
		return found, nil
	}
	var file struct{ Type credentials.CredType }
	if json.Unmarshal([]byte(given), &file) != nil {
		return nil, errors.New("credentials is neither JSON nor the name of a file")
	}
	return credentials.NewCredentialsFromJSON(file.Type, []byte(given), options)
}

const readOnly = "https://www.googleapis.com/auth/devstorage.read_only"

const iamEndpoint = "https://iamcredentials.googleapis.com"

// impersonate trades a token for a service account's. The library's own package for this links gRPC.
func impersonate(ctx context.Context, client *http.Client, token, account string, delegates []string) (string, error) {
	const accounts = "projects/-/serviceAccounts/"
	for i := range delegates {
		delegates[i] = accounts + delegates[i]
	}
	issued, err := backend.Decode[struct{ AccessToken string }](backend.Post(ctx, client,
		iamEndpoint+"/v1/"+accounts+account+":generateAccessToken",
		http.Header{"Authorization": {"Bearer " + token}},
		map[string][]string{"scope": {readOnly}, "delegates": delegates}))
	if errors.Is(err, backend.ErrNoState) {
		err = errors.New("there is no such account")
	}
	if err != nil {
		return "", fmt.Errorf("impersonating %s: %w", account, err)
	}
	return issued.AccessToken, nil
}
