// Package list writes an inventory as Ansible's JSON, or in another format.
// What a format cannot hold is an error, never another value.
package list

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/inventory"
)

type page struct {
	bytes.Buffer
	job             Job
	inv             *inventory.Inventory
	ansibleSettings inventory.Surroundings // for the formats that show what Ansible would use
}

var formats = map[string]func(*page) error{
	"graph": graph, "hosts": hostsFile, "ini": ini, "mermaid": mermaid, "ssh-config": sshConfig, "table": table, "yaml": yamlLayout,
}

// JSON is the format that Ansible reads.
const JSON = "json"

// Formats lists the formats, with the default first.
func Formats() []string { return append([]string{JSON}, slices.Sorted(maps.Keys(formats))...) }

// render returns inv in one of the other Formats.
func (j Job) render(inv *inventory.Inventory, ansibleSettings inventory.Surroundings) ([]byte, error) {
	p := &page{job: j, inv: inv, ansibleSettings: ansibleSettings}
	if err := formats[j.Format](p); err != nil {
		return nil, hint.Errorf("the %s format cannot represent %w", j.Format, err).Hint("use JSON")
	}
	return p.Bytes(), nil
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *page) view() *inventory.View { return inventory.NewView(p.inv, p.ansibleSettings) }

// checkHostName refuses what Ansible's file formats read as a port or a range.
func checkHostName(name string, isIP bool) error {
	looksLikePort := strings.Contains(name, ":") && !isIP
	if strings.ContainsAny(name, "[]") || looksLikePort {
		return fmt.Errorf("the host name %q", name)
	}
	return nil
}

func isWord(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789./-") == ""
}

func isIPv4(text string) bool { return address.IsIP(text) && !strings.Contains(text, ":") }
