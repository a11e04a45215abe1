package list

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Job says how to write an inventory.
type Job struct {
	Format  string
	Printer func(io.Writer, *inventory.Inventory) error // if set, it takes the place of the format
	Indent  bool                                        // JSON
	Colour  bool
	Width   int // of the terminal; zero if the output goes elsewhere
}

// HostPrinter returns the printer of one host's variables. As Ansible expects, an unknown host has none.
func HostPrinter(name string) func(io.Writer, *inventory.Inventory) error {
	return func(w io.Writer, inv *inventory.Inventory) error {
		h := cmp.Or(inv.Host(name), &inventory.Host{})
		_, err := w.Write(append(jsonvar.Append(nil, h.Vars), '\n'))
		return err
	}
}

// Write writes all of the result, or nothing.
func (j Job) Write(w io.Writer, built *build.Outcome) error {
	if j.Format == JSON && j.Printer == nil && !j.Indent { // how Ansible runs it: nothing can fail now, so stream
		return built.Inventory.WriteJSON(w)
	}
	text, err := j.text(built)
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

// Save is --out.
func (j Job) Save(ctx context.Context, built *build.Outcome, path string) error {
	text, err := j.text(built)
	if err != nil {
		return err
	}
	if err := built.Save(ctx, path, text); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	return nil
}

func (j Job) text(built *build.Outcome) ([]byte, error) {
	if j.Format != JSON && j.Printer == nil {
		ansibleSettings, err := built.AnsibleSettings()
		if err != nil {
			return nil, err
		}
		return j.render(built.Inventory, ansibleSettings)
	}
	if j.Printer == nil {
		j.Printer = func(w io.Writer, inv *inventory.Inventory) error { return inv.WriteJSON(w) }
	}
	var text, indented bytes.Buffer
	if err := j.Printer(&text, built.Inventory); err != nil {
		return nil, err
	}
	if j.Indent && json.Indent(&indented, text.Bytes(), "", "  ") == nil {
		return indented.Bytes(), nil
	}
	return text.Bytes(), nil
}
