// Package check asks whether a config still means what it did. Each kind of finding is a small file, and a line of kinds.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/fnmatch"
	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// A kind is one kind of finding.
type kind struct {
	id   string
	find func(*inspection) []finding.Finding
}

var kinds = []kind{
	{"unused-rule", unusedRules},
	{"empty-group", emptyGroups},
	{finding.PlayWithoutHosts, playsWithoutHosts},
	{"unassigned-host", unassignedHosts},
	{"unused-vars-file", unusedVarsFiles},
	{"hard-coded-address", hardCodedAddresses},
	{"fragile-name", fragileNames},
	{"no-address", hostsWithoutAddress},
}

// IDs lists the kinds of finding.
func IDs() []string {
	var ids []string
	for _, k := range kinds {
		ids = append(ids, k.id)
	}
	return ids
}

// A Job is what the user asked for.
type Job struct {
	Playbooks      []string
	Plans, PlanFor []string
	Ignored        []string // each ID or ID:GLOB
	Offline        bool
}

// Run returns the findings that are not ignored.
func (j Job) Run(ctx context.Context, c *config.Config) ([]finding.Finding, error) {
	for _, item := range j.Ignored {
		id, glob, _ := strings.Cut(item, ":")
		if !slices.Contains(IDs(), id) {
			return nil, fmt.Errorf("--ignore: %q is not one of %s", id, strings.Join(IDs(), ", "))
		}
		if !fnmatch.IsValid(glob) {
			return nil, fmt.Errorf("--ignore: %q is not a valid glob", glob)
		}
	}
	if j.Offline {
		return nil, j.checkOffline(c)
	}
	in, err := j.inspect(ctx, c)
	if err != nil {
		return nil, err
	}
	var findings []finding.Finding
	for _, k := range kinds {
		for _, f := range k.find(in) {
			f.ID = k.id
			if !slices.ContainsFunc(j.Ignored, f.IsIgnoredBy) {
				findings = append(findings, f)
			}
		}
	}
	return findings, nil
}

func (j Job) checkOffline(c *config.Config) error {
	switch {
	case len(j.Plans) > 0 || len(j.Playbooks) > 0:
		return errors.New("--offline cannot be combined with a plan or a playbook")
	case c.File == "":
		return hint.Errorf("there is no config to check").Hint("name one with --config")
	}
	return build.Validate(c)
}
