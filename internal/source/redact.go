package source

import (
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/secret"
)

// A sourceError is a failure with its source, and without its credentials.
type sourceError struct {
	text  string
	cause error
}

func (e *sourceError) Error() string { return e.text }
func (e *sourceError) Unwrap() error { return e.cause }

func (o *origin) explain(err error) error { return o.explainAt(o.name, err) }

// Redact takes URLs' secrets, and those of the environment, out of an error from Terraform.
func Redact(err error) error { return new(origin).explainAt("", err) }

// explainAt is the last defence: backends keep credentials out of their own
// errors, but SDKs and Terraform make no such promise.
func (o *origin) explainAt(location string, err error) error {
	if err == nil {
		return nil
	}
	text := regexp.MustCompile(`://[^/\s"]*@`).ReplaceAllString(err.Error(), "://")
	text = regexp.MustCompile(`(://[^\s"?]*)\?[^\s"]*`).ReplaceAllString(text, "$1")
	hide := func(value string) {
		if len(value) >= 6 { // shorter ones would hit ordinary words
			text = strings.ReplaceAll(text, value, "[hidden]")
		}
	}
	var search func(name string, value any)
	search = func(name string, value any) {
		switch v := value.(type) {
		case map[string]any:
			for key, inner := range v {
				search(name+"_"+key, inner)
			}
		case []any:
			for _, inner := range v {
				search(name, inner)
			}
		case string:
			if u, err := url.Parse(v); err == nil {
				password, _ := u.User.Password()
				hide(password)
			}
			if IsCredential(name) {
				hide(v)
			}
		}
	}
	search("", o.args.Values)
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		search(name, value)
	}
	return &sourceError{strings.TrimPrefix(location+": "+text, ": "), err}
}

// IsCredential reports whether a backend argument or a variable of that name holds a credential.
func IsCredential(name string) bool {
	name = strings.ToLower(name)
	if strings.HasSuffix(name, "_file") || strings.HasSuffix(name, "_path") || strings.HasSuffix(name, "_files") {
		return false
	}
	return secret.Name(name) || strings.Contains(name, "conn_str") || strings.Contains(name, "http_auth") || strings.HasPrefix(name, "_headers_") ||
		strings.HasSuffix(name, "encryption_key") || strings.HasSuffix(name, "customer_key")
}
