// Package scan reads an Ansible project's text, and finds all that each play can use: files, roles, environment
// variables and other hosts. It evaluates no template and no condition, so it finds too much and never too little.
//
// Each file becomes a source, which has what the file itself shows and a reference for each path or name in it.
// A reference may depend on variables, and lead to a file that sets more of them, so references are followed until no
// new file turns up. A play then uses every source that it can reach.
package scan

import (
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/ansible/setup"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A Request describes one run of ansible-playbook.
type Request struct {
	Book    *playbook.Book // it gains the playbooks that a variable may choose
	Ansible setup.Config

	Inventory        *inventory.Inventory            // ours
	Static           map[string]*inventory.Inventory // the others, by file
	Dynamic          []string                        // the files of those that only Ansible can read
	InventorySources []string                        // as Ansible gets them

	Arguments              []string // those that can change what the plays do
	ExtraVars, ModulePaths []string

	Ignored []string // files that are no input, even in a directory that is
	// Lookup returns the JSON of the value that a reference such as output.api_url names.
	Lookup func(reference string) ([]byte, error)
}

// A Project is what the plays and the variables of a run use.
type Project struct {
	Plays  []*Play
	Common *Uses // Ansible's settings, arguments and plugins

	GroupVars, HostVars map[string][]*Uses

	hostVariables map[string][]*yaml.Node // what hostvars shows of the variables that are templates
	scanner       *scanner
}

// A Play is a play with all that it uses.
type Play struct {
	playbook.Play
	*Uses
	Place string // FILE:LINE, the same in every checkout
}

type scanner struct {
	Request
	playbookDirs, inventoryDirs []string

	sources   []*source
	files     map[fileKey]*source
	roles     map[string]*source // by directory
	inputs    map[string]*Input  // by name
	variables variables
	disk      disk

	common           *source
	plugins          map[string]string // the code of the project's modules and actions, by name
	namedCollections map[string]bool
	roots            []string // of the collections
}

// Run scans a project. What it cannot read is Volatile, and Ansible reports the error if it matters.
func (r Request) Run() *Project {
	s := &scanner{
		Request:          r,
		files:            map[fileKey]*source{},
		roles:            map[string]*source{},
		inputs:           map[string]*Input{},
		variables:        variables{definitions: map[string][]value{}},
		disk:             newDisk(r.Ignored),
		plugins:          map[string]string{},
		namedCollections: map[string]bool{},
	}
	for _, path := range r.InventorySources {
		if !s.disk.isDir(path) {
			path = filepath.Dir(path)
		}
		s.inventoryDirs = append(s.inventoryDirs, fromHere(path))
	}
	p := &Project{hostVariables: map[string][]*yaml.Node{}, scanner: s}
	s.common = s.newSource("", "")
	s.findPlaybookDirs()
	s.readExtraVars(p)
	s.readComputedImports()
	s.readSettings()
	groupVars, hostVars := s.readInventoryVariables(p)
	plays := lists.Map(r.Book.Plays, s.readPlay)
	s.followReferences()
	s.readCollections()

	p.Common = s.reach(s.common, context{})
	p.GroupVars = s.reachEach(groupVars)
	p.HostVars = s.reachEach(hostVars)
	for i, play := range r.Book.Plays {
		place := scope{source: plays[i], line: play.Node.Line}.where()
		p.Plays = append(p.Plays, &Play{play, s.reachFromPlay(plays[i], play), place})
	}
	return p
}

func (s *scanner) findPlaybookDirs() {
	paths := slices.Concat(
		lists.Map(s.Book.Plays, func(p playbook.Play) string { return p.File }),
		lists.Map(s.Book.Imports, func(i playbook.Import) string { return i.File }),
	)
	s.playbookDirs = lists.Distinct(lists.Map(lists.Distinct(paths), func(path string) string { return fromHere(filepath.Dir(path)) }))
	s.disk.playbookDirs = s.playbookDirs
}

// readComputedImports adds every playbook that an import with a template for a name may mean.
// The variables and the condition of an import count for all plays.
func (s *scanner) readComputedImports() {
	for i := 0; i < len(s.Book.Imports); i++ { // the list grows
		line := s.Book.Imports[i]
		at := task{scope: scope{source: s.newSource(fromHere(line.File), ""), line: line.Node.Line}}
		s.common.parts = append(s.common.parts, at.source)
		at.own.Inputs = append(at.own.Inputs, s.fileInput(at.path))
		at.readPlay(line.Node)
		if !isTemplate(line.Name) {
			continue
		}
		s.variables.answers = map[question][]string{}
		names := slices.Concat(at.nodeValues(line.Name, query{}), at.namesIn(line.Name))
		before := len(s.Book.Plays)
		for _, glob := range at.candidates(names, "") {
			s.Book.ReadMatching(glob)
		}
		if len(s.Book.Plays) == before && !slices.ContainsFunc(at.candidates(names, ""), s.disk.isFile) {
			at.markVolatile("imports a playbook that a variable chooses")
		}
		s.findPlaybookDirs()
	}
}

func (s *scanner) readPlay(play playbook.Play) *source {
	at := task{scope: scope{source: s.newSource(fromHere(play.File), "")}}
	at.own.Inputs = append(at.own.Inputs, s.fileInput(at.path))
	at.isOnController = lists.Every(play.Terms, IsLocalhost)
	at.readPlay(play.Node)
	return at.source
}

func (s *scanner) reachFromPlay(from *source, play playbook.Play) *Uses {
	u := s.reach(from, context{})
	// With batches or another order, the first host depends on the others.
	isRearranged := yamlfile.Get(play.Node, "serial", "order") != nil
	if u.RunsOnce && (isRearranged || u.NeedsAll) {
		u.NeedsAll = true
		u.Reads = append(u.Reads, Read{Target: Target{Kind: PlayHosts}})
	}
	return u
}

func (s *scanner) reachEach(sources map[string][]*source) map[string][]*Uses {
	reached := map[*source]*Uses{}
	uses := make(map[string][]*Uses, len(sources))
	for owner, list := range sources {
		for _, from := range list {
			if reached[from] == nil {
				reached[from] = s.reach(from, context{})
			}
			uses[owner] = append(uses[owner], reached[from])
		}
	}
	return uses
}

// Through returns some variables of a host with those that their templates use, as hostvars evaluates them.
func (p *Project) Through(names []string) []string {
	isKnown := lists.Set(names)
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ { // the list grows
		at := scope{source: &source{scanner: p.scanner, words: map[string]bool{}}}
		for _, n := range p.hostVariables[names[i]] {
			at.readNode(n)
		}
		for word := range at.words {
			if !isKnown[word] {
				isKnown[word] = true
				names = append(names, word)
			}
		}
	}
	return names
}

// fromHere spells a path of the project from the working directory, so that a checkout elsewhere has the same names.
func fromHere(path string) string {
	here, _ := os.Getwd()
	if within, err := filepath.Rel(here, path); err == nil {
		return within
	}
	return filepath.Clean(path)
}

// relative is fromHere for a path that may be outside the project, and then stays absolute.
func relative(path string) string {
	if !filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	if within := fromHere(path); filepath.IsLocal(within) {
		return within
	}
	return filepath.Clean(path)
}
