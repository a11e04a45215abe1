package catalog

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

var update = flag.Bool("update", false, "rewrite the generated docs")

// String has a line for each fact that is not empty.
func (f *Facts) String() string {
	var b strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&b, "  %s: %s\n", label, value)
		}
	}
	line("name", f.Name)
	line("zone", f.Zone)
	line("SSH user", f.Login)
	standings := map[address.Standing]string{address.Secondary: " (secondary)", address.Lost: " (replaced by an attached one)"}
	for _, a := range f.Addresses {
		line(a.Kind.String(), a.Text+standings[a.Standing])
	}
	for _, a := range f.BootAddresses {
		line("from cloud-init", a.Text)
	}
	for _, t := range f.Tags {
		line("tag", strings.TrimSuffix(t.Key+"="+t.Value, "="))
	}
	for i, is := range []bool{f.Stopped, f.Terminated, f.Template, f.Windows} {
		if is {
			line("is", []string{"stopped", "terminated", "a template", "Windows"}[i])
		}
	}
	if forwarded, isForwarded := f.ForwardedTo(22); isForwarded {
		line("forwarded", fmt.Sprint(forwarded.Address.Text, " port ", forwarded.PublicPort))
	}
	if f.Extras == nil {
		return b.String()
	}
	line("groups", strings.Join(f.TagGroups, ", "))
	if f.Access.Address.Text != "" {
		line("reached at", fmt.Sprint(f.Access.Address.Text, " port ", f.Access.Port))
	}
	return b.String()
}

func TestEveryType(t *testing.T) {
	text, err := os.ReadFile("testdata/machines.txt")
	testenv.Check(t, err)
	c := New()
	untested := map[string]*Machine{}
	for _, p := range Providers() {
		maps.Copy(untested, p.Machines)
	}
	for _, block := range strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:] {
		given, want, _ := strings.Cut(block+"\n", "\ngives\n")
		lines := strings.Split(given, "\n")
		types, attributes, _ := strings.Cut(lines[0], " ")
		for name := range strings.SplitSeq(types, ",") {
			delete(untested, name)
			var resources []string
			for i, line := range append([]string{name + " " + attributes}, lines[1:]...) {
				line, isData := strings.CutPrefix(line, "data.")
				kind, body, _ := strings.Cut(line, " ")
				resources = append(resources, fmt.Sprintf(`{"module": "module.m%d", "mode": %q, "type": %q, "name": "n", "instances": [{"attributes": %s}]}`,
					i, map[bool]string{true: "data", false: "managed"}[isData], kind, body))
			}
			// Through Keep, so that a path that it forgets shows.
			state, err := tfstate.Read(strings.NewReader(`{"version": 4, "resources": [`+strings.Join(resources, ",")+"]}"), &tfstate.Keep{Attribute: c.Keep})
			testenv.Check(t, err)
			r := &state.Resources[0]
			if split := c.Machine(name).Split; split != nil {
				r = split(r)[0]
			}
			var f Facts
			testenv.Check(t, NewIndex(state).Describe(c.Machine(name), r, &f))
			t.Run(name, func(t *testing.T) { testenv.Equal(t, f.String(), want) })
		}
	}
	for name := range untested {
		t.Errorf("%s has no case in testdata/machines.txt", name)
	}
}

func code(lists ...Paths) string {
	all := slices.Concat(lists...)
	if len(all) == 0 {
		return ""
	}
	return "`" + strings.Join(all, "`, `") + "`"
}

func (m Match) String() string {
	var parts []string
	for _, path := range slices.Sorted(maps.Keys(m)) {
		parts = append(parts, fmt.Sprintf("`%s` is %s", path, code(m[path])))
	}
	return strings.Join(parts, "; ")
}

func joinedTypes(joins []Join) (types Paths) {
	for _, j := range joins {
		types = slices.Concat(types, j.Types, joinedTypes(j.Then))
	}
	return types
}

func spell(list []Place) string {
	var parts []string
	for _, p := range list {
		part := code(p.At)
		if p.In.Types != nil {
			holders := joinedTypes([]Join{p.In})
			part += " of " + code(holders[len(holders)-1:])
		}
		parts = append(parts, part)
	}
	return strings.Join(slices.Compact(parts), "; ")
}

func spellLogins(logins []imageLogin) string {
	var parts []string
	for _, l := range logins {
		parts = append(parts, l.login+" for "+code(l.words))
	}
	return strings.Join(parts, "; ")
}

// comparableSignIn returns a type's signIn without its function, which equals no other.
func comparableSignIn(resourceType string) signIn {
	s := signIns()[resourceType]
	s.defaultUser = nil
	return s
}

func poolsTable(pools map[string]*Pool) string {
	if len(pools) == 0 {
		return ""
	}
	text := "\n| Pool | Size | Members are listed in |\n|---|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		p := pools[name]
		var places []string
		for _, roll := range p.Rolls {
			places = append(places, cmp.Or(dataSources(roll.In.Types), "the pool"))
		}
		if p.List != nil {
			places = append(places, dataSources([]string{"aws_instances", "aws_instance"}))
		}
		if p.Details.Types != nil {
			places = append(places, "with addresses from "+dataSources(p.Details.Types))
		}
		text += "| `" + name + "` | " + code(p.Size) + p.Only.String() + " | " + strings.Join(places, ", ") + " |\n"
	}
	return text
}

func dataSources(types []string) string {
	return strings.ReplaceAll(" "+code(types), " `", " `data.")[1:]
}

func TestDocs(t *testing.T) {
	const path, mark = "../../docs/providers.md", "<!-- Generated from the catalogue by make docs. -->\n"
	old, _ := os.ReadFile(path)
	introduction, _, _ := strings.Cut(string(old), mark)
	text := introduction + mark
	for _, p := range Providers() {
		text += "\n## " + p.Title + "\n"
		names := slices.Sorted(maps.Keys(p.Machines))
		for _, name := range names {
			m := p.Machines[name]
			alike := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
				return p.Machines[other] != m || !reflect.DeepEqual(comparableSignIn(other), comparableSignIn(name))
			})
			if alike[0] != name {
				continue
			}
			s := signIns()[name]
			joined := slices.Concat(joinedTypes(m.Joins), slices.Collect(maps.Keys(m.Uses)))
			for _, forward := range m.Forwards {
				joined = append(joined, forward.Rules.lastTypes()...)
			}
			slices.Sort(joined)
			text += "\n| " + code(alike) + " | |\n|---|---|\n"
			for _, row := range [][2]string{
				{"Name", code(m.Name)}, {"Public", code(m.Public)}, {"Private", code(m.Private)}, {"By range", code(m.IP)},
				{"Static", code(m.Static)}, {"Reported", code(m.Reported)}, {"Later interfaces", code(m.Spare)}, {"DNS", code(m.DNS)},
				{"Cloud-init or Ignition", spell(m.Boot)}, {"Also reads", code(m.Reads)}, {"Joins", code(slices.Compact(joined))}, {"Tags", code(m.Tags)}, {"Zone", code(m.Zone)},
				{"SSH user", code(m.Login)}, {"Changes on a rebuild", code(m.InstanceUID)}, {"Reinstalled by a change of", code(m.Reinstall)}, {"Stopped if", m.Stopped.String()},
				{"Terminated if", m.Terminated.String()}, {"Template if", m.Template.String()}, {"Windows if", m.Windows.String()},
				{"Also secret", code(m.Secret)}, {"Only if", m.Only.String()},
				{"User data", spell(s.userData)}, {"Authorised keys", spell(s.keys)}, {"Image", spell(slices.Concat(s.account, s.image))},
				{"Image's SSH user", spellLogins(s.logins)},
			} {
				if row[1] != "" {
					text += "| " + row[0] + " | " + row[1] + " |\n"
				}
			}
		}
		text += poolsTable(p.Pools)
		if len(p.NodePools) > 0 {
			text += "\nNode pools, which draw no warning: " + code(p.NodePools) + ".\n"
		}
	}
	text += "\n## Services\n\nAn address that one of these holds is [no host](outputs.md#which-outputs-count).\n\n" + code(slices.Sorted(maps.Keys(services()))) + ".\n"
	testenv.Golden(t, path, text, *update)
}
