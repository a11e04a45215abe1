package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
	"github.com/tf-inventory/tf-inventory/internal/source/pattern"
)

// keyArgument names the argument that says where in its bucket a backend keeps a state.
var keyArgument = map[string]string{"s3": "key", "gcs": "prefix", "azurerm": "key"}

// keyGlob returns the glob in the key of a bucket's URL, or "".
func (o *origin) keyGlob() string {
	key := strings.TrimSuffix(o.args.String(keyArgument[o.kind]), "/")
	if !o.isURL || !pattern.Is(key) {
		return ""
	}
	isOfDirs := o.kind == "gcs"
	if !isOfDirs && strings.HasSuffix("/"+key, "/"+pattern.AnyDepth) {
		key += "/*.tfstate"
	}
	return key
}

// expandBucket returns an origin for each state that the glob in whole's key matches. They share one client.
func (l *loader) expandBucket(ctx context.Context, whole *origin) ([]*origin, error) {
	if err := l.open(ctx, whole); err != nil {
		return nil, err
	}
	bucket, isBucket := whole.backend.(backend.Bucket)
	if !isBucket {
		return nil, errors.New(`Terraform cannot list a bucket, so a glob cannot be combined with "via_cli" or with an argument that is not read natively`) //nolint:staticcheck // a name
	}
	keyPatterns, err := l.selection.narrow(whole.keyGlob(), nil)
	if err != nil {
		return nil, err
	}
	byKey := map[string]*origin{}
	for _, keys := range keyPatterns {
		if err := l.addStored(ctx, whole, bucket, keys, byKey); err != nil {
			return nil, err
		}
	}
	isSelected := l.selection.touches(whole.keyGlob()) || l.selection.touches(whole.workspace)
	if len(byKey) == 0 && !isSelected {
		return nil, fmt.Errorf("the glob matches no state of the workspace %s", whole.workspace)
	}
	var origins []*origin
	for _, key := range slices.SortedFunc(maps.Keys(byKey), lists.CompareNaturally) {
		origins = append(origins, byKey[key])
	}
	return origins, nil
}

func (l *loader) addStored(ctx context.Context, whole *origin, bucket backend.Bucket, keys *pattern.Pattern, byKey map[string]*origin) error {
	workspaces, err := l.selection.narrow(whole.workspace, keys.Known)
	if err != nil {
		return err
	}
	for _, workspace := range workspaces {
		stored, err := l.list(ctx, whole, bucket, keys, workspace)
		if err != nil {
			return err
		}
		for _, s := range stored {
			values, keyMatches := keys.Match(s.Key)
			if !keyMatches || isSidecar(s.Key) {
				continue
			}
			values, workspaceMatches := workspace.Parts[0].Match(s.Workspace, joined(values, workspace.Known))
			if !workspaceMatches {
				continue
			}
			if byKey[s.Key] == nil {
				byKey[s.Key] = whole.at(bucket.At(s.Key), values)
			}
			byKey[s.Key].add(s.Workspace, values, true) // it may be listed for a plan's lock alone
		}
	}
	return nil
}

func (l *loader) list(ctx context.Context, whole *origin, bucket backend.Bucket, keys, workspace *pattern.Pattern) (stored []backend.Stored, err error) {
	prefix, _ := keys.Prefix()
	only, isOne := workspace.Prefix()
	if !isOne {
		only = ""
	}
	err = l.try(ctx, whole, func(ctx context.Context) error {
		stored, err = bucket.List(ctx, prefix, only)
		return err
	})
	slices.SortStableFunc(stored, func(a, b backend.Stored) int { return lists.CompareNaturally(a.Workspace, b.Workspace) })
	return stored, err
}

// isSidecar knows the lock records and backups that lie beside states.
func isSidecar(key string) bool {
	return slices.ContainsFunc([]string{".lock.info", ".backup", ".bak"}, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// at returns the origin for one key of a bucket.
func (o *origin) at(b backend.Backend, wildcards pattern.Values) *origin {
	return &origin{name: b.Location(backend.Default), isURL: true, isListed: true, kind: o.kind, args: o.args, workspace: o.workspace, backend: b, wildcards: wildcards}
}
