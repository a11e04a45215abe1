package adopt

import (
	"reflect"
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

func isAddressVariable(name string) bool { return name == "ansible_host" || name == "ansible_ssh_host" }

// A sorter puts each old variable where its owner would have.
type sorter struct {
	*plan
	secrets secrets
	ofHost  map[*pair]inventory.Map  // the host variables that have no place yet
	ofGroup map[string]inventory.Map // as they will be written
}

func (p *plan) keepVariables() error {
	p.templates = p.newTemplates()
	s := &sorter{plan: p, secrets: secretsOf(p.States), ofHost: map[*pair]inventory.Map{}, ofGroup: map[string]inventory.Map{}}
	p.correctAddresses()
	s.gather()
	s.composeOwnFacts()
	s.hoist()
	s.writeGroupVars()
	p.writeBastion()
	s.writeHostVars()
	return p.rebuildWhole()
}

// gather takes the variables that may be copied.
func (s *sorter) gather() {
	for _, g := range s.Old.Groups {
		s.ofGroup[g.Name] = s.admit("the group "+g.Name, g.Vars)
	}
	isUngrouped := map[string]bool{}
	for _, name := range s.oldView.Members(ungrouped) {
		isUngrouped[name] = true
	}
	for _, pr := range s.pairs {
		var vars inventory.Map
		if isUngrouped[pr.old.Name] { // here it has derived groups
			vars = slices.Clone(s.ofGroup[ungrouped])
		}
		for _, h := range append(slices.Clone(pr.aliases), pr.old) {
			for _, f := range s.admit(h.Name, h.Vars) {
				isReplaced := isAddressVariable(f.Key) && !isTemplate(f.Value)
				if !isReplaced {
					vars.Set(f.Key, f.Value)
				}
			}
		}
		if pr.loginInAddress {
			vars.Set("ansible_user", pr.was.User)
		}
		s.ofHost[pr] = vars
	}
	delete(s.ofGroup, ungrouped)
}

// isTemplate reports whether the user wrote a value as a template, which stays as it is.
func isTemplate(value any) bool {
	_, is := value.(inventory.Template)
	return is
}

// admit leaves out the secrets, and the jump that bastion replaces.
func (s *sorter) admit(owner string, vars inventory.Map) inventory.Map {
	var kept inventory.Map
	for _, f := range vars {
		value, isLeft := s.withoutJump(f.Key, f.Value)
		switch {
		case s.secrets.areIn(f.Key, f.Value):
			s.notes.secrets.add(f.Key, owner)
		case isAddressVariable(f.Key) && s.templates.holdsAddress(jsonvar.Text(value)):
		case isLeft:
			kept = append(kept, inventory.Field{Key: f.Key, Value: value})
		}
	}
	return kept
}

func (s *sorter) take(pairs []*pair, name string) {
	for _, pr := range pairs {
		s.ofHost[pr] = slices.DeleteFunc(s.ofHost[pr], func(f inventory.Field) bool { return f.Key == name })
	}
}

// composeOwnFacts writes a rule for each variable that tells every host a fact about itself.
func (s *sorter) composeOwnFacts() {
	for _, f := range slices.Clone(s.ofHost[s.pairs[0]]) {
		for _, expression := range s.facts(s.pairs[0], f.Key) {
			if every(s.pairs, func(pr *pair) bool { return slices.Contains(s.facts(pr, f.Key), expression) }) {
				s.Config.Add("compose", config.Entry{Key: f.Key, Value: expression})
				s.take(s.pairs, f.Key)
				break
			}
		}
	}
}

// facts returns the expressions that give a host's variable.
func (s *sorter) facts(pr *pair, name string) []string {
	value, _ := s.ofHost[pr].Get(name)
	text, _ := value.(string)
	if owner := s.templates.owners[text]; owner.machine == pr.machine {
		text = owner.current
	}
	var expressions []string
	add := func(expression string, gives bool) {
		if gives && text != "" && expression != "" {
			expressions = append(expressions, expression)
		}
	}
	add(pr.field(text), true)
	add("inventory_hostname", text == pr.host.Name && len(s.pairs) > 1)
	add("ansible_host", pr.isAddress(text) && text == s.addressNow(pr))
	add(pr.find(text).From, identifier().MatchString(pr.find(text).From))
	return expressions
}

// hoist moves a variable that all of a group's hosts have alike to that group, where the next machine gets it too.
// There it is weaker, so it moves only if no group sets it, in the inventory or in a file.
func (s *sorter) hoist() {
	isContested := map[string]bool{}
	for _, names := range s.FileVars {
		for _, name := range names {
			isContested[name] = true
		}
	}
	groups := []string{inventory.All}
	for _, g := range s.Old.Groups {
		for _, f := range g.Vars {
			isContested[f.Key] = true
		}
		if g.Name != inventory.All && g.Name != ungrouped {
			groups = append(groups, g.Name)
		}
	}
	members := map[string][]string{}
	for _, name := range groups {
		members[name] = s.oldView.Members(name)
	}
	members[inventory.All] = nil
	for _, h := range s.Old.Hosts {
		members[inventory.All] = append(members[inventory.All], h.Name)
	}
	slices.SortStableFunc(groups, func(a, b string) int { return len(members[b]) - len(members[a]) })
	for _, name := range groups {
		if len(members[name]) > 0 && every(members[name], func(host string) bool { return s.pairOf[host] != nil }) {
			s.hoistTo(name, s.paired(members[name]), isContested)
		}
	}
}

func (s *sorter) hoistTo(group string, members []*pair, isContested map[string]bool) {
	for _, f := range slices.Clone(s.ofHost[members[0]]) {
		hasIt := func(pr *pair) bool {
			value, isSet := s.ofHost[pr].Get(f.Key)
			_, isFromState := pr.host.Vars.Get(f.Key)
			return isSet && !isFromState && reflect.DeepEqual(value, f.Value)
		}
		isSaidOfGroup := len(members) > 1 || isLoginVariable(f.Key) // one host's other variables may be its own
		if isSaidOfGroup && !isContested[f.Key] && every(members, hasIt) {
			s.ofGroup[group] = append(s.ofGroup[group], f)
			s.take(members, f.Key)
		}
	}
}

func isLoginVariable(name string) bool {
	return slices.Contains([]string{
		"ansible_user", "ansible_ssh_user", "ansible_private_key_file", "ansible_ssh_private_key_file",
		"ansible_connection", "ansible_become", "ansible_python_interpreter", "ansible_ssh_common_args", "ansible_ssh_extra_args",
	}, name)
}

// rewritten returns variables with references in the place of what the states know.
func (s *sorter) rewritten(owner string, vars inventory.Map, self *pair) inventory.Map {
	var kept inventory.Map
	for _, f := range vars {
		value, ok := s.templates.rewrite(f.Value, self)
		if ok {
			kept = append(kept, inventory.Field{Key: f.Key, Value: value})
		} else {
			s.notes.addresses.add(f.Key, owner)
		}
	}
	return kept
}

func (s *sorter) writeGroupVars() {
	var shared inventory.Map
	for _, f := range s.ofGroup[inventory.All] {
		text, _ := f.Value.(string)
		output := s.templates.outputs[text]
		_, isGiven := s.Vars.Get(f.Key)
		switch {
		case isGiven:
		case output != "" && !s.templates.holdsAddress(text) && identifier().MatchString(f.Key):
			s.Config.Add("state_vars", config.Entry{Key: f.Key, Value: "output." + output})
		default:
			shared = append(shared, f)
		}
	}
	for _, f := range append(s.rewritten("the group all", shared, nil), s.Vars...) {
		s.Config.Add("vars", config.Entry{Key: f.Key, Value: f.Value})
	}
	for _, g := range s.Old.Groups {
		if g.Name == inventory.All {
			continue
		}
		vars := s.rewritten("the group "+g.Name, s.ofGroup[g.Name], nil)
		if len(vars) > 0 {
			s.Config.Add("group_vars", config.Entry{Key: g.Name, Value: vars})
		}
	}
}

func (s *sorter) writeHostVars() {
	namesakes := map[string]int{} // a name also stands for the machines that were told apart from it by a suffix
	for _, m := range s.machines {
		if m.host == nil || m.host.Name != m.Name {
			namesakes[m.Name]++
		}
	}
	for _, pr := range s.pairs {
		vars := s.rewritten(pr.old.Name, s.ofHost[pr], pr)
		if added := s.templates.own[pr]; added != nil {
			for _, f := range *added {
				vars.Set(f.Key, f.Value)
			}
		}
		key := pr.handle()
		if namesakes[key] > 0 && pr.hasSubject {
			key = pr.Subject
		}
		if len(vars) > 0 && key != "" {
			s.Config.Add("host_vars", config.Entry{Key: key, Value: vars})
		}
	}
}
