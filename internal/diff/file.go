package diff

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/files"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const (
	headSize      = 64 << 10
	largestStatic = 64 << 20
)

// readFile tells the kinds of file apart. A state or a plan is streamed, and only an inventory is held whole.
func (in *Input) readFile(ctx context.Context, path string) error {
	options := source.WithDefaults(in.config.Options)
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = decode.OpenWithin(path, options.Timeout); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		defer file.Close()
	}
	text, rest, err := readUnlessState(file, options.MaxSize)
	if tooLarge, is := errors.AsType[*decode.TooLargeError](err); is {
		err = hint.For(tooLarge).Hint(`raise "max_size" (--max-size)`)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if IsSavedInventory(text) {
		in.Saved = text
		in.inventory = sync.OnceValues(func() (*inventory.Inventory, error) { return savedInventory(path, text) })
		go func() { _, _ = in.inventory() }() // on another core, while the states are read
		return nil
	}
	if inv, err := staticInventory(path, text); err != nil || inv != nil {
		*in = *given(inv)
		return err
	}
	if path == "-" || !files.IsRegular(path) { // a pipe cannot be read twice
		in.config.Sources = source.Specs("-")
		in.config.Options.Stdin = io.MultiReader(bytes.NewReader(text), rest)
	}
	in.isCopy = true
	return in.readStacks(ctx)
}

// readUnlessState returns as much of a file's text as an inventory could be, and the rest.
func readUnlessState(file *os.File, limit int64) (text []byte, rest io.Reader, err error) {
	decoded, err := decode.Whole(file, limit)
	if err != nil {
		return nil, nil, err
	}
	buffered := bufio.NewReaderSize(decoded, headSize)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	isObject := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	if isObject && (gjson.GetBytes(head, "version").Type == gjson.Number || gjson.GetBytes(head, "format_version").Type == gjson.String) {
		return nil, buffered, nil
	}
	text, err = io.ReadAll(io.LimitReader(buffered, largestStatic+1))
	if err == nil && len(text) > largestStatic && IsSavedInventory(text) {
		text, err = io.ReadAll(io.MultiReader(bytes.NewReader(text), buffered))
	}
	return text, buffered, err
}

// IsSavedInventory reports whether a text is the JSON of --list.
func IsSavedInventory(text []byte) bool { return gjson.GetBytes(text, "_meta.hostvars").IsObject() }

func savedInventory(path string, text []byte) (*inventory.Inventory, error) {
	saved, err := inventory.ParseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return saved, nil
}

// staticInventory returns nil for any other text. It tells an inventory from a damaged state, as almost any text is valid INI.
func staticInventory(path string, text []byte) (*inventory.Inventory, error) {
	isJSON := bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) || gjson.ValidBytes(text)
	isNamed := static.IsNamedLike(filepath.Base(path)) || slices.Contains([]string{".ini", ".yml", ".yaml"}, filepath.Ext(path))
	if text == nil || isJSON || (!isNamed && !static.LooksLike(text)) {
		return nil, nil
	}
	if len(text) > largestStatic {
		return nil, fmt.Errorf("%s: it is larger than 64 MiB, the limit for a static inventory", path)
	}
	inv, err := static.Parse(text)
	if err != nil {
		return nil, yamlfile.In(path, err)
	}
	return inv, nil
}
