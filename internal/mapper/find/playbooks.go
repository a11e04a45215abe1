package find

import (
	"github.com/tf-inventory/tf-inventory/internal/hosts/declared"
	"github.com/tf-inventory/tf-inventory/internal/mapper/claim"
)

// findMentions reads the groups that the Ansible provider's playbook resources put their hosts in.
func findMentions(set *claim.Set, _ *Options) error {
	resources := set.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		host, groups := declared.PlaybookTarget(r)
		if host != "" && len(groups) > 0 {
			set.Mentions = append(set.Mentions, claim.Mention{Subject: r.Address(), Host: host, Groups: groups})
		}
	}
	return nil
}
