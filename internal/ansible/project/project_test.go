package project

import (
	"runtime"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const play = "- hosts: web\n"

func findIn(t *testing.T, dir string, files map[string]string) *Project {
	testenv.InTree(t, files)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("ANSIBLE_CONFIG", "")
	t.Chdir(dir)
	return Find()
}

func TestOnlyItsOwnPlaybooks(t *testing.T) {
	files := map[string]string{"terraform/main.tf": "", "ansible/a.yml": play, "ansible/site.yml": play, "blog/site.yml": play, "ansible-2/.git/HEAD": "", "ansible-2/b.yml": play}
	p := findIn(t, "terraform", files)
	testenv.Equal(t, p.Book.Files, "[../ansible/a.yml ../ansible/site.yml]")
	testenv.Equal(t, p.Playbook(), "../ansible/site.yml")
	testenv.Equal(t, findIn(t, "blog", files).Book.Files, "[site.yml]")
}

func TestOldInventories(t *testing.T) {
	files := map[string]string{"inventory/prod": "[web]\na", "hosts.yml": "all:\n  hosts:\n    a:", "hosts.txt": "a", "setup.ini": "[a]\nb", "inventory/empty": "[web]"}
	files["inventory/aws_ec2.yml"] = "plugin: aws_ec2"
	isConvertible := func(path string) bool { return strings.HasSuffix(path, "aws_ec2.yml") }
	testenv.Equal(t, findIn(t, ".", files).OldInventories(isConvertible), "[hosts.yml inventory/aws_ec2.yml inventory/prod]")
	files["ansible.cfg"] = "[defaults]\ninventory = missing, hosts.txt"
	testenv.Equal(t, findIn(t, ".", files).OldInventories(isConvertible), "[hosts.txt]")
}

func TestObstacles(t *testing.T) {
	p := findIn(t, ".", map[string]string{
		"site.yml": play, "group_vars/all": "", "dev/group_vars/all": "", "prod/group_vars/all": "", "old/host_vars/gone.yml": "",
	})
	inv := &inventory.Inventory{}
	testenv.Equal(t, p.strayVariables("tf-inventory", inv), "[dev/group_vars prod/group_vars]")
	testenv.Equal(t, p.Obstacles("dev/tf-inventory", inv), "[]")
	t.Setenv("ANSIBLE_INVENTORY_ENABLED", "ini, yaml")
	testenv.Has(t, p.Obstacles("dev/tf-inventory", inv), "add script to ANSIBLE_INVENTORY_ENABLED")
	t.Setenv("ANSIBLE_INVENTORY_ENABLED", "ini, ansible.builtin.script")
	testenv.Equal(t, p.Obstacles("dev/tf-inventory", inv), "[]")
}

func TestCompanions(t *testing.T) {
	p := findIn(t, ".", map[string]string{
		"ansible.cfg": "[defaults]\ninventory = inv", "inv/tf-inventory": "#!/x", "inv/static": "[disks]\nnas", "inv/more.ini": "[b]\nb1", "inv/old": "[c]\nours",
	})
	ours := &inventory.Inventory{Hosts: []*inventory.Host{{Name: "ours"}}}
	whole, warnings := p.WithCompanions("inv/tf-inventory", ours)
	testenv.Equal(t, len(whole.Hosts), "2")
	testenv.Equal(t, whole.Groups[0].Hosts, "[nas]")
	testenv.Has(t, warnings, "inv/old with the config, and both have ours")
	alone, _ := p.WithCompanions("elsewhere/tf-inventory", ours)
	testenv.Equal(t, len(alone.Hosts), "1")
}

func TestAScriptThatWouldNotStart(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no executable bit")
	}
	const line = "#!/usr/bin/env tf-inventory"
	for text, want := range map[string]string{
		line + "\n": "is not executable", line + "\r\n": "has CRLF line endings", "\ufeff" + line: "starts with a byte order mark", "plugin: x": "has no #! line",
	} {
		testenv.InTree(t, map[string]string{"c": text})
		problem, _ := scriptError("c")
		testenv.Equal(t, problem, want)
	}
}
