package config

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tf-inventory/tf-inventory/internal/text/decode"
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
	if beside := filepath.Join(filepath.Dir(called), HiddenName); called != "" && exists(beside) {
		return beside
	}
	if Is(ExecutableName) {
		return ExecutableName
	}
	if exists(HiddenName) {
		return HiddenName
	}
	return ""
}

func exists(path string) bool { _, err := os.Lstat(path); return err == nil }

// Is reports whether path is a config, as against a state or the program itself.
func Is(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a look would use up a pipe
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
