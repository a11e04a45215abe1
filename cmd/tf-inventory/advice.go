package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/text/words"
)

func (c command) suggestFlag(err error) error {
	var unknown *pflag.NotExistError
	switch {
	case !errors.As(err, &unknown):
		return err
	case unknown.GetSpecifiedName() == "i":
		return fmt.Errorf("%w (that is Ansible's flag, as in: ansible-playbook -i tf-inventory site.yml)", err)
	case len(unknown.GetSpecifiedName()) < 2:
		return err
	}
	var names []string
	for _, f := range c.visibleFlags() {
		names = append(names, f.Name)
	}
	return fmt.Errorf("%w (the nearest is --%s)", err, words.Nearest(unknown.GetSpecifiedName(), names))
}

// withAdviceOnPaths says what to do next if a path on the command line is not there.
func (s *session) withAdviceOnPaths(c command, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isAtFault := func(path string) bool { return path != "" && !exists(path) && strings.Contains(err.Error(), path+":") }
	from, _ := s.flags.GetString("from")
	playbooks, _ := s.flags.GetStringArray("playbook")
	argument := slices.IndexFunc(s.args, isAtFault)
	switch {
	case isAtFault(s.configFile):
		return fmt.Errorf("%w; check the config's path, or write one with tf-inventory init", err)
	case isAtFault(from):
		return fmt.Errorf("%w; --from takes the path that you give to ansible-playbook -i, or the resource that renders it", err)
	case slices.ContainsFunc(playbooks, isAtFault):
		return fmt.Errorf("%w; --playbook takes the path that you give to ansible-playbook", err)
	case argument < 0:
		return err
	case c.name == "" && !strings.ContainsAny(s.args[argument], `./\`):
		return fmt.Errorf("%w, nor is it a command (the nearest is %s); see tf-inventory --help", err, nearestCommand(s.args[argument]))
	}
	return fmt.Errorf("%w; name a Terraform directory or a state file, or run tf-inventory init to look for one", err)
}

func nearestCommand(word string) string {
	names := []string{"--help", "--list", "--version"}
	for _, c := range commands()[1:] {
		names = append(names, c.name)
	}
	return words.Nearest(word, names)
}
