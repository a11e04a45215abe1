package config

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/compat/cloudplugin"
	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// The names of a config that is found without being named.
const (
	ExecutableName = "tf-inventory"
	HiddenName     = ".tf-inventory.yml"
)

// Find returns the config in effect when none is named on the command line, or "".
func Find(called string) string {
	if file := os.Getenv("TF_INVENTORY_CONFIG"); file != "" {
		return file
	}
	if filepath.Base(called) == called {
		called, _ = exec.LookPath(called)
	}
	if beside := filepath.Join(filepath.Dir(called), HiddenName); called != "" && files.IsTaken(beside) {
		return beside
	}
	if Is(ExecutableName) {
		return ExecutableName
	}
	if files.IsTaken(HiddenName) {
		return HiddenName
	}
	return ""
}

// Is reports whether path is a config, as against a state or the program itself.
func Is(path string) bool {
	if !files.IsRegular(path) { // a look would use up a pipe
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	text, err := decode.Reader(f, 1<<20)
	if err != nil {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(text, 16<<10))
	for line := range bytes.Lines(head) {
		if bytes.HasPrefix(line, []byte("#!")) && bytes.Contains(line, []byte(ExecutableName)) {
			return true
		}
		key, value, _ := bytes.Cut(bytes.TrimLeft(line, "{ \t\"'"), []byte(":"))
		if value = bytes.TrimLeft(value, " \t\"'"); string(bytes.TrimRight(key, " \"'")) == "plugin" &&
			(line[0] == 'p' || bytes.HasPrefix(value, []byte(ExecutableName)) || bytes.HasPrefix(value, []byte(PluginName)) ||
				bytes.HasPrefix(value, []byte("cloud.terraform."))) {
			return !bytes.Contains(head, []byte{0})
		}
	}
	extension := filepath.Ext(path)
	return (extension == ".yml" || extension == ".yaml") && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
}

// Among returns the configs among Ansible's inventory sources, which are files and directories.
// A cloud plugin's file without our #! line counts only if there is no other.
func Among(sources []string) []string {
	var ours, others []string
	for _, source := range sources {
		for _, file := range append(static.FilesIn(source), source) {
			file, _ = filepath.Abs(file)
			plugin, isScript := pluginOf(file)
			switch {
			case isScript || strings.EqualFold(plugin, ExecutableName) || plugin == PluginName:
				ours = append(ours, file)
			case cloudplugin.Find(plugin) != nil || strings.HasPrefix(plugin, "cloud.terraform."):
				others = append(others, file)
			}
		}
	}
	if len(ours) == 0 {
		ours = others
	}
	return lists.Distinct(ours)
}

// pluginOf returns a file's plugin, and whether it starts with our #! line.
func pluginOf(file string) (plugin string, isScript bool) {
	if !Is(file) {
		return "", false
	}
	text, _ := yamlfile.ReadText(file)
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	isScript = bytes.HasPrefix(firstLine, []byte("#!")) && bytes.Contains(firstLine, []byte(ExecutableName))
	root, err := yamlfile.Parse(text)
	if err != nil || yamlfile.Get(root, "plugin") == nil {
		return "", isScript
	}
	return yamlfile.Get(root, "plugin").Value, isScript
}

// FindThroughAnsible returns the one config among Ansible's default inventories, or "".
func FindThroughAnsible() (string, error) {
	ansible := setup.Load()
	configs := Among(ansible.Inventories())
	if len(configs) > 1 {
		return "", hint.Errorf("Ansible's default inventory has several configs: %s", words.List(configs, 5)).Hint("name one with --config")
	}
	if len(configs) == 0 {
		return "", nil
	}
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, configs[0]); err == nil && filepath.IsLocal(relative) {
		return relative, nil
	}
	return configs[0], nil
}
