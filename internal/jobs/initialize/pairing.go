package initialize

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/adopt"
	"github.com/tf-inventory/tf-inventory/internal/ansible/project"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// findPairingSources reads the sources. If none were named and the usual ones have no host of the old
// inventory, it takes every Terraform directory nearby, of which keepPairedStates leaves the right ones.
func (j Job) findPairingSources(ctx context.Context, old *oldInventory, here *project.Project) (*draft, error) {
	d, err := j.readForAdoption(ctx)
	if err == nil && d.stacks == nil {
		err = d.noHosts
	}
	if len(j.Sources) > 0 || old.Inventory == nil || (err == nil && d.isSettled(old, here)) {
		return d, err
	}
	wide := &draft{Job: j}
	for _, dir := range nearbyRoots() {
		if one, err := j.read(ctx, []string{dir}, j.command()); err == nil && one.stacks != nil {
			wide.Sources = append(wide.Sources, dir)
			wide.stacks = append(wide.stacks, one.stacks...)
			wide.choices = append(wide.choices, one.choices...)
		}
	}
	if _, failure := wide.pairedStates(old, here); failure != nil {
		return d, err
	}
	return wide, nil
}

// isSettled reports whether the draft's sources are the working directory, or all that there is, and have a host of the old inventory.
func (d *draft) isSettled(old *oldInventory, here *project.Project) bool {
	roots := nearbyRoots()
	if len(roots) == 0 || slices.Equal(roots, d.Sources) {
		return true
	}
	if !slices.Equal(d.Sources, []string{"."}) && len(sourcesOf(d.Target, config.ExecutableName)) == 0 {
		return false // it is merely the nearest
	}
	_, err := d.pairedStates(old, here)
	return !errors.Is(err, adopt.ErrNothingPairs)
}

func nearbyRoots() []string {
	var roots []string
	for _, dir := range workdir.RootsAmong(slices.Concat(workdir.Around(), workdir.InRepository())) {
		if !slices.ContainsFunc(roots, func(root string) bool { return files.Same(root, dir) }) {
			roots = append(roots, dir)
		}
	}
	return roots
}

func (d *draft) pairedStates(old *oldInventory, here *project.Project) (map[string]bool, error) {
	job, err := d.adoption(old, here)
	if err != nil {
		return nil, err
	}
	return adopt.PairedStates(job)
}

// keepPairedStates narrows the sources to the states that have a host of the old inventory, so that
// no later machine of another environment gets its plays. It uses select where a wildcard allows.
func (d *draft) keepPairedStates(old *oldInventory, here *project.Project) error {
	if len(d.stacks) == 1 && len(d.stacks[0].Wildcards) == 0 {
		return nil
	}
	isPaired, err := d.pairedStates(old, here)
	if err != nil {
		return err
	}
	isUnpaired := func(s stack.Stack) bool { return !isPaired[s.Location] }
	paired := slices.DeleteFunc(slices.Clone(d.stacks), isUnpaired)
	selection := selectionOf(paired)
	selected := lists.Filter(d.stacks, func(s stack.Stack) bool { return isSelected(s, selection) })
	if slices.ContainsFunc(selected, isUnpaired) {
		d.nameStates(paired)
		return nil
	}
	d.stacks = selected
	if len(selection) > 0 {
		d.selectAlso(selection)
	}
	return nil
}

// selectAlso narrows the user's own selection, if there is one.
func (d *draft) selectAlso(selection []string) {
	items := slices.Clone(selection)
	for _, flag := range d.Flags {
		for _, item := range flag.Values {
			if name, _, _ := strings.Cut(item, "="); flag.Key == "select" && !names(selection, name) {
				items = append(items, item)
			}
		}
	}
	d.dropFlags("select")
	d.Flags = append(d.Flags, config.Override{Key: "select", Values: items})
}

// names reports whether a selection has a value for a wildcard.
func names(selection []string, wildcard string) bool {
	return slices.ContainsFunc(selection, func(item string) bool { return strings.HasPrefix(item, wildcard+"=") })
}

// selectionOf returns the NAME=VALUE of each wildcard on which the paired states agree.
func selectionOf(paired []stack.Stack) []string {
	var selection []string
	for _, name := range slices.Sorted(maps.Keys(paired[0].Wildcards)) {
		item := name + "=" + paired[0].Wildcards[name]
		if lists.Every(paired, func(s stack.Stack) bool { return isSelected(s, []string{item}) }) {
			selection = append(selection, item)
		}
	}
	return selection
}

// isSelected follows select, which keeps a state that lacks the wildcard.
func isSelected(s stack.Stack, selection []string) bool {
	for name, value := range s.Wildcards {
		if names(selection, name) && !slices.Contains(selection, name+"="+value) {
			return false
		}
	}
	return true
}

// nameStates makes a source of each state, without wildcards.
func (d *draft) nameStates(stacks []stack.Stack) {
	d.dropFlags("select", "workspace")
	d.Sources, d.stacks = nil, nil
	for _, s := range stacks {
		path := cmp.Or(s.Dir, s.Location)
		var item any = inventory.Template(seenFrom(d.Target, path))
		if s.Dir != "" && cmp.Or(s.Workspace, "default") != "default" {
			item = inventory.Map{{Key: "path", Value: item}, {Key: "workspace", Value: s.Workspace}}
		}
		s.Wildcards = nil
		d.stacks = append(d.stacks, s)
		d.Sources = append(d.Sources, path)
		d.named = append(d.named, item)
	}
}

func (d *draft) dropFlags(keys ...string) {
	d.Flags = slices.DeleteFunc(slices.Clone(d.Flags), func(flag config.Override) bool { return slices.Contains(keys, flag.Key) })
}
