package initialize

import (
	"os"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
)

// earlierConfigs are those that a plain init wrote before init --from.
type earlierConfigs struct {
	isAtTarget bool // and so may be replaced
	// elsewhere is a config in the working directory, which commands would find in place of the new one.
	elsewhere string
	isEdited  bool
}

// earlierConfigs fails if the target has anything but what a plain init wrote.
func (d *draft) earlierConfigs(here *project.Project) (earlierConfigs, error) {
	earlier := earlierConfigs{isAtTarget: d.wrotePlain(d.Target, here)}
	if path := config.ExecutableName; config.Is(path) && !files.Same(path, d.Target) && !d.isTargetNamed {
		earlier.elsewhere = path
		earlier.isEdited = !d.wrotePlain(path, here)
	}
	if earlier.isAtTarget {
		return earlier, nil
	}
	return earlier, checkFree(d.Target)
}

// wrotePlain reports whether a file is, byte for byte, what a plain init would write there.
func (d *draft) wrotePlain(path string, here *project.Project) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	there := *d
	there.Target = path
	text, _ := os.ReadFile(path)
	plain := there.plainDocument(here).String()
	offered := plain + there.offers()
	// The init that wrote it may not have added the lines for the plays, or every offer.
	return slices.Contains([]string{there.document().String(), plain, offered, offered + there.hostKeysOffer()}, string(text))
}

// clear removes the config that is elsewhere, and the ansible.cfg that names it, unless the user has edited them.
func (e earlierConfigs) clear(target string, report *report) error {
	switch {
	case e.elsewhere == "":
		return nil
	case e.isEdited:
		report.printf("\nCommands without --config still read %s. Unless you need it, remove it.\n", shown(e.elsewhere))
		return nil
	}
	if err := os.Remove(e.elsewhere); err != nil {
		return err
	}
	report.printf("\nRemoved %s, which a plain init wrote, as %s takes its place.\n", shown(e.elsewhere), target)
	if text, _ := os.ReadFile(setup.ConfigName); string(text) == ansibleConfig(e.elsewhere) {
		return os.Remove(setup.ConfigName) // the caller writes it again
	}
	return nil
}
