package options

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// amended returns base, which may be nil, with t's changes.
func amended(base *catalog.Machine, t *mapping.ResourceType) *catalog.Machine {
	if t == nil {
		return nil
	}
	var m catalog.Machine
	if base != nil {
		m = *base
	}
	if t.IP != nil {
		m.Static, m.Reported, m.Spare = nil, nil, nil
	}
	if t.PublicIP != nil || t.PrivateIP != nil { // the user's path comes first
		m.Spare = slices.Concat(m.Static, m.Spare)
		m.Static = nil
	}
	if t.Stopped != nil {
		m.LooksStopped = nil
	}
	replacePaths(&m.Name, t.Name)
	replacePaths(&m.ID, t.ID)
	replacePaths(&m.Zone, t.Zone)
	replacePaths(&m.Login, t.Login)
	replacePaths(&m.Tags, t.Tags)
	replacePaths(&m.Public, t.PublicIP)
	replacePaths(&m.Private, t.PrivateIP)
	replacePaths(&m.IP, t.IP)
	replacePaths(&m.DNS, t.DNS)
	replaceMatch(&m.Stopped, t.Stopped)
	replaceMatch(&m.Template, t.Template)
	replaceMatch(&m.Windows, t.Windows)
	m.IP = slices.Concat(t.IPv6, m.IP)
	m.Secret = slices.Concat(m.Secret, t.Secret)
	return &m
}

func replacePaths(field *catalog.Paths, paths []string) {
	if paths != nil {
		*field = paths
	}
}

func replaceMatch(field *catalog.Match, match map[string][]string) {
	if match != nil {
		*field = match
	}
}
