package remote

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	hcl1 "github.com/hashicorp/hcl"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

// findToken looks where the CLI does: TF_TOKEN_HOST, then its configuration
// files. Where the likelier program has no token, the other's serves.
func findToken(host string, isTofu bool) (string, error) {
	for _, variable := range os.Environ() {
		name, token, _ := strings.Cut(variable, "=")
		spelt, isToken := strings.CutPrefix(name, "TF_TOKEN_")
		itsHost := strings.NewReplacer("__", "-", "_", ".").Replace(spelt)
		if isToken && token != "" && strings.EqualFold(itsHost, host) {
			return token, nil
		}
	}
	for _, forTofu := range []bool{isTofu, !isTofu} {
		token, err := tokenInFiles(host, configFiles(forTofu))
		if token != "" || err != nil {
			return token, err
		}
	}
	return "", hint.Errorf("no token for %s", host).Hint("set TF_TOKEN_%s, or run terraform login", strings.NewReplacer("-", "__", ".", "_").Replace(host))
}

// cliConfig is written in the first version of HCL, or in JSON.
type cliConfig struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Helpers     map[string]any            `hcl:"credentials_helper"`
}

// tokenInFiles returns the last token that the files have for host.
func tokenInFiles(host string, paths []string) (string, error) {
	token := ""
	hasHelper := false
	for _, path := range paths {
		text, err := decode.File(path, 1<<20)
		if err != nil {
			continue // most of them do not exist
		}
		config, isValid := parseConfig(text)
		if !isValid {
			return "", &backend.UnsupportedError{What: "the CLI's configuration in " + path}
		}
		hasHelper = hasHelper || len(config.Helpers) > 0
		for name, credentials := range config.Credentials {
			if strings.EqualFold(name, host) {
				token, _ = credentials["token"].(string)
			}
		}
	}
	if token == "" && hasHelper {
		return "", &backend.UnsupportedError{What: "a credentials helper"}
	}
	return token, nil
}

// parseConfig drops the parser's error, which may quote a token.
func parseConfig(text []byte) (config cliConfig, isValid bool) {
	defer func() { _ = recover() }() // it panics on some malformed files
	err := hcl1.Unmarshal(text, &config)
	return config, err == nil
}

// configFiles returns a program's files in the order in which it loads them.
func configFiles(forTofu bool) []string {
	chosen := backend.Env("TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG")
	if chosen != "" { // it switches the directory off too
		return []string{files.Resolve("", chosen)}
	}
	main, configDir := configPlaces(forTofu)
	files := []string{main}
	entries, _ := os.ReadDir(configDir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".tfrc") || strings.HasSuffix(entry.Name(), ".tfrc.json") {
			files = append(files, filepath.Join(configDir, entry.Name()))
		}
	}
	return files
}

func configPlaces(forTofu bool) (main, configDir string) {
	home, _ := os.UserHomeDir()
	main = filepath.Join(home, ".terraformrc")
	tofuMain := filepath.Join(home, ".tofurc")
	configDir = filepath.Join(home, ".terraform.d")
	if runtime.GOOS == "windows" {
		main = filepath.Join(os.Getenv("APPDATA"), "terraform.rc")
		tofuMain = filepath.Join(os.Getenv("APPDATA"), "tofu.rc")
		configDir = filepath.Join(os.Getenv("APPDATA"), "terraform.d")
	}
	if !forTofu {
		return main, configDir
	}
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opentofu")
	return firstThatExists(tofuMain, main, filepath.Join(xdg, "tofurc")), firstThatExists(configDir, xdg)
}

func firstThatExists(paths ...string) string {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	return paths[max(slices.IndexFunc(paths, exists), 0)]
}
