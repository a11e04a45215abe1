package scan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// A source is a file, a role or a play, with what its own text shows.
type source struct {
	scanner *scanner
	path    string
	role    string // the directory of the role that has it

	own        Uses
	words      map[string]bool
	references []*reference
	parts      []*source // of a role

	hasCode   bool
	endsHosts bool     // a task can end the play for some hosts
	keys      []string // of a file of variables
	root      *yaml.Node
	isVault   bool
}

func (s *scanner) newSource(path, role string) *source {
	src := &source{scanner: s, path: path, role: role, words: map[string]bool{}}
	s.sources = append(s.sources, src)
	return src
}

func (s scope) where() string {
	if s.line == 0 {
		return s.path
	}
	return fmt.Sprintf("%s:%d", s.path, s.line)
}

func (s scope) markVolatile(reason string) {
	s.own.Volatile = cmp.Or(s.own.Volatile, s.where()+" "+reason)
}

type fileKey struct {
	path string
	kind referenceKind
}

// readFile returns the source of a file of tasks, of variables or of a template. It returns nil if the file is not of that kind.
func (s *scanner) readFile(path string, kind referenceKind, role string) *source {
	if kind == includedVariables {
		kind = variablesFile
	}
	key := fileKey{path, kind}
	if src, isKnown := s.files[key]; isKnown {
		return src
	}
	s.files[key] = nil
	text, err := yamlfile.ReadText(path)
	if err != nil {
		return nil
	}
	if yamlfile.IsVault(text) {
		s.files[key] = s.newSource(path, role)
		s.files[key].isVault = true
		return s.files[key]
	}
	var root *yaml.Node
	if kind != templateFile {
		root, _ = yamlfile.Parse(text) // what only Ansible can parse is read as one template
	}
	if root != nil && !fits(root, kind) {
		return nil
	}
	at := task{scope: scope{source: s.newSource(path, role), line: 1}}
	s.files[key] = at.source
	switch {
	case root == nil:
		at.readText(string(text), kind)
	case kind == tasksFile:
		at.readTasks(root)
	case kind == roleMetadata:
		at.withKeywords(pairsOf(root)).readRoles(yamlfile.Get(root, "dependencies"))
	default:
		at.readVariablesFile(root)
	}
	return at.source
}

// fits tells tasks from variables and from playbooks, as a computed name can match any of them.
func fits(root *yaml.Node, kind referenceKind) bool {
	isPlay := func(n *yaml.Node) bool {
		return yamlfile.Get(n, "hosts", "import_playbook", "ansible.builtin.import_playbook") != nil
	}
	switch {
	case yamlfile.IsNull(root):
		return true
	case kind == tasksFile:
		return root.Kind == yaml.SequenceNode && !slices.ContainsFunc(root.Content, isPlay)
	}
	return root.Kind == yaml.MappingNode
}

func (s scope) readText(text string, kind referenceKind) {
	firstLine, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(firstLine, "#jinja2:") && strings.Contains(firstLine, "_start_string") {
		s.read(Target{Kind: Everything}, unknown) // with other delimiters, its code cannot be found
	}
	if extension := filepath.Ext(s.path); kind == tasksFile && (extension == ".yml" || extension == ".yaml") {
		s.markVolatile("cannot be parsed")
	}
	s.readTemplate(text)
}

func (s scope) readVariablesFile(root *yaml.Node) {
	s.root = root
	s.defineAll(root)
	for _, pair := range pairsOf(root) {
		s.keys = append(s.keys, pair.Key.Value)
	}
	s.readNode(root)
}

// A context is what a file of tasks inherits from the tasks that include it.
type context struct{ isOnController, isOnce, isConditional bool }

func (c context) within(r *reference) context {
	return context{c.isOnController || r.isOnController, c.isOnce || r.isOnce, c.isConditional || r.isConditional}
}

// reach returns what a source uses, with all that it leads to.
func (s *scanner) reach(from *source, start context) *Uses {
	type visit struct {
		*source
		context
	}
	u := &Uses{}
	isVisited := map[visit]bool{}
	endsHosts := false
	for queue := []visit{{from, start}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if isVisited[at] {
			continue
		}
		isVisited[at] = true
		u.add(&at.own)
		if at.hasCode {
			u.words = append(u.words, at.words)
		}
		u.SharesOnce = u.SharesOnce || (at.isOnce && len(at.own.Sets) > 0)
		u.NeedsAll = u.NeedsAll || (at.isConditional && at.own.RunsOnce) // the first host to get there runs it
		endsHosts = endsHosts || at.endsHosts
		for _, part := range at.parts {
			queue = append(queue, visit{part, at.context})
		}
		for _, r := range at.references {
			inner := at.within(r)
			u.add(r.uses(inner.isOnController))
			for _, next := range r.sources {
				queue = append(queue, visit{next, inner})
			}
		}
	}
	u.NeedsAll = u.NeedsAll || (u.RunsOnce && endsHosts)
	u.compact()
	return u
}
