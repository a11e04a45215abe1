package stack

import "testing"

func TestIsCalled(t *testing.T) {
	s := Stack{Location: "s3://b/k", Dir: "envs/dev", Label: "dev", Workspace: "blue"}
	for name, want := range map[string]bool{
		"s3://b/k": true, "./envs/dev/": true, "dev": true, "envs/dev@blue": true, "@blue": true,
		"": false, "envs": false, "envs/dev@green": false, "prod@blue": false,
	} {
		if s.IsCalled(name) != want {
			t.Errorf("IsCalled(%q) is not %t", name, want)
		}
	}
}
