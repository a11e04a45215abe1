package setup

import (
	"errors"
	"os"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAnsibleSettings(t *testing.T) {
	testenv.InTree(t, map[string]string{
		"own.cfg":                   "[defaults]\nRemote_User = deploy ; why\nremote_port: 1\n[Defaults]\nprivate_key_file = no\n[ssh_connection]\nssh_args = -o A=\"b\"\n  -C",
		"group_vars/web/main.yml":   "ansible_user: folder",
		"group_vars/web/notes.txt":  "ansible_user: text",
		"group_vars/web.yml":        "ansible_port: 2200",
		"group_vars/db.yml":         "base: &b {ansible_user: merged}\n<<: *b\nansible_port: 1\nansible_port: 2",
		"group_vars/db.json":        `{"ansible_user": "json"}`,
		"elsewhere/main.yml":        "ansible_user: linked",
		"host_vars/a.example":       "ansible_user: dotted",
		"host_vars/vaulted/all.yml": "$ANSIBLE_VAULT;1.1;AES256\n00",
	})
	testenv.Check(t, errors.Join(os.Symlink("../elsewhere", "group_vars/app"), os.Symlink(".", "elsewhere/loop")))
	t.Setenv("ANSIBLE_CONFIG", "own.cfg")
	t.Setenv("ANSIBLE_REMOTE_PORT", "2")
	ansibleSettings := AnsibleSettings(".")
	testenv.Equal(t, ansibleSettings.Defaults, "[{ansible_user deploy} {ansible_port 2} {ansible_ssh_args -o A=\"b\"\n-C}]")
	testenv.Equal(t, ansibleSettings.Groups, "map[app:[{ansible_user linked}] db:[{ansible_port 2} {ansible_user merged}] web:[{ansible_user folder}]]")
	testenv.Equal(t, ansibleSettings.Hosts, "map[a.example:[{ansible_user dotted}] vaulted:[]]")
}
