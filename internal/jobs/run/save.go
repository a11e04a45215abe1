package run

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/diff"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/record"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// lockRecord waits for another run that saves to the same file.
func (r *run) lockRecord(ctx context.Context) (unlock func(), err error) {
	if r.Save == "" {
		return func() {}, nil
	}
	path, err := files.FollowLinks(r.Save)
	deadline := time.Now().Add(r.Waiting.Timeout)
	defer r.Waiting.Status("")
	for err == nil {
		if unlock, err = files.TryLock(path); unlock != nil || err != nil {
			break
		}
		if time.Now().After(deadline) {
			err = hint.Errorf("another run is still using %s after %s", r.Save, r.Waiting.Timeout).Hint("wait for it to end, or raise --timeout")
			break
		}
		r.Waiting.Status("Waiting for " + r.Save + ": another run is using it")
		select {
		case <-time.After(100 * time.Millisecond):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("--save: %w", err)
	}
	return unlock, nil
}

// isNewRecord reports whether --since and --save name one file, which does not exist yet.
func (r *run) isNewRecord() bool {
	if r.since() == "" || r.Save == "" || files.Exists(r.since()) {
		return false
	}
	since, sinceErr := files.FollowLinks(r.since())
	save, saveErr := files.FollowLinks(r.Save)
	return sinceErr == nil && saveErr == nil && files.Absolute(since) == files.Absolute(save)
}

// parseRecord returns the fingerprints in the text of a saved inventory, or nil. It refuses another environment's.
func (r *run) parseRecord(text []byte) (*record.Record, error) {
	saved, err := record.Parse(text)
	if saved == nil {
		return nil, err
	}
	r.keepKeys(saved.HostKeys)
	options := r.built.Config.Options
	var chosen []string
	for _, pair := range options.Select {
		name, _, _ := strings.Cut(pair, "=")
		chosen = append(chosen, name)
	}
	if options.Workspace+options.DefaultWorkspace != "" {
		chosen = append(chosen, "workspace")
	}
	return saved, saved.Environment.Check(record.EnvironmentOf(r.built.Stacks), chosen)
}

// readSaveTarget fails before the plays if the file must not be replaced. Without --since, the hosts outside a limit keep what it has.
func (r *run) readSaveTarget() error {
	if r.Save == "" {
		return nil
	}
	target, err := r.built.Target(r.Save)
	if err != nil || !files.Exists(target) || (r.record != nil && files.Same(target, r.since())) {
		return err
	}
	text, err := decode.File(target, source.WithDefaults(r.built.Config.Options).MaxSize)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", r.Save, err)
	case len(bytes.TrimSpace(text)) == 0:
		return nil
	case !diff.IsSavedInventory(text):
		return hint.Errorf("%s is not a saved inventory", r.Save).Hint("choose another file")
	}
	saved, err := r.parseRecord(text)
	if err == nil && len(r.Since) == 0 {
		r.record = saved
		r.before, err = inventory.ParseJSON(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.Save, err)
	}
	return nil
}

// save writes the record. A host that is done gets its present entry and fingerprint. Any other keeps its
// old entry, so that the next run sees the same change, and loses its fingerprint if it is in this run.
func (r *run) save(ctx context.Context, isDone map[string]bool) error {
	if r.Save == "" {
		return nil
	}
	if len(isDone) > 0 {
		r.refreshProducts()
	} else if len(r.before.Hosts) == 0 && r.record == nil && len(r.hostKeys) == 0 && !files.Exists(r.Save) && r.startsAnsible() {
		return nil // there is nothing to lose, and nothing to keep
	}
	fingerprints := map[string]record.Fingerprint{}
	if r.record != nil {
		fingerprints = maps.Clone(r.record.Fingerprints)
	}
	playing := r.playing()
	keepsOld := map[string]bool{}
	isComplete := true
	for host, present := range r.present {
		old, wasKnown := fingerprints[host]
		isUnchanged := r.hasBaseline() && r.kinds[host] == ""
		switch {
		case isDone[host]:
			fingerprints[host] = present
		case playing[host] != "" && wasKnown:
			fingerprints[host] = record.Fingerprint{Entry: old.Entry}
		case !wasKnown && isUnchanged: // since a listing that had no fingerprints
			fingerprints[host] = record.Fingerprint{Entry: present.Entry}
		}
		if !isDone[host] && !isUnchanged {
			keepsOld[host] = true
		}
		isComplete = isComplete && (isDone[host] || r.chosen[host] == "")
	}
	// The hosts that are gone stay until every play has had its chance to learn of that.
	isGone := func(host string) bool { _, isPresent := r.present[host]; return !isPresent }
	if isComplete {
		maps.DeleteFunc(fingerprints, func(host string, _ record.Fingerprint) bool { return isGone(host) })
	}
	for _, h := range r.before.Hosts {
		if isGone(h.Name) && !isComplete {
			keepsOld[h.Name] = true
		}
	}
	for host, old := range fingerprints {
		if isGone(host) { // one that comes back has missed some runs
			fingerprints[host] = record.Fingerprint{Entry: old.Entry}
		}
	}

	r.next.Environment = record.EnvironmentOf(r.built.Stacks)
	r.next.Fingerprints = fingerprints
	recorded := record.Merge(r.before, r.built.Inventory, keepsOld)
	r.next.HostKeys = r.keysToSave(recorded)
	text, err := r.next.JSON(recorded)
	if err == nil {
		err = r.built.Save(ctx, r.Save, text)
	}
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	return nil
}

// doneBut returns the hosts of this run, other than some.
func (r *run) doneBut(undone map[string]string) map[string]bool {
	isDone := map[string]bool{}
	for host := range r.playing() {
		if undone[host] == "" {
			isDone[host] = true
		}
	}
	return isDone
}
