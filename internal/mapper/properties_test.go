package mapper_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tf-inventory/tf-inventory/internal/dev/example"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/internal/mapper"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/mapping"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=N tries others
	_ = flag.Set("rapid.checks", "150")
	os.Exit(m.Run())
}

type (
	obj  = fleet.Object
	list = []any
)

func state(outputs obj, instances ...fleet.Instance) fleet.Fleet {
	f := fleet.Of(instances...)
	f.Outputs = map[string]fleet.Output{}
	for name, value := range outputs {
		f.Outputs[name] = fleet.Output{Value: value}
	}
	return f
}

// build reads state files as a listing does.
func build(rules mapping.Rules, tell func(mapping.Decision), files ...[]byte) (*mapping.Result, error) {
	m, err := mapper.Compile(options.Options{Rules: rules})
	if err != nil {
		return nil, err
	}
	var stacks []stack.Stack
	for i, text := range files {
		s, err := tfstate.Read(bytes.NewReader(text), m.Keep())
		if err != nil {
			return nil, err
		}
		name := string(rune('A' + i))
		stacks = append(stacks, stack.Stack{State: s, Location: name, Label: name})
	}
	return m.Build(stacks, mapper.Trace{Tell: tell})
}

// A few words for every part, so that names collide all the time.
var word = rapid.SampledFrom([]string{"web", "db", "web-0", "web-db", "all", "windows", "type_digitalocean_droplet", "a_b"})

func drawMachines(t *rapid.T, network int) (machines []fleet.Instance) {
	seen := map[string]bool{}
	for range rapid.IntRange(1, 6).Draw(t, "resources") {
		in := fleet.Instance{Type: rapid.SampledFrom([]string{"aws_instance", "digitalocean_droplet"}).Draw(t, "type"), Name: word.Draw(t, "resource")}
		in.Module = rapid.SampledFrom([]string{"", "module.web", "module.web.module.db"}).Draw(t, "module")
		count := rapid.IntRange(0, 3).Draw(t, "count")
		for i := 0; i < max(count, 1) && !seen[in.Module+in.Type+in.Name]; i++ {
			if count > 0 {
				in.Key = i
			}
			name, tag, ip := rapid.OneOf(word, rapid.Just(""), rapid.Just("a b")).Draw(t, "name"), word.Draw(t, "tag"), fmt.Sprint("10.0.", network, ".", len(machines)+1)
			in.Attributes = obj{"id": ip, "name": name, "tags": list{tag}, "ipv4_address": ip, "status": rapid.SampledFrom([]string{"active", "active", "off"}).Draw(t, "status")}
			if in.Type == "aws_instance" {
				in.Attributes = obj{"id": ip, "tags": obj{"Name": name, "k8s.io/role": tag, "ansible_groups": tag}, "private_ip": ip}
			}
			machines = append(machines, in)
		}
		seen[in.Module+in.Type+in.Name] = true
	}
	slices.SortStableFunc(machines, func(a, b fleet.Instance) int { return cmp.Compare(a.Module, b.Module) })
	return machines
}

func listing(t interface{ Fatal(...any) }, inv *inventory.Inventory) string {
	var b bytes.Buffer
	if err := inv.WriteJSON(&b); err != nil || !json.Valid(b.Bytes()) {
		t.Fatal(err, b.String())
	}
	return b.String()
}

func TestFormatAndOrderChangeNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		machines, outputs := drawMachines(t, 0), obj{word.Draw(t, "output"): list{"10.0.0.2", "10.0.0.1"}}
		texts := [][]byte{state(outputs, rapid.Permutation(machines).Draw(t, "order")...).Bytes(fleet.V4)}
		for _, format := range []fleet.Format{fleet.V4, fleet.Sorted, fleet.V3, fleet.Show} {
			texts = append(texts, state(outputs, machines...).Bytes(format))
		}
		var first string
		for i, text := range texts {
			result, err := build(mapping.Rules{AllowEmpty: true}, nil, text)
			if err != nil {
				t.Fatal(err)
			}
			got := listing(t, result.Inventory)
			if first = cmp.Or(first, got); got != first {
				t.Fatalf("form %d gives\n%s\nand the first\n%s", i, got, first)
			}
		}
	})
}

func TestEveryMachineIsOneHostOrHasAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first, second := drawMachines(t, 0), drawMachines(t, 1)
		verdicts, hosts := map[string]bool{}, 0
		result, err := build(mapping.Rules{AllowEmpty: true}, func(d mapping.Decision) {
			if d.About == "" {
				if verdicts[d.Source+d.Subject] || d.Verdict != mapping.IsHost && d.Reason == "" {
					t.Fatalf("a second verdict, or no reason: %+v", d)
				}
				if verdicts[d.Source+d.Subject] = true; d.Verdict == mapping.IsHost {
					hosts++
				}
			}
		}, fleet.Of(first...).Bytes(fleet.V4), fleet.Of(second...).Bytes(fleet.V4))
		if err != nil {
			t.Fatal(err)
		}
		names := map[string]bool{}
		for _, h := range result.Inventory.Hosts {
			names[h.Name] = true
		}
		if len(verdicts) != len(first)+len(second) || len(names) != hosts || len(result.Inventory.Hosts) != hosts {
			t.Fatalf("%d machines, %d verdicts, %d of them hosts, and %d names", len(first)+len(second), len(verdicts), hosts, len(names))
		}
		for _, g := range append(result.Inventory.Groups, &inventory.Group{Name: "all"}) {
			if names[g.Name] {
				t.Fatalf("%s is a host and a group", g.Name)
			}
		}
	})
}

// FuzzBuild takes any document through the catalogue, the outputs and the declarations.
func FuzzBuild(f *testing.F) {
	for _, lines := range []string{
		`module.a.aws_instance.n[0] {"private_ip": "10.0.0.1", "tags": {"Name": "m"}}
		output.o {"m": {"host": "10.0.0.1", "port": 22, "groups": ["g"], "tags": "a;b"}}
		output.i ["::1"]`,
		`output.o {"all": {"hosts": {"h": {"a": "{{"}}, "children": {"g": {"vars": {"b": 1}}}}}`,
		`ansible_host.h {"name": "h", "groups": ["g"]}
		ansible_group.g {"name": "g", "children": ["c"]}`,
		`sakura_server.s {"tags": ["__with_sacloud_inventory"], "description": "{\"sacloud_inventory\": {\"hostname_type\": \"nic0_ip\"}}"}`,
		`proxmox_vm_qemu.p {"ipconfig0": "ip=10.0.0.1/8", "ciuser": "u"}
		x_vm.x {"ip": "10.0.0.1"}`,
	} {
		f.Add([]byte(fleet.Lines(lines)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		rules := mapping.Rules{Attributes: []string{"all"}, OutputVars: []string{"all"}, HostKeys: "per_machine", JSONVars: true}
		result, err := build(rules, func(mapping.Decision) {}, text)
		if err != nil {
			return
		}
		saved, err := inventory.ParseJSON([]byte(listing(t, result.Inventory)))
		if err != nil {
			return // nested deeper than encoding/json goes
		}
		if len(saved.Hosts) != len(result.Inventory.Hosts) {
			t.Fatalf("%d hosts read back as %d", len(result.Inventory.Hosts), len(saved.Hosts))
		}
		var isLive func(any) bool
		isLive = func(value any) bool {
			switch v := value.(type) {
			case inventory.Map:
				return slices.ContainsFunc(v, func(f inventory.Field) bool { return isLive(f.Value) })
			case []any:
				return slices.ContainsFunc(v, isLive)
			}
			_, live := value.(inventory.Template)
			return live
		}
		for _, h := range saved.Hosts {
			if isLive(h.Vars) || jsonvar.LooksLikeTemplate(h.Name) {
				t.Fatalf("Ansible would evaluate something of %s: %v", h.Name, h.Vars)
			}
		}
	})
}

// Each drawn address is a machine of its own, whatever the outputs call it.
func TestTwoMachinesNeverBecomeOneHost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var addresses []string
		next := func() string {
			addresses = append(addresses, fmt.Sprint("10.0.0.", len(addresses)+1))
			return addresses[len(addresses)-1]
		}
		keys := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "a b", "a-b", "a/b", "web"}), 1, 3, rapid.ID)
		mapOf := func(value func() any) obj {
			o := obj{}
			for _, key := range keys.Draw(t, "keys") {
				o[key] = value()
			}
			return o
		}
		shapes := []func() any{
			func() any { return mapOf(func() any { return next() }) },
			func() any { return mapOf(func() any { return mapOf(func() any { return next() }) }) },
			func() any { return mapOf(func() any { return obj{"mgmt": next(), "user": "ops"} }) },
			func() any { return list{obj{"mgmt": next()}, obj{"mgmt": next()}} },
			func() any { return mapOf(func() any { return obj{"ansible_host": next()} }) },
			func() any { return list{obj{"name": "a", "ip": next()}, obj{"name": "a", "ip": next()}} },
		}
		const plainShapes = 4 // beside records, these give no hosts
		choices := rapid.SampledFrom([][]func() any{shapes[:plainShapes], shapes[plainShapes:]}).Draw(t, "kind")
		outputs := obj{}
		for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"web", "web_ips", "db_ips", "nodes"}), 1, 3, rapid.ID).Draw(t, "outputs") {
			outputs[name] = rapid.SampledFrom(choices).Draw(t, "shape")()
		}
		result, err := build(mapping.Rules{}, nil, state(outputs).Bytes(fleet.V4))
		if err != nil {
			t.Fatal(outputs, err)
		}
		var reached []string
		for _, h := range result.Inventory.Hosts {
			reached = append(reached, h.Vars.Text("ansible_host"))
		}
		if slices.Sort(reached); !slices.Equal(reached, slices.Sorted(slices.Values(addresses))) {
			t.Fatalf("%v gives %s", outputs, listing(t, result.Inventory))
		}
	})
}

func TestANewIndexNeverComesFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfNDistinct(rapid.StringMatching(`[a-c]{1,2}-[0-9]{1,2}`), 3, 14, rapid.ID).Draw(t, "names")
		sizes := map[string]int{}
		var machines []fleet.Instance
		var firsts []string
		for i, name := range names {
			resource := []string{"x", "y"}[i%2]
			in := fleet.Instance{Type: "aws_instance", Name: resource, Attributes: obj{"private_ip": fmt.Sprint("10.0.0.", i+1), "tags": obj{"Name": name}}}
			if resource == "x" {
				in.Key = sizes[resource]
			} else {
				in.Module = fmt.Sprintf("module.m[%d]", sizes[resource]*2)
			}
			sizes[resource]++
			machines = append(machines, in)
			result, err := build(mapping.Rules{Members: map[string][]string{"both": {"type_*"}}}, nil, fleet.Of(machines...).Bytes(fleet.V4))
			if err != nil {
				t.Fatal(err)
			}
			var now []string
			for _, group := range []string{"all", "x", "y", "type_aws_instance", "both"} {
				now = append(now, append(inventory.NewView(result.Inventory, inventory.Surroundings{}).Members(group), "")[0])
			}
			if i > 1 && !slices.Equal(now, firsts) {
				t.Fatalf("%s moved the first hosts from %v to %v", name, firsts, now)
			}
			firsts = now
		}
	})
}

// However an output is named and shaped, a machine without an address never takes that of another machine or of a service.
func TestNoHostGetsTheAddressOfSomethingElse(t *testing.T) {
	const machines = `
		xenorchestra_vm.web {"name_label": "web"}
		aws_instance.db {"private_ip": "10.0.0.1", "tags": {"Name": "db"}}
		google_container_cluster.k {"endpoint": "10.0.0.2"}
		google_sql_database_instance.s {"private_ip_address": "10.0.0.3"}
	`
	name := rapid.SampledFrom([]string{"web", "web_ip", "ip_of_web", "vm_ip", "public_ip_address", "db_ip", "hosts"})
	shape := rapid.SampledFrom([]string{`%q`, `[%q]`, `{"x": %q}`, `{"web": %q}`, `{"ip": %q}`, `{"web": {"ip": %q}}`, `[{"name": "web", "mgmt": %q}]`})
	taken := rapid.SampledFrom([]string{"10.0.0.1", "10.0.0.2", "10.0.0.3"})
	rapid.Check(t, func(t *rapid.T) {
		lines := machines
		for _, output := range rapid.SliceOfNDistinct(name, 1, 3, rapid.ID).Draw(t, "outputs") {
			lines += "\noutput." + output + " " + fmt.Sprintf(shape.Draw(t, "shape"), taken.Draw(t, "address"))
		}
		result, err := build(mapping.Rules{AutoGroups: []string{}}, nil, []byte(fleet.Lines(lines)))
		if err != nil {
			t.Fatal(err)
		}
		reached := lists.Map(result.Inventory.Hosts, func(h *inventory.Host) string { return h.Vars.Text("ansible_host") })
		if !slices.Equal(reached, []string{"10.0.0.1", "web"}) {
			t.Fatalf("%s\ngives\n%s", lines, example.INI(result.Inventory))
		}
	})
}
