package scan

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// An Input is one thing that plays read, and that can change: a role, a file, a directory, a setting or a value.
type Input struct {
	Name string // as the user would call it, and the same in every checkout

	text  string
	paths []string
}

func (s *scanner) textInput(name, text string) *Input {
	s.inputs[name] = &Input{Name: name, text: text}
	return s.inputs[name]
}

func (s *scanner) fileInput(path string) *Input { return s.treeInput(shown(path), path) }

func (s *scanner) treeInput(name string, paths ...string) *Input {
	// A file may have the name of another kind of input, such as ansible.cfg.
	for s.inputs[name] != nil && !slices.Equal(s.inputs[name].paths, paths) {
		name = "./" + name
	}
	if s.inputs[name] == nil {
		s.inputs[name] = &Input{Name: name, paths: paths}
	}
	return s.inputs[name]
}

// shown spells a path alike for every user.
func shown(path string) string {
	if path == "." {
		return "the working directory"
	}
	if home, err := os.UserHomeDir(); err == nil && home != "/" && isWithin(path, home) {
		return "~" + strings.TrimPrefix(path, home)
	}
	return path
}

// IsWrittenBy reports whether one of the globs can change it.
func (in *Input) IsWrittenBy(globs []string) bool {
	return slices.ContainsFunc(in.paths, func(path string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return pathsOverlap(glob, path) })
	})
}

// Digests returns a plain hash of each input's present content, by name. They are not fit to be stored, as they are quick to compute.
func (p *Project) Digests(inputs []*Input) map[string][]byte {
	now := newDisk(p.scanner.Ignored)
	now.playbookDirs = p.scanner.playbookDirs
	sums := make([][]byte, len(inputs))
	var hashing errgroup.Group
	hashing.SetLimit(runtime.NumCPU())
	for i, in := range inputs {
		trees := make([][]string, len(in.paths))
		for j, path := range in.paths {
			trees[j] = now.filesIn(path)
		}
		hashing.Go(func() error {
			sums[i] = in.digest(trees)
			return nil
		})
	}
	_ = hashing.Wait() // none fails
	digests := make(map[string][]byte, len(inputs))
	for i, in := range inputs {
		digests[in.Name] = sums[i]
	}
	return digests
}

func (in *Input) digest(trees [][]string) []byte {
	sum := sha256.New()
	sum.Write([]byte(in.text))
	buffer := make([]byte, 16<<10)
	for i, paths := range trees {
		if len(paths) >= mostFiles { // not all were seen, so it counts as changed
			sum.Write([]byte(rand.Text()))
			continue
		}
		for _, path := range paths {
			name, _ := filepath.Rel(in.paths[i], path)
			fmt.Fprintf(sum, "%d %q ", i, name)
			addContent(sum, path, buffer)
		}
	}
	return sum.Sum(nil)
}

// addContent adds nothing for a file that cannot be read, as Ansible cannot read it either.
func addContent(sum hash.Hash, path string, buffer []byte) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil {
		fmt.Fprintln(sum, info.Size(), info.Mode()&0o100) // git keeps only this bit
	}
	_, _ = io.CopyBuffer(sum, struct{ io.Reader }{f}, buffer)
}
