package scan

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// What each idiom selects is tested in package run. These tests are of the result's form.

func scanned(t *testing.T, files map[string]string) *Project {
	testenv.InTree(t, files)
	book, err := playbook.ReadBook(setup.Load(), []string{"site.yml"})
	testenv.Check(t, err)
	return Request{Book: book, Ansible: setup.Load(), Inventory: &inventory.Inventory{}}.Run()
}

func TestWhatAPlayUses(t *testing.T) {
	project := scanned(t, map[string]string{
		"site.yml": "- hosts: lb\n  roles: [haproxy]\n",
		"roles/haproxy/tasks/main.yml": `
- template: src=haproxy.j2 dest=/etc/haproxy.cfg
  register: written
- copy: {src: "{{ certificate }}", dest: /etc}
- fetch: {src: /etc/key, dest: "keys/{{ inventory_hostname }}"}
  run_once: true
`,
		"roles/haproxy/defaults/main.yml":    "certificate: certs/lb.pem",
		"roles/haproxy/templates/haproxy.j2": "{% for h in groups.web %}\n{{ hostvars[h].port }} {{ lookup('env', 'TLS') }}\n{% endfor %}",
		"certs/lb.pem":                       "",
	})
	want := &Uses{
		Inputs: []*Input{{Name: "certs/lb.pem"}, {Name: "environment variable TLS"}, {Name: "role haproxy"}, {Name: "site.yml"}},
		Reads: []Read{
			{Target{Group, "web"}, "", "roles/haproxy/templates/haproxy.j2:1"},
			{Target{Group, "web"}, "port", "roles/haproxy/templates/haproxy.j2:2"},
		},
		Sets:     []string{"written"},
		Writes:   []string{"keys/*"},
		Fetches:  []string{"keys/*"},
		RunsOnce: true,
	}
	if difference := cmp.Diff(want, project.Plays[0].Uses, cmpopts.IgnoreUnexported(Uses{}, Input{})); difference != "" {
		t.Error(difference)
	}
}

func TestADigestFollowsContentNamesAndTheExecutableBit(t *testing.T) {
	project := scanned(t, map[string]string{"site.yml": "- {hosts: a, roles: [r]}", "roles/r/files/a": "1"})
	digest := func() []byte { return project.Digests(project.Plays[0].Inputs)["role r"] }
	for _, step := range []struct {
		name    string
		do      func() error
		changes bool
	}{
		{"another umask", func() error { return os.Chmod("roles/r/files/a", 0o664) }, false},
		{"a link in a circle", func() error { return os.Symlink("..", "roles/r/files/up") }, false},
		{"the content", func() error { return os.WriteFile("roles/r/files/a", []byte("2"), 0) }, true},
		{"the executable bit", func() error { return os.Chmod("roles/r/files/a", 0o755) }, true},
		{"the name", func() error { return os.Rename("roles/r/files/a", "roles/r/files/b") }, true},
	} {
		before := digest()
		testenv.Check(t, step.do())
		if bytes.Equal(before, digest()) == step.changes {
			t.Errorf("%s: the digest should change: %t", step.name, step.changes)
		}
	}
}

func TestVariablesThatReferToEachOtherEnd(t *testing.T) {
	project := scanned(t, map[string]string{
		"site.yml": `- {hosts: a, vars: {a: "{{ b }}/{{ b }}", b: "conf/{{ a }}"}, tasks: [copy: "src={{ a }}", include_tasks: site.yml]}`,
		"conf/x":   "",
	})
	testenv.Equal(t, project.Plays[0].Inputs[0].Name, "conf")
}

func TestTheIndexOfReadFilesMissesNone(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	draw := func() string {
		var parts []string
		for range 1 + random.IntN(3) {
			parts = append(parts, []string{"a", "b", "ab", "a.x", "*", "*.x", "a*"}[random.IntN(7)])
		}
		return strings.Join(parts, "/")
	}
	for range 3000 {
		u := &Uses{opens: []string{draw(), draw(), draw()}}
		u.compact()
		written := draw()
		want := slices.ContainsFunc(u.opens, func(read string) bool { return pathsOverlap(written, read) })
		if u.MayRead(written) != want {
			t.Fatalf("%s in %v: want %t", written, u.opens, want)
		}
	}
}
