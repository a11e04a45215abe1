package adopt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/build"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A tier is a resource of a made-up project, with the habits of whoever wrote its inventory.
type tier struct {
	name, module       string
	isForEach, isSplit bool
	naming             int
	numbers            []int // of its machines, which have them in their own names
	builds             map[int]int
}

const (
	byOwnName = iota
	byAddressName
	bySeries
	byDomain
	byAlias
	namings
)

func (r *tier) ownName(n int) string { return fmt.Sprintf("prod-%s-%d", r.name, n) }

func (r *tier) address(network string, n int) string {
	return fmt.Sprintf("%s.%d.%d", network, 10*len(r.name)+r.builds[n], 200-n) // a later machine sorts first
}

func (r *tier) oldName(n int) string {
	return []string{
		byOwnName: r.ownName(n), byAddressName: r.address("198.18", n), bySeries: fmt.Sprintf("%sbox%d", r.name, n+1),
		byDomain: r.ownName(n) + ".lan", byAlias: r.name + "-" + []string{"ash", "elm", "fir", "oak", "yew", "box"}[n%6],
	}[r.naming]
}

func (r *tier) oldLine(n int) string {
	return fmt.Sprintf("%s ansible_host=%s ip=%s %s_id=%d note=%x\n", r.oldName(n), r.address("198.18", n), r.address("10.0", n), r.name, n, n*n*7919)
}

func (r *tier) oldGroups() string {
	var text strings.Builder
	rest := r.numbers
	if r.isSplit {
		text.WriteString("[" + r.name + "_primary]\n" + r.oldLine(rest[0]))
		rest = rest[1:]
	}
	text.WriteString("[" + r.name + "_servers]\n")
	for _, n := range rest {
		text.WriteString(r.oldLine(n))
	}
	return text.String()
}

func fleetOf(tiers []*tier) fleet.Fleet {
	var instances []fleet.Instance
	for _, r := range tiers {
		for i, n := range r.numbers {
			instance := fleet.Instance{Module: r.module, Type: "aws_instance", Name: r.name, Key: i, Attributes: fleet.Object{
				"id": fmt.Sprintf("i-%s%d-%d", r.name, n, r.builds[n]), "tags": fleet.Object{"Name": r.ownName(n)},
				"public_ip": r.address("198.18", n), "private_ip": r.address("10.0", n),
			}}
			if r.isForEach {
				instance.Key = fmt.Sprint("k", n)
			}
			instances = append(instances, instance)
		}
	}
	return fleet.Of(instances...)
}

// portraits describes each machine by its own name. An address is described by its kind, as a rebuild changes it.
func portraits(t *testing.T, job Job, tiers []*tier) (byMachine map[string]string, firsts map[string]string) {
	c, err := job.Parse(job.Config)
	testenv.Check(t, err)
	built, err := build.MapIn(inventory.Surroundings{}, c, stacksOf(t, fleetOf(tiers)))
	testenv.Check(t, err)
	testenv.Check(t, built.Refused())
	view := newSide(built.Inventory, inventory.Surroundings{})
	byMachine, firsts = map[string]string{}, map[string]string{}
	for _, h := range built.Inventory.Hosts {
		parts := []string{h.Name}
		for _, g := range view.Groups(h.Name) {
			if strings.HasSuffix(g.Name, "_primary") || strings.HasSuffix(g.Name, "_servers") {
				parts = append(parts, g.Name)
				firsts[g.Name] = built.Profiles[view.Members(g.Name)[0]].Name
			}
		}
		vars := slices.DeleteFunc(view.vars(h), func(f inventory.Field) bool { return f.Key == "tf" })
		tf := jsonvar.Member[inventory.Map](h.Vars, "tf")
		generic := strings.NewReplacer(tf.Text("public_ip"), "PUBLIC", tf.Text("private_ip"), "PRIVATE")
		byMachine[built.Profiles[h.Name].Name] = generic.Replace(strings.Join(parts, " ") + " " + canonical(vars))
	}
	return byMachine, firsts
}

// change alters one resource, and returns the number of a machine that it added, or -1.
func (r *tier) change(random *rand.Rand) (what string, added int) {
	some := random.IntN(len(r.numbers))
	switch random.IntN(5) {
	case 0:
		if len(r.numbers) > 1 {
			r.numbers = slices.Delete(r.numbers, some, some+1)
		}
		return "a removal", -1
	case 1:
		r.builds[r.numbers[some]]++
		return "a rebuild", -1
	case 2:
		r.module = "module.moved_" + r.name
		return "a move into a module", -1
	case 3:
		r.isForEach = true
		return "a move to for_each", -1
	}
	added = 6 + len(r.builds)
	r.builds[added] = 0
	r.numbers = append(r.numbers, added)
	return "an addition", added
}

func TestSurvivorsKeepTheirNamesGroupsAndVariables(t *testing.T) {
	random := rand.New(rand.NewPCG(38, 1))
	for range testenv.Rounds(120) {
		var tiers []*tier
		var old string
		for _, name := range []string{"db", "web", "cache"}[:1+random.IntN(3)] {
			r := &tier{name: name, isForEach: random.IntN(3) == 0, isSplit: random.IntN(3) == 0, naming: random.IntN(namings), builds: map[int]int{}}
			r.numbers = []int{0, 1, 2, 3, 4}[:3+random.IntN(3)]
			tiers = append(tiers, r)
			old += r.oldGroups()
		}
		job := jobOf(t, fleetOf(tiers), old)
		testenv.Has(t, adopt(t, job).Report, "are as before")
		before, firsts := portraits(t, job, tiers)
		for range 6 {
			r := tiers[random.IntN(len(tiers))]
			wasForEach := r.isForEach
			what, added := r.change(random)
			if r.isForEach != wasForEach { // the keys have no order that the config could know
				delete(firsts, r.name+"_servers")
			}
			after, firstsAfter := portraits(t, job, tiers)
			fail := func(format string, args ...any) {
				t.Fatalf("after %s in %s, %s\n%s\n%s", what, r.name, fmt.Sprintf(format, args...), old, job.Config)
			}
			for name, portrait := range after {
				if was, survives := before[name]; survives && was != portrait {
					fail("%s\nbecame\n%s", was, portrait)
				}
			}
			for group, first := range firsts {
				if _, survives := after[first]; survives && firstsAfter[group] != first {
					fail("%s starts with %s, and not %s", group, firstsAfter[group], first)
				}
			}
			before = after
			if added < 0 {
				continue
			}
			wanted := []string{" " + r.name + "_servers {", `"ip":"PRIVATE"`, fmt.Sprintf(`"%s_id":%d`, r.name, added)}
			if r.naming != byAlias && r.naming != byAddressName {
				wanted = append(wanted, r.oldName(added)+" ")
			}
			for _, text := range wanted {
				if portrait := after[r.ownName(added)]; !strings.Contains(portrait, text) || strings.Contains(portrait, "primary") {
					fail("the new machine lacks %q: %s", text, portrait)
				}
			}
		}
	}
}
