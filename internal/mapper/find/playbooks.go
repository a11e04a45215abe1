package find

// findMentions reads the groups that the Ansible provider's playbook resources put their hosts in.
func (f *finder) findMentions() error {
	resources := f.found.Source.State.Resources
	for i := range resources {
		r := &resources[i]
		host, groups := playbookTarget(r)
		if host != "" && len(groups) > 0 {
			f.found.Mentions = append(f.found.Mentions, Mention{Subject: r.Address(), Host: host, Groups: groups})
		}
	}
	return nil
}
