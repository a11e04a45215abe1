package scan

import (
	"os"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/jinja"
	"github.com/tf-inventory/tf-inventory/internal/ansible/playbook"
	"github.com/tf-inventory/tf-inventory/internal/lists"
)

// pureLookups only rearrange their arguments.
var pureLookups = lists.Set(strings.Fields(`items list dict nested together subelements indexed_items flattened cartesian`))

// closedLookups compute something else from their arguments, from variables or from Ansible's settings.
var closedLookups = lists.Set(strings.Fields(`sequence varnames config dependent collection_version merge_variables`))

// fileLookups read the files that their arguments name. Any lookup that this file does not know reads the outside.
var fileLookups = map[string]referenceKind{
	"file": plainFile, "unvault": plainFile, "fileglob": plainFile, "filetree": plainFile, "ini": plainFile, "csvfile": plainFile,
	"first_found": foundFile, "template": templateFile, "password": passwordFile,
}

const stateLookup = "tf_inventory.core.value"

func isLookup(t jinja.Term) bool {
	return len(t.Steps) == 0 && (t.Text == "lookup" || t.Text == "query" || t.Text == "q")
}

// shortName drops the collections whose plugins are known here by their own names.
func shortName(plugin string) string {
	for _, collection := range []string{"ansible.builtin.", "ansible.legacy.", "ansible.posix.", "ansible.windows.", "community.general."} {
		plugin = strings.TrimPrefix(plugin, collection)
	}
	return plugin
}

func (s scope) readLookupCall(call jinja.Expr) {
	args, named := call.Args()
	if len(args) == 0 {
		return
	}
	name, isLiteral := args[0].Literal()
	switch {
	case !isLiteral:
		s.markVolatile("uses a lookup whose name is computed")
	case name == stateLookup && named["config"] != nil:
		s.markVolatile("looks up a state of another config")
	case shortName(name) == "merge_variables" && named["groups"] != nil:
		s.read(Target{Kind: Everything}, unknown)
	default:
		terms := slices.Concat(slices.Concat(args[1:]...), named["file"], named["files"], named["paths"])
		s.readLookup(name, s.codeValue(terms))
	}
}

func (s scope) readLookup(name string, terms value) {
	s.hasCode = true
	name = shortName(name)
	kind, readsFiles := fileLookups[name]
	switch {
	case name == "ini" || name == "csvfile" || name == "password":
		s.refer(kind, withoutOptions(terms))
	case readsFiles:
		s.refer(kind, terms)
	case name == "env":
		s.refer(environmentVariable, terms)
	case name == stateLookup:
		s.refer(stateValue, terms)
	case name == "inventory_hostnames":
		for _, target := range patternsOf(terms) {
			s.read(target, "")
		}
	case name == "vars":
		for _, variable := range terms(query{mode: literalParts}) {
			s.readName(jinja.Term{Text: variable})
		}
	case !pureLookups[name] && !closedLookups[name]:
		s.markVolatile("uses the lookup " + name)
	}
}

// withoutOptions takes the paths out of terms such as "key section=db file=users.ini" and "secrets/db length=20".
func withoutOptions(terms value) value {
	return func(q query) []string {
		paths := []string{"ansible.ini", "ansible.csv"} // the defaults
		for _, term := range terms(q) {
			for word := range strings.FieldsSeq(term) {
				if word = strings.TrimPrefix(word, "file="); !strings.Contains(word, "=") {
					paths = append(paths, word)
				}
			}
		}
		return paths
	}
}

func patternsOf(terms value) []Target {
	var targets []Target
	for _, pattern := range terms(query{mode: literalParts}) {
		if strings.Contains(pattern, unknown) || len(playbook.Terms(pattern)) == 0 {
			return []Target{{Kind: Everything}}
		}
		targets = append(targets, Target{Pattern, pattern})
	}
	return targets
}

// lookupValues returns what a lookup can give.
func (s scope) lookupValues(name string, terms value, q query) []string {
	name = shortName(name)
	switch {
	case pureLookups[name]:
		return terms(q)
	case q.mode == hostsOnly && name == "inventory_hostnames":
		return lists.Map(patternsOf(terms), Target.marker)
	case q.mode == hostsOnly:
		return []string{unknown}
	case name == "fileglob" || name == "first_found" || name == "filetree":
		q.member = ""
		return terms(q)
	case name == "env":
		return lists.Map(terms(q), func(variable string) string {
			if strings.Contains(variable, unknown) {
				return unknown
			}
			return os.Getenv(variable)
		})
	}
	return []string{unknown}
}
