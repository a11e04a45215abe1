package run

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/runner"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// gatherFacts gathers the facts of the hosts that the plays match and the limit leaves out, which Ansible
// would not: a template over groups.web would then lack them. It reports whether there were any.
func (j *Job) gatherFacts(ctx context.Context, ansible *runner.Runner, s *selection, book *playbook.Book, args []string) (bool, error) {
	byDefault := !strings.EqualFold(ansible.Ansible.Value("ANSIBLE_GATHERING", "defaults.gathering"), "explicit")
	gathering := lists.Filter(book.Plays, func(p playbook.Play) bool { return p.GathersFacts(byDefault) })
	isOther := lists.Set(slices.DeleteFunc(s.matcher.Hosts(playbook.Patterns(gathering)...), s.has))
	if s.built.Inventory.Host("localhost") == nil { // Ansible's own, which no limit leaves out
		delete(isOther, "localhost")
	}
	if len(isOther) == 0 {
		return false, nil
	}
	limit, err := limitTo(ansible, s.built.Inventory, []string{inventory.All}, func(host string) bool { return isOther[host] })
	if err != nil {
		return false, err
	}
	playbooks, err := writeGatherers(ansible, gathering)
	if err != nil {
		return false, err
	}
	if cache := ansible.Ansible.Value("ANSIBLE_CACHE_PLUGIN", "defaults.fact_caching"); cache == "" || strings.HasSuffix(cache, "memory") {
		ansible.Env = append(ansible.Env, "ANSIBLE_CACHE_PLUGIN=jsonfile", "ANSIBLE_CACHE_PLUGIN_CONNECTION="+filepath.Join(ansible.Dir, "facts"))
	}
	j.Tell("gathering the facts of " + words.Count(len(isOther), "other host") + " (--no-facts skips this)")
	return true, ansible.Play(ctx, slices.Concat(limit, playbooks, args)...)
}

// writeGatherers writes playbooks whose plays only gather facts, each with the group_vars and host_vars of the plays that it stands for.
func writeGatherers(ansible *runner.Runner, plays []playbook.Play) ([]string, error) {
	byDir := map[string][]any{}
	for _, p := range plays {
		dir, _ := filepath.Abs(filepath.Dir(p.File))
		gatherer := p.Gatherer(dir)
		isKnown := func(other any) bool { return reflect.DeepEqual(other, gatherer) }
		if !slices.ContainsFunc(byDir[dir], isKnown) {
			byDir[dir] = append(byDir[dir], gatherer)
		}
	}
	var paths []string
	for i, dir := range slices.Sorted(maps.Keys(byDir)) {
		path, err := ansible.Write(fmt.Sprint("gather-", i, "/facts.yml"), []byte(yamlfile.Flow(byDir[dir])+"\n"))
		if err != nil {
			return nil, err
		}
		for _, name := range []string{"group_vars", "host_vars"} {
			if err := os.Symlink(filepath.Join(dir, name), filepath.Join(filepath.Dir(path), name)); err != nil {
				return nil, err
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}
