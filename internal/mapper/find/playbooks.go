package find

import (
	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
)

// findMentions reads the groups that the Ansible provider's playbook resources put their hosts in.
func (f *finder) findMentions() error {
	resources := f.set.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		host, groups := declared.PlaybookTarget(r)
		if host != "" && len(groups) > 0 {
			f.set.Mentions = append(f.set.Mentions, claim.Mention{Subject: r.Address(), Host: host, Groups: groups})
		}
	}
	return nil
}
