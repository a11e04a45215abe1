package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/collection"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

var installPluginCommand = command{
	name: "install-plugin", arguments: "[DIR]", summary: "install the Ansible plugin and the lookup",
	help: `
Write the collection tf_inventory.core and the short name tf-inventory under DIR,
or else under ~/.ansible. Ansible then loads a config named *.yml as a plugin's
file, with no run bit and no script plugin. It replaces only its own files.

Examples:
  tf-inventory install-plugin && tf-inventory init --config tf-inventory.yml
  sudo tf-inventory install-plugin /usr/share/ansible`,
	define: func(*pflag.FlagSet) func(*session) error { return installPlugin },
}

func installPlugin(s *session) error {
	if len(s.args) > 1 {
		return errors.New("install-plugin takes one folder at most")
	}
	ansible := setup.Load()
	dir := ansible.Home()
	if len(s.args) == 1 {
		dir = s.args[0]
	}
	if err := collection.Install(dir); err != nil {
		return err
	}
	report := fmt.Sprintf("Installed the collection %s and the short name tf-inventory under %s.\n", config.CollectionName, dir)
	if len(s.args) == 0 && !ansible.HasCollection(config.CollectionName) {
		report += fmt.Sprintf("Ansible looks for collections elsewhere. For the lookup and the long name, add %s to collections_path.\n", filepath.Join(dir, "collections"))
	}
	return write([]byte(words.Lines(report)))
}

// protocolFlag is how a plugin says which protocol it speaks.
const protocolFlag = "plugin-protocol"

func checkProtocol(flags *pflag.FlagSet) error {
	theirs, _ := flags.GetInt(protocolFlag)
	switch {
	case theirs > collection.Protocol:
		return fmt.Errorf("this binary is too old for the collection %s; upgrade it", config.CollectionName)
	case theirs < collection.Protocol:
		return fmt.Errorf("the collection %s is too old for this binary; run tf-inventory install-plugin", config.CollectionName)
	}
	return nil
}
