package adopt

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/stack"
)

var update = flag.Bool("update", false, "rewrite the config and the report of each file in testdata")

// Each file has an old inventory, one or more states, and the config and the report that they must give.
// A state is written as fleet.Lines takes it.
func TestExamples(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	testenv.Check(t, err)
	if len(paths) == 0 {
		t.Fatal("testdata has no examples")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			testenv.Check(t, err)
			last := len(archive.Files) - 1
			old, states, config, report := archive.Files[0], archive.Files[1:last-1], &archive.Files[last-1], &archive.Files[last]

			job := jobOf(t, fleet.Of(), string(old.Data))
			head := job.Config.String()
			job.Stacks = stacksIn(t, states)
			adopted := adopt(t, job)
			written := strings.TrimLeft(strings.TrimPrefix(adopted.Config.String(), head), "\n")
			if *update {
				config.Data, report.Data = []byte(written), []byte(adopted.Report)
				testenv.Check(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			}
			testenv.Equal(t, written, string(config.Data))
			testenv.Equal(t, adopted.Report, string(report.Data))
		})
	}
}

func stacksIn(t *testing.T, files []txtar.File) []stack.Stack {
	var stacks []stack.Stack
	for _, f := range files {
		stacks = append(stacks, stack.Stack{State: fleet.Read(t, string(f.Data)), Location: f.Name, Label: f.Name})
	}
	return stacks
}
