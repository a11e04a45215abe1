package files

// TryLock is for runs of Ansible, which does not run on Windows.
func TryLock(string) (unlock func(), err error) { return func() {}, nil }
