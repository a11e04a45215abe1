package scan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// A reference is a path or a name in a source, which may be a template.
type reference struct {
	task
	kind  referenceKind
	value value

	sources   []*source // that it leads to
	found     Uses      // the inputs that have those
	isSettled bool      // no variable takes part in it

	resolved map[bool]*Uses // by whether the task runs on the controller
}

type referenceKind int

// The kinds of reference. Those before plainFile lead to further sources.
const (
	roleName referenceKind = iota
	roleMetadata
	tasksFile
	variablesFile
	includedVariables // hostvars shows these
	templateFile

	plainFile
	foundFile    // by first_found
	passwordFile // the lookup makes it if it is missing
	fetchedFile
	writtenFile // on the controller, if the task runs there
	argument    // any other text that a module gets

	environmentVariable
	stateValue
)

// subdirectories are where Ansible looks for a kind of file, before it looks in the directory above.
var subdirectories = map[referenceKind]string{
	tasksFile: "tasks", variablesFile: "vars", includedVariables: "vars", templateFile: "templates",
	plainFile: "files", foundFile: "files", passwordFile: "files",
}

func (s scope) refer(kind referenceKind, v value) { task{scope: s}.include(kind, v) }

// followReferences reads every source that can be reached.
func (s *scanner) followReferences() {
	for count := 0; count != len(s.sources); {
		count = len(s.sources)
		s.variables.answers = map[question][]string{} // the last round may have found more definitions
		for _, src := range s.sources[:count] {
			for _, r := range src.references {
				if r.kind < plainFile && !r.isSettled {
					r.follow()
				}
			}
		}
	}
}

func (r *reference) follow() {
	asked := r.scanner.variables.asked
	names := r.value(query{})
	r.isSettled = r.scanner.variables.asked == asked
	r.isConditional = r.isConditional || (r.kind == tasksFile && !r.isSettled) // hosts may get different files
	r.sources, r.found = nil, Uses{}
	if r.kind == roleName {
		r.followRoles(names)
		return
	}
	for _, glob := range r.candidates(names, subdirectories[r.kind]) {
		r.found.opens = append(r.found.opens, glob)
		r.followFiles(glob)
	}
	r.addDirectories(&r.found)
}

func (r *reference) followFiles(glob string) {
	s := r.scanner
	if s.disk.isPipe(glob) {
		r.found.Volatile = r.where() + " reads a pipe"
		return
	}
	if dir, isWhole := s.disk.wholeDirectory(glob); isWhole {
		r.addInput(&r.found, dir)
	}
	for _, path := range s.disk.filesToRead(glob, r.kind == templateFile) {
		role := ""
		if isWithin(path, r.role) {
			role = r.role
		}
		next := s.readFile(path, r.kind, role)
		if next == r.source || (next == nil && path != glob) {
			continue
		}
		r.addInput(&r.found, path)
		if next == nil {
			continue
		}
		r.sources = append(r.sources, next)
		if r.kind == includedVariables {
			r.found.Sets = append(r.found.Sets, next.keys...)
			r.found.SetsFacts = r.found.SetsFacts || next.isVault
		}
	}
}

// addDirectories counts a computed path by its literal parts, whatever its variables are set to in the text: a vault may override them.
func (r *reference) addDirectories(u *Uses) {
	names := lists.Filter(r.value(query{mode: literalParts}), func(name string) bool {
		start, _, isComputed := strings.Cut(name, unknown)
		return isComputed && strings.Contains(start, "/")
	})
	for _, glob := range r.candidates(names, subdirectories[r.kind]) {
		if dir, isWhole := r.scanner.disk.wholeDirectory(glob); isWhole && !r.scanner.disk.hasPlaybooks(dir) {
			r.addInput(u, dir)
		}
	}
}

func (r *reference) addInput(u *Uses, path string) {
	if !isWithin(path, r.role) { // the role is an input already
		u.Inputs = append(u.Inputs, r.scanner.fileInput(path))
	}
}

// uses returns what the reference itself adds, without the sources that it leads to.
func (r *reference) uses(isOnController bool) *Uses {
	if r.kind < plainFile {
		return &r.found
	}
	if r.resolved[isOnController] != nil {
		return r.resolved[isOnController]
	}
	u := &Uses{}
	names := lists.Distinct(r.value(query{}))
	switch r.kind {
	case environmentVariable:
		r.addValues(u, "environment variable ", names, lookUpEnvironment)
	case stateValue:
		r.addValues(u, "the state's ", names, r.scanner.Lookup)
	case fetchedFile:
		u.Fetches = r.destinations(names, true)
		u.Writes = u.Fetches
	case writtenFile:
		u.Writes = r.destinations(names, isOnController)
	case argument:
		r.addArguments(u, names, isOnController)
	default:
		r.addFiles(u, names)
	}
	if r.resolved == nil {
		r.resolved = map[bool]*Uses{}
	}
	r.resolved[isOnController] = u
	return u
}

func lookUpEnvironment(name string) ([]byte, error) {
	if text, isSet := os.LookupEnv(name); isSet {
		return []byte("=" + text), nil
	}
	return nil, nil
}

func (r *reference) addValues(u *Uses, label string, names []string, get func(name string) ([]byte, error)) {
	for _, name := range names {
		if strings.Contains(name, unknown) {
			u.Volatile = r.where() + " looks up a name that is computed"
			continue
		}
		if r.scanner.inputs[label+name] == nil {
			text, err := get(name)
			if err != nil {
				u.Volatile = r.where() + " looks up " + name + ", which cannot be read"
				continue
			}
			r.scanner.textInput(label+name, string(text))
		}
		u.Inputs = append(u.Inputs, r.scanner.inputs[label+name])
	}
}

func (r *reference) addFiles(u *Uses, names []string) {
	disk := &r.scanner.disk
	if r.kind == passwordFile {
		u.Creates = r.destinations(names, true)
	}
	if r.kind == foundFile { // its list has both the files and the directories to look in
		names = append(names, concatenations([][]string{names, {"/"}, names}, query{})...)
	}
	for _, glob := range r.candidates(names, subdirectories[r.kind]) {
		u.opens = append(u.opens, glob)
		dir, isWhole := disk.wholeDirectory(glob)
		switch {
		case glob == os.DevNull && r.kind == passwordFile:
			u.Volatile = r.where() + " makes a new password each time"
		case disk.isPipe(glob):
			u.Volatile = r.where() + " reads a pipe"
		case isWhole:
			r.addInput(u, dir)
		default:
			for _, path := range disk.matches(glob) {
				r.addInput(u, path)
			}
		}
	}
	r.addDirectories(u)
}

// destinations returns the controller's files that some names lead to. A path from playbook_dir is one even in a task on a host.
func (r *reference) destinations(names []string, isOnController bool) []string {
	var globs []string
	for _, name := range names {
		switch {
		case !isOnController && !strings.Contains(name, anchor):
		case strings.HasPrefix(name, unknown):
			globs = append(globs, name)
		default:
			globs = append(globs, r.candidatesIn(r.scanner.playbookDirs, name)...)
		}
	}
	return globs
}

// addArguments looks for the controller's files among the words of any module's argument, such as a command.
func (r *reference) addArguments(u *Uses, texts []string, isOnController bool) {
	for _, text := range texts {
		if !isOnController && !strings.ContainsAny(text, anchor+".") {
			continue
		}
		read, written := wordsOfCommand(text)
		u.Writes = append(u.Writes, r.destinations(written, isOnController)...)
		for i, word := range read {
			isAnchored := strings.Contains(word, anchor)
			switch {
			case isAnchored:
				r.addFiles(u, []string{word})
			case strings.HasPrefix(word, unknown):
				continue
			case isOnController:
				r.addWord(u, word, true)
			case len(read) == 1 && !filepath.IsAbs(word) && !strings.HasPrefix(word, "~"): // an action plugin may read it
				r.addWord(u, word, false)
			}
			if isOnController && i > 0 && strings.ContainsAny(word, "./") && strings.Trim(word, anchor+"./") != "" { // the command may as well write it
				u.Writes = append(u.Writes, r.destinations([]string{word}, true)...)
			}
		}
	}
}

// addWord counts a word that may not be a path at all, so it is wary of directories such as /tmp.
func (r *reference) addWord(u *Uses, word string, isOnController bool) {
	disk := &r.scanner.disk
	for _, glob := range r.candidatesIn(r.scanner.playbookDirs, word) {
		isInProject := isOnController && !filepath.IsAbs(glob)
		if isOnController && strings.ContainsAny(word, "./") {
			u.opens = append(u.opens, glob)
		}
		if !isInProject && strings.Contains(glob, unknown) {
			continue
		}
		for _, path := range disk.matches(glob) {
			if isInProject || disk.isFile(path) {
				r.addInput(u, path)
			}
		}
	}
}

// wordsOfCommand splits a text as a shell might, and separates the files that it redirects to.
func wordsOfCommand(text string) (read, written []string) {
	isSeparator := func(c rune) bool { return strings.ContainsRune(" \t\n\"'=;|&<()`,", c) }
	words := strings.FieldsFunc(strings.ReplaceAll(text, ">", " > "), isSeparator)
	for i, word := range words {
		switch {
		case word == ">" || strings.HasPrefix(word, "/dev/") || strings.HasPrefix(word, "/proc/") || strings.HasPrefix(word, "/sys/"):
		case i > 0 && words[i-1] == ">":
			written = append(written, word)
		default:
			read = append(read, word)
		}
	}
	return read, written
}

// candidates returns the globs that some names can mean, in all the directories that Ansible searches.
func (s scope) candidates(names []string, subdirectory string) []string {
	bases := append([]string{filepath.Dir(s.path)}, s.scanner.playbookDirs...)
	if s.role != "" {
		bases = append(bases, s.role)
	}
	if isOfVariables := s.root != nil; isOfVariables && s.role == "" {
		bases = bases[1:] // a variable is evaluated where it is used
	}
	for _, base := range bases {
		bases = append(bases, filepath.Join(base, subdirectory))
	}
	bases = lists.Distinct(bases)
	var globs []string
	for _, name := range names {
		globs = append(globs, s.candidatesIn(bases, name)...)
		if rest, isComputed := strings.CutPrefix(name, unknown+"/"); isComputed && rest != unknown { // the start may be one of the bases
			globs = append(globs, s.candidatesIn(bases, rest)...)
		}
	}
	return lists.Distinct(globs)
}

func (s scope) candidatesIn(bases []string, name string) []string {
	if at := strings.LastIndex(name, anchor); at >= 0 {
		return []string{relative(name[at+len(anchor):])}
	}
	name = expandHome(strings.TrimSpace(name))
	switch {
	case name == "" || strings.Contains(name, "://") || strings.Contains(name, "\n"):
		return nil
	case filepath.IsAbs(name):
		return []string{relative(name)}
	}
	return slices.Compact(lists.Map(bases, func(base string) string { return filepath.Join(base, name) }))
}

func expandHome(path string) string {
	home, _ := os.UserHomeDir()
	for _, spelling := range []string{"~/", "$HOME/"} {
		if rest, isInHome := strings.CutPrefix(path, spelling); isInHome {
			return filepath.Join(home, rest)
		}
	}
	return path
}
