package remote

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// findToken looks where the CLI does: TF_TOKEN_HOST, then its configuration files.
func findToken(host string) (string, error) {
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		if spelt, ok := strings.CutPrefix(name, "TF_TOKEN_"); ok && token != "" &&
			strings.EqualFold(strings.NewReplacer("__", "-", "_", ".").Replace(spelt), host) {
			return token, nil
		}
	}
	hasHelper := false
	for _, path := range configFiles() {
		parse := hclparse.NewParser().ParseHCLFile
		if strings.HasSuffix(path, ".json") {
			parse = hclparse.NewParser().ParseJSONFile
		}
		file, problems := parse(backend.Resolve("", path))
		if problems.HasErrors() {
			continue
		}
		content, _, _ := file.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
			{Type: "credentials", LabelNames: []string{"host"}}, {Type: "credentials_helper", LabelNames: []string{"name"}},
		}})
		for _, block := range content.Blocks {
			hasHelper = hasHelper || block.Type == "credentials_helper"
			attributes, _ := block.Body.JustAttributes()
			if given := attributes["token"]; given != nil && strings.EqualFold(block.Labels[0], host) {
				if token, _ := given.Expr.Value(nil); token.Type() == cty.String && token.IsKnown() && !token.IsNull() {
					return token.AsString(), nil
				}
			}
		}
	}
	if hasHelper {
		return "", &backend.UnsupportedError{What: "a credentials helper"}
	}
	return "", fmt.Errorf("no token for %s; set TF_TOKEN_%s, or run terraform login", host, strings.NewReplacer("-", "__", ".", "_").Replace(host))
}

func configFiles() []string {
	files := []string{backend.Env("TF_CLI_CONFIG_FILE")}
	if runtime.GOOS == "windows" {
		data := os.Getenv("APPDATA")
		return append(files, filepath.Join(data, "terraform.rc"), filepath.Join(data, "terraform.d", "credentials.tfrc.json"))
	}
	return append(files, "~/.terraformrc", "~/.tofurc", "~/.terraform.d/credentials.tfrc.json",
		cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config")+"/opentofu/credentials.tfrc.json")
}
