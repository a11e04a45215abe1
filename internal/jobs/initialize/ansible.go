package initialize

import (
	"context"
	"os"
	"regexp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/files"
)

// Without this, Ansible only warns when it cannot start the inventory at all, and a play with no hosts exits 0.
const guard = "any_unparsed_is_failed = true"

// configureAnsible writes an ansible.cfg only where it would switch off no other.
func configureAnsible(ctx context.Context, target string, report *report) error {
	if setup.ConfigFile() != "" || files.IsTaken(setup.ConfigName) || setup.IgnoresLocalConfig() {
		return addGuard(ctx, report)
	}
	if err := files.Create(ctx, setup.ConfigName, []byte(ansibleConfig(target)), 0o644); err != nil {
		return err
	}
	report.printf("\nWrote ./ansible.cfg, which makes the config Ansible's default inventory.\n")
	return nil
}

func ansibleConfig(target string) string {
	text := "[inventory]\n" + guard + "\n"
	if strings.ContainsAny(target, ",;$\n") { // which the key inventory cannot hold
		return text
	}
	return "[defaults]\ninventory = " + target + "\n\n" + text
}

// addGuard edits the project's own ansible.cfg. Any other may serve other projects too, so it only says what that needs.
func addGuard(ctx context.Context, report *report) error {
	if setup.Load().Value("ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED", "inventory.any_unparsed_is_failed") != "" {
		return nil
	}
	const why = "so that a play fails where tf-inventory is not installed"
	info, err := os.Lstat(setup.ConfigName)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o200 == 0 || setup.ConfigFile() != setup.ConfigName {
		report.printf("\nSet %q under [inventory] in Ansible's config, %s.\n", guard, why)
		return nil //nolint:nilerr // there is no such file
	}
	text, err := os.ReadFile(setup.ConfigName)
	if err != nil {
		return err
	}
	if err := files.Replace(ctx, setup.ConfigName, []byte(withGuard(string(text))), info.Mode().Perm()); err != nil {
		return err
	}
	report.printf("\nAdded %q to ./ansible.cfg, %s.\n", guard, why)
	return nil
}

// withGuard keeps every line, and the file's line endings.
func withGuard(text string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	// A key that is indented further than the one before it would continue that one's value.
	header := regexp.MustCompile(`(?m)^\[inventory].*\n(?:[ \t]*(?:[#;].*)?\r?\n)*([ \t]*)`).FindStringSubmatchIndex(text)
	if header == nil {
		return text + newline + "[inventory]" + newline + guard + newline
	}
	start, end := header[2], header[3]
	return text[:end] + guard + newline + text[start:]
}
