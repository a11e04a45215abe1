// Package runner starts ansible-playbook on an inventory that has been read already.
//
// Ansible gets the config after -i, so that group_vars, inventory_dir and the lookup work
// as usual. A private plugin answers for that path, so that the state is not read again.
package runner

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/collection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// Program is what a Runner starts.
const Program = "ansible-playbook"

//go:embed snapshot.py
var snapshotPlugin []byte

// A Run tells the lookup which settings the inventory had.
type Run struct {
	Config    string // empty if there is none
	Overrides []config.Override
	Inventory string   // the path that the private plugin answers for
	Sources   []string // those after -i
}

const runVariable = "_TF_INVENTORY_RUN"

// Inherited returns the Run that started this process's Ansible, if one did.
func Inherited() (run Run, isSet bool) {
	isSet = json.Unmarshal([]byte(os.Getenv(runVariable)), &run) == nil
	return run, isSet
}

// A Runner has a private directory until Close.
type Runner struct {
	Ansible setup.Config
	Dir     string
	Env     []string // to add to the environment
	Args    []string // that come first
	Close   func()
}

// InventoryPath returns the path by which Ansible loads a config's hosts. Without a config, its directory still gives the group_vars.
func InventoryPath(c *config.Config) string {
	path, _ := filepath.Abs(cmp.Or(c.File, config.ExecutableName))
	return path
}

// New saves an inventory, for Ansible to take as that of a config. sources are all that Ansible loads, with the config or its directory.
func New(c *config.Config, inv *inventory.Inventory, sources []string) (*Runner, error) {
	_, err := exec.LookPath(Program)
	if err != nil {
		return nil, hint.Errorf("%s is not on PATH", Program).Hint("install Ansible, or add its directory to PATH")
	}
	path := InventoryPath(c)
	run := Run{Overrides: c.Overrides, Inventory: path, Sources: sources}
	if c.File != "" {
		run.Config = path
	}
	described, _ := json.Marshal(run) // it has only text

	r := &Runner{Ansible: setup.Load()}
	for _, source := range sources {
		r.Args = append(r.Args, "-i", source)
	}
	if r.Dir, r.Close, err = child.TempDir(tempParent()); err != nil {
		return nil, err
	}
	r.Env = []string{
		runVariable + "=" + string(described),
		"ANSIBLE_INVENTORY_ENABLED=tf_inventory_snapshot," + r.Ansible.EnabledPlugins(),
		"ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true",
	}
	statePlugin, _ := collection.Files.ReadFile("plugins/inventory/state.py")
	var listing bytes.Buffer
	err = cmp.Or(WriteListing(&listing, inv), r.AddPlugin("inventory", "tf_inventory_snapshot", snapshotPlugin))
	for name, content := range map[string][]byte{"state.txt": statePlugin, "listing.json": listing.Bytes()} {
		if err == nil {
			_, err = r.Write("inventory/"+name, content)
		}
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// EditListing changes the text of the inventory that Ansible gets.
func (r *Runner) EditListing(edit func([]byte) []byte) error {
	const name = "inventory/listing.json"
	listing, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err == nil {
		_, err = r.Write(name, edit(listing))
	}
	return err
}

// tempParent avoids the characters at which Ansible or ssh splits a list, and those that they expand.
func tempParent() string {
	dir, _ := filepath.Abs(os.TempDir())
	if strings.ContainsAny(dir, ",:%") || shell.Quote(dir) != dir {
		return "/tmp"
	}
	return dir
}

// Write adds a private file, and returns its path.
func (r *Runner) Write(name string, content []byte) (string, error) {
	path := filepath.Join(r.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o600)
}

// AddPlugin lets Ansible find a plugin of a kind such as callback, beside the user's own.
func (r *Runner) AddPlugin(kind, name string, source []byte) error {
	path, err := r.Write(kind+"/"+name+".py", source)
	dirs := append([]string{filepath.Dir(path)}, r.Ansible.PluginPaths(kind)...)
	r.Env = append(r.Env, setup.PluginVariable(kind)+"="+strings.Join(dirs, ":"))
	return err
}

// Play runs ansible-playbook with the terminal. Its failure is a *child.ExitError.
func (r *Runner) Play(ctx context.Context, args ...string) error {
	return child.Foreground(ctx, r.Env, Program, slices.Concat(r.Args, args)...)
}

// Capture runs ansible-playbook, and returns what it prints.
func (r *Runner) Capture(ctx context.Context, args ...string) (stdout, stderr []byte, err error) {
	cmd := child.Command(ctx, r.Env, Program, slices.Concat(r.Args, args)...)
	var out, errs bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = child.Run(ctx, cmd)
	return out.Bytes(), errs.Bytes(), err
}
