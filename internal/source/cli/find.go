package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/fs"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// A Finder finds the program to run. It downloads only if Install is set.
type Finder struct {
	Binary  string // a name or a path
	Install string // a version of Terraform

	// Tests replace HashiCorp's server and key.
	server, publicKey string

	once      sync.Once
	installed string
	err       error
}

// Find returns the path of the user's choice, or else of the first of names on PATH.
func (f *Finder) Find(ctx context.Context, names ...string) (string, error) {
	if f.Binary != "" {
		path, err := exec.LookPath(f.Binary)
		if err != nil {
			return "", fmt.Errorf("binary: %w", err)
		}
		return filepath.Abs(path)
	}
	if f.Install != "" && len(names) > 1 { // a lone name is one that Terraform cannot take the place of
		f.once.Do(func() { f.installed, f.err = f.install(ctx) })
		return f.installed, f.err
	}
	for _, name := range names {
		file := name
		if runtime.GOOS == "windows" {
			file += ".exe"
		}
		onPath := fs.AnyVersion{Product: &product.Product{Name: name, BinaryName: func() string { return file }}}
		if path, err := onPath.Find(ctx); err == nil {
			return path, nil
		}
	}
	if len(names) == 1 {
		return "", hint.Errorf("%s is not on PATH", names[0]).Hint("install it, or name it with --binary")
	}
	return "", hint.Errorf("neither terraform nor tofu is on PATH").Hint("name one with --binary, or use --install-terraform VERSION")
}

// install downloads a release, checked against HashiCorp's signature, unless an earlier run has.
func (f *Finder) install(ctx context.Context) (string, error) {
	wanted, err := version.NewSemver(f.Install)
	if err != nil {
		return "", fmt.Errorf("install_terraform: %q is not a version such as 1.11.4", f.Install)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	parent := filepath.Join(cache, "tf-inventory", "terraform")
	home := filepath.Join(parent, wanted.String())
	path := filepath.Join(home, product.Terraform.BinaryName())
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	// Only a whole, verified download gets the name that later runs trust.
	partial, remove, err := child.TempDir(parent)
	if err != nil {
		return "", err
	}
	defer remove()
	release := releases.ExactVersion{Product: product.Terraform, Version: wanted, InstallDir: partial, ApiBaseURL: f.server, ArmoredPublicKey: f.publicKey}
	if _, err := release.Install(ctx); errors.Is(err, os.ErrNotExist) { // all that hc-install says when it unpacks nothing
		return "", fmt.Errorf("installing Terraform %s: the download is damaged, or does not match its signed checksum", wanted)
	} else if err != nil {
		return "", fmt.Errorf("installing Terraform %s: %w", wanted, err)
	}
	if err := os.Rename(partial, home); err != nil {
		if _, raced := os.Stat(path); raced != nil {
			return "", err
		}
	}
	return path, nil
}
