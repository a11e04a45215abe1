package adopt

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/text/words"
	"github.com/tf-inventory/tf-inventory/inventory"
)

const ungrouped = "ungrouped"

// isOptional knows the groups that Kubespray has plays for and that most clusters do without, and its groups' former names.
// Any other group that only a play knows may be a slip, and is left for the user to see.
func (p *plan) isOptional(name string) bool {
	hasTodaysNames := len(p.oldView.Members("kube_control_plane")) > 0
	isFormerName := slices.Contains([]string{"kube-master", "kube-node", "k8s-cluster", "no-floating"}, name)
	return slices.Contains([]string{"bastion", "calico_rr", "calico-rr"}, name) || isFormerName && hasTodaysNames
}

// A filling is an old group, with the globs that give it its own hosts.
type filling struct {
	*inventory.Group
	own     []*pair
	globs   []string
	comment string
}

// keepGroups writes a rule for each old group, and then lists the hosts of those that a rule got wrong.
func (p *plan) keepGroups() error {
	p.keepLogins()
	chooser := p.newChooser()
	var fillings []*filling
	for _, g := range p.Old.Groups {
		if g.Name != inventory.All && g.Name != ungrouped {
			fillings = append(fillings, &filling{Group: g, own: p.paired(g.Hosts)})
		}
	}
	chooser.fill(fillings)
	for _, mend := range []func(*filling) bool{p.mendHosts, p.mendOrder} {
		p.writeGroups(fillings, chooser)
		if err := p.rebuildWhole(); err != nil {
			return err
		}
		if len(filter(fillings, mend)) == 0 {
			continue
		}
		p.writeGroups(fillings, chooser)
	}
	return p.rebuildWhole()
}

// keepLogins drops the login groups if they would give a host another user than it had.
func (p *plan) keepLogins() {
	gainsLogin := func(pr *pair) bool {
		isWritten := pr.loginInAddress || p.oldView.Pick(pr.old, "ansible_user", "ansible_ssh_user") != nil
		user := connection.In(p.view, pr.host).User
		return !isWritten && user != "" && user != pr.was.User
	}
	if slices.ContainsFunc(p.pairs, gainsLogin) {
		p.Config.Set("auto_groups", jsonvar.List("resource", "tags", "type", "zone", "module", "workspace", "windows"),
			"Without login, which would set an ansible_user where "+p.Name+" sets none.")
	}
}

func (p *plan) writeGroups(fillings []*filling, c *chooser) {
	p.Config.Remove("members")
	p.Config.Remove("children")
	var asTheyAre []string
	for _, f := range fillings {
		hasNoHosts := len(f.Hosts)+len(f.Children) == 0
		switch {
		case len(f.globs) > 0 || hasNoHosts:
			p.Config.Add("members", config.Entry{Key: f.Name, Value: jsonvar.List(f.globs...), Comment: f.comment})
		case len(f.own) > 0:
			asTheyAre = append(asTheyAre, f.Name)
		case len(f.Children) == 0: // under members, it would pass for one that is meant to be empty
			p.Config.Add("children", config.Entry{Key: f.Name, Value: jsonvar.List(), Comment: "its hosts are not in the state"})
		}
		if len(f.Children) > 0 {
			p.Config.Add("children", config.Entry{Key: f.Name, Value: jsonvar.List(f.Children...)})
		}
	}
	for _, name := range c.silenced {
		p.Config.Add("members", config.Entry{Key: name, Value: jsonvar.List("!*"), Comment: "not in " + p.Name + ", though plays or group_vars/ name it"})
	}
	for _, name := range p.Idle {
		if p.isOptional(name) && c.derived[name] == nil && !c.isHost[name] {
			p.Config.Add("members", config.Entry{Key: name, Value: jsonvar.List(), Comment: "optional, and not in " + p.Name})
		}
	}
	if len(asTheyAre) > 0 {
		p.Config.Explain("members", "The state gives these groups as they are: "+words.List(asTheyAre, 10)+".")
	}
}

// mendHosts lists a group's hosts if its rule gave others, as a glob may match more than was foreseen.
func (p *plan) mendHosts(f *filling) (changed bool) {
	if len(f.own) == 0 || sameSet(p.view.Members(f.Name), p.namesNow(p.oldView.Members(f.Name))) {
		return false
	}
	globs := []string{"!*"}
	for _, pr := range f.own {
		if pr.exactGlob() == "" {
			return false
		}
		globs = append(globs, pr.exactGlob())
	}
	f.globs = globs
	f.comment = ""
	return true
}

// mendOrder puts the old first host first, since plays pick it as groups[...][0].
func (p *plan) mendOrder(f *filling) (changed bool) {
	members := p.view.Members(f.Name)
	if len(f.own) == 0 || len(members) == 0 || members[0] == f.own[0].host.Name || f.own[0].glob() == "" {
		return false
	}
	first := f.own[0].glob()
	globs := filter(f.globs, func(glob string) bool { return glob != first })
	place := 0
	if slices.Contains(globs, "!*") {
		place = 1
	}
	f.globs = slices.Insert(globs, place, first)
	if len(globs) == len(f.globs)-1 && f.comment == "" {
		f.comment = "the first stays first"
	}
	return true
}

// namesNow returns what the machines of some old hosts are called now.
func (p *plan) namesNow(oldNames []string) []string {
	var names []string
	for _, pr := range p.paired(oldNames) {
		names = append(names, pr.host.Name)
	}
	return names
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (p *plan) meantEmpty() []string {
	var names []string
	for _, e := range p.Config.Entries("members") {
		globs, _ := e.Value.([]any)
		if len(globs) == 0 || len(globs) == 1 && globs[0] == "!*" {
			names = append(names, e.Key)
		}
	}
	return names
}
