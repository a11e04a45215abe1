package tfinventory_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	tfinventory "github.com/tf-inventory/tf-inventory"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

const awsState = "testdata/tfstate/aws.tfstate"

func listing(t *testing.T, config *tfinventory.Config) string {
	t.Helper()
	result, err := config.Build(t.Context())
	testenv.Check(t, err)
	var text strings.Builder
	testenv.Check(t, result.Inventory.WriteJSON(&text))
	return text.String()
}

func TestWhatTheFirstReleaseStoredStillOpens(t *testing.T) {
	for _, name := range []string{"testdata/released/init", "testdata/released/rich", "testdata/released/adopted"} {
		saved, err := os.ReadFile(name + ".json")
		testenv.Check(t, err)
		config, err := tfinventory.LoadConfig(name + ".yml")
		testenv.Check(t, err)
		if got := listing(t, config); got != string(saved) {
			t.Errorf("%s.yml now gives\n%s", name, got)
		}

		opened, err := inventory.ParseJSON(saved)
		testenv.Check(t, err)
		var rewritten bytes.Buffer
		testenv.Check(t, opened.WriteJSON(&rewritten))
		var was, is any
		testenv.Check(t, errors.Join(json.Unmarshal(saved, &was), json.Unmarshal(rewritten.Bytes(), &is)))
		if !reflect.DeepEqual(was, is) {
			t.Errorf("%s.json does not open whole:\n%s", name, &rewritten)
		}
	}
}

func TestFlagsOverrideTheEnvironmentWhichOverridesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.yml")
	testenv.Check(t, os.WriteFile(path, []byte("plugin: tf-inventory\nbastion: file\nfilter: file\nbinary: file\ntimeout: 0\nlock: false"), 0o600))
	t.Setenv("TF_INVENTORY_FILTER", "variable")
	t.Setenv("TF_INVENTORY_BINARY", "variable")
	c, err := tfinventory.LoadConfig(path,
		tfinventory.Override{Key: "binary", Values: []string{"override"}},
		tfinventory.Override{Key: "bastion", Values: []string{"default"}, IsDefault: true},
		tfinventory.Override{Key: "host_keys", Values: []string{"default"}, IsDefault: true})
	testenv.Check(t, err)
	if got := fmt.Sprintln(c.Rules.HostKeys, c.Rules.Bastion, c.Rules.Filter, c.Binary, c.Timeout < 0, c.IgnoreLocks); got != "default file variable override true true\n" {
		t.Error(got)
	}
	for key, want := range map[string]string{"nope": "nope: there is no such key", "compose": "compose: only a file can set this key"} {
		if _, err := tfinventory.LoadConfig("", tfinventory.Override{Key: key}); fmt.Sprint(err) != want {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestStates(t *testing.T) {
	config := &tfinventory.Config{Sources: tfinventory.Paths(awsState)}
	whole, err := config.States(t.Context())
	testenv.Check(t, err)
	lean, err := config.LeanStates(t.Context())
	testenv.Check(t, err)
	hasType := func(r tfstate.Resource) bool { return r.Get("instance_type").Exists() }
	if !slices.ContainsFunc(whole[0].State.Resources, hasType) || slices.ContainsFunc(lean[0].State.Resources, hasType) {
		t.Error("States must have every attribute, and LeanStates must not")
	}
	result, err := config.Map(whole, nil)
	if err != nil || len(result.Inventory.Hosts) != 3 {
		t.Error(result, err)
	}
	config.Sources = tfinventory.Paths(t.TempDir())
	if _, err := config.Build(t.Context()); !errors.Is(err, tfinventory.ErrNoState) {
		t.Error(err)
	}
}

func TestOneConfigBuildsAtOnce(t *testing.T) {
	config, err := tfinventory.LoadConfig("",
		tfinventory.Override{Key: "sources", Values: []string{awsState}},
		tfinventory.Override{Key: "compat", Values: []string{"terraform-inventory"}})
	testenv.Check(t, err)
	want := listing(t, config)
	var builds sync.WaitGroup
	for range 8 {
		builds.Go(func() {
			if got := listing(t, config); got != want {
				t.Error(got)
			}
		})
	}
	builds.Wait()
}

func Example() {
	config := &tfinventory.Config{
		Sources: tfinventory.Paths("testdata/tfstate/aws.tfstate"),
		Rules:   mapping.Rules{Address: []string{"private"}},
	}
	result, err := config.Build(context.Background())
	if err != nil {
		log.Panic(err)
	}
	for _, host := range result.Inventory.Hosts {
		fmt.Println(host.Name, host.Vars.Text("ansible_host"))
	}
	// Output:
	// db-1 10.0.2.10
	// web-1 10.0.1.10
	// web-2 10.0.1.11
}
