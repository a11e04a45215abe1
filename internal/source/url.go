package source

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// parseURL turns a URL into a backend and its arguments, to which the query
// adds. A URL that names one state also gives that state's workspace.
func parseURL(text string) (kind string, args map[string]any, workspace string, err error) {
	u, err := url.Parse(text)
	if err != nil {
		return "", nil, "", errors.New("check its spelling, and percent-encode special characters") // its error quotes the URL
	}
	rest := strings.TrimPrefix(u.Path, "/")
	first, more, _ := strings.Cut(rest, "/")
	query := u.Query()
	switch u.Scheme {
	case "http", "https":
		return "http", map[string]any{"address": text}, backend.Default, nil
	case "postgres", "postgresql":
		args = map[string]any{"schema_name": query.Get("schema_name"), "table_name": query.Get("table_name")}
		query.Del("schema_name")
		query.Del("table_name")
		u.RawQuery = query.Encode()
		args["conn_str"] = u.String()
		return "pg", args, "", nil
	case "s3":
		kind, args = "s3", map[string]any{"bucket": u.Host, "key": rest}
	case "gs":
		if name, isObject := strings.CutSuffix(path.Base(rest), ".tfstate"); isObject {
			rest, _ = path.Split(rest)
			workspace = name
		}
		kind, args = "gcs", map[string]any{"bucket": u.Host, "prefix": rest}
	case "azurerm":
		kind, args = "azurerm", map[string]any{"storage_account_name": u.Host, "container_name": first, "key": more}
	case "consul":
		kind, args = "consul", map[string]any{"address": u.Host, "path": rest}
	case "remote":
		kind, args, workspace = "cloud", map[string]any{"hostname": u.Host, "organization": first}, more
	default:
		return "", nil, "", fmt.Errorf("%s:// is not one of s3, gs, azurerm, http, https, postgres, consul and remote", u.Scheme)
	}
	for name := range query {
		args[name] = query.Get(name)
	}
	return kind, args, workspace, nil
}
