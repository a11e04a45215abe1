package workdir

import (
	"bufio"
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Around returns the parent, sibling and child directories of the working directory, two deep.
func Around() []string {
	if isRepository(".") { // what lies above is another project
		return below(".", 2)
	}
	return slices.Concat(below(".", 2), []string{".."}, below("..", 2))
}

// InRepository returns the directories of the git repository that the working directory is in, three deep.
func InRepository() []string {
	for _, root := range []string{".", "..", "../..", "../../.."} {
		if isRepository(root) {
			return slices.DeleteFunc(append([]string{root}, below(root, 3)...), func(dir string) bool { return dir == "." })
		}
	}
	return nil
}

func isRepository(dir string) bool { return files.Exists(filepath.Join(dir, ".git")) }

// below leaves out the working directory, hidden directories and those of dependencies.
func below(dir string, depth int) (found []string) {
	here, _ := os.Stat(".")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if !entry.IsDir() || strings.HasPrefix(name, ".") ||
			slices.Contains([]string{"node_modules", "vendor", "venv", "roles", "collections", "terraform.tfstate.d"}, name) {
			continue
		}
		if info, err := entry.Info(); err != nil || os.SameFile(info, here) {
			continue
		}
		if found = append(found, path); depth > 1 {
			found = append(found, below(path, depth-1)...)
		}
	}
	return found
}

// HasTerraform reports whether dir holds configuration, or a local state that is no stray.
func HasTerraform(dir string) bool {
	files, _ := ConfigFiles(dir)
	return len(files) > 0 || HasState(dir)
}

// HasState reports whether dir has a backend, or a local state with something in it.
func HasState(dir string) bool {
	if d, err := Read(dir); err == nil && (d.Backend != "" || d.Terragrunt) {
		return true
	}
	states, _ := filepath.Glob(filepath.Join(dir, "terraform.tfstate.d", "*", "terraform.tfstate"))
	return slices.ContainsFunc(append(states, filepath.Join(dir, "terraform.tfstate")), func(path string) bool { return !IsBlank(path) })
}

// IsBlank reports whether there is no file at path, or one with no resources and no outputs.
func IsBlank(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() > 4<<10 {
		return err != nil
	}
	text, _ := decode.File(path, maxFile)
	state, err := tfstate.Read(bytes.NewReader(text), nil)
	return len(text) == 0 || (err == nil && len(state.Resources)+len(state.Outputs) == 0)
}

// IsState reports whether a file holds a state, encrypted or not.
func IsState(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	text, err := decode.Reader(f, math.MaxInt64)
	if err != nil {
		return false
	}
	buffered := bufio.NewReader(text)
	if head, _ := buffered.Peek(len(`{"_meta"`)); string(head) == `{"_meta"` { // our own listing, which may be large
		return false
	}
	state, err := tfstate.Read(buffered, &tfstate.Keep{Attribute: func(_, _ string) bool { return false }})
	if err != nil {
		return errors.As(err, new(*tfstate.EncryptedError))
	}
	return state.Format == tfstate.FormatState
}

// Nearby returns the Terraform directories around the working
// directory, or else those anywhere near the top of its repository.
func Nearby() []string {
	if dirs := RootsAmong(Around()); len(dirs) > 0 {
		return dirs
	}
	return RootsAmong(InRepository())
}

// RootsAmong returns the Terraform directories among dirs. It takes directories without state for the modules of those that have one.
func RootsAmong(dirs []string) []string {
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !HasTerraform(dir) })
	if roots := lists.Filter(dirs, HasState); len(roots) > 0 {
		return roots
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return filepath.Base(filepath.Dir(dir)) == "modules" })
}
