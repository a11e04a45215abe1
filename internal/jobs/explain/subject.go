package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/internal/words"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
)

// hostsMeantBy returns the hosts of a group, or those that have an address or a Terraform address.
func (a *Account) hostsMeantBy(text string) (names []string, isGroup bool) {
	if a.Inventory.Host(text) != nil {
		return []string{text}, false
	}
	view := inventory.NewView(a.Inventory, a.AnsibleSettings)
	if text == inventory.All || slices.ContainsFunc(a.Inventory.Groups, func(g *inventory.Group) bool { return g.Name == text }) {
		return view.Members(text), true
	}
	for _, h := range a.Inventory.Hosts {
		p := a.Profiles[h.Name]
		hasAddress := slices.ContainsFunc(p.Addresses, func(own mapping.Address) bool { return strings.EqualFold(own.Text, text) })
		if hasAddress || p.Subject == text || draft.WithoutKeys(p.Subject) == text || connection.In(view, h).Address == text {
			names = append(names, h.Name)
		}
	}
	return names, false
}

// aboutSeveral lists hosts, each with its address and where it came from.
func (a *Account) aboutSeveral(text string, names []string) string {
	view := inventory.NewView(a.Inventory, a.AnsibleSettings)
	rows := lists.Map(names, func(name string) []string {
		p := a.Profiles[name]
		return []string{name, connection.In(view, a.Inventory.Host(name)).Address, p.Subject, "in " + p.Source}
	})
	if len(rows) == 0 {
		rows = [][]string{{"none"}}
	}
	a.All = true
	a.section(text+": "+words.Count(len(names), "host"), rows, 0)
	a.section("Named after", lists.Map(a.GroupOrigins[text], originRow), 0)
	a.refusals()
	return a.text.String()
}

func originRow(origin mapping.GroupOrigin) []string {
	if origin.Key == "" || origin.Key == origin.Value {
		return []string{string(origin.Kind), origin.Value}
	}
	return []string{string(origin.Kind), origin.Key + ": " + origin.Value}
}

// route says how Ansible reaches a host over SSH, and gives a command that does the same.
func (a *Account) route(h *inventory.Host) {
	connections := connection.ByHost(a.Inventory, a.AnsibleSettings)
	c := connections[h.Name]
	if !c.IsSSH() {
		return
	}
	way := "direct"
	if h.Via != "" {
		way = "through the bastion " + h.Via + " at " + connections[h.Via].Address
	} else if c.HasProxy() {
		way = "through the proxy in its SSH options"
	}
	command := strings.Join(lists.Map(slices.Concat([]string{"ssh"}, c.Options(), []string{c.Address}), shell.Quote), " ")
	marks := inventory.NewView(a.Inventory, inventory.Surroundings{}).SensitivePaths(h)
	isMarked := func(name string) bool {
		return !slices.Contains(shownVariables, name) && secret.Touches(marks, []string{name})
	}
	var obstacle string
	switch {
	case slices.ContainsFunc(connection.Variables, isMarked) || secret.Text(strings.Join(c.Args, " ")):
		obstacle = "no ssh command is shown, as its options may contain a secret"
	case jsonvar.LooksLikeTemplate(command):
		obstacle = "no ssh command is shown, as only Ansible can evaluate its templates"
	}
	a.section("Route", [][]string{{way}, {cmp.Or(obstacle, command)}}, 0)
}
