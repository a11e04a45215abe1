package reference

import (
	"bytes"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/catalog"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

type obj = fleet.Object

func sample() fleet.Fleet {
	f := fleet.Of(
		fleet.Instance{Type: "aws_db_instance", Name: "main", Attributes: obj{"address": "db", "password": "SECRET", "licence": "SECRET", "nics": []any{obj{"ip": "a"}}}, Sensitive: [][]string{{"licence"}}},
		fleet.Instance{Type: "aws_instance", Name: "web", Key: 0, Attributes: obj{"id": "w0"}},
		fleet.Instance{Type: "aws_instance", Name: "web", Key: 1, Attributes: obj{"id": "w1"}},
		fleet.Instance{Type: "external", Name: "lease", Key: "a", Data: true, Attributes: obj{"result": obj{"ip": "x"}}},
		fleet.Instance{Type: "random_password", Name: "p", Attributes: obj{"result": "SECRET", "id": "none"}},
		fleet.Instance{Module: "module.net", Type: "aws_vpc", Name: "this", Attributes: obj{"id": "vpc"}},
	)
	f.Outputs = map[string]fleet.Output{"db": {Value: obj{"host": "h", "token": "SECRET"}}, "shut": {Value: obj{"k": "SECRET"}, Sensitive: true}}
	return f
}

func get(t *testing.T, f fleet.Fleet, format fleet.Format, text string) string {
	ref, err := Parse(text)
	if err != nil {
		return err.Error()
	}
	var set Set
	set.Add(ref)
	state, err := tfstate.Read(bytes.NewReader(f.Bytes(format)), &tfstate.Keep{Attribute: set.Keeps, Whole: set.KeepsWhole})
	testenv.Check(t, err)
	if !ref.IsIn(NewIndex(state, nil, secret.Known{})) {
		return ref.NotFound([]*tfstate.State{state}).Error()
	}
	found, err := ref.Resolve(NewIndex(state, nil, secret.Known{}), catalog.New())
	if err != nil {
		return err.Error()
	}
	return string(jsonvar.Append(nil, found.Value)) + map[bool]string{true: " sensitive"}[found.IsSensitive]
}

func TestInEveryFormat(t *testing.T) {
	for text, want := range map[string]string{
		"aws_db_instance.main.address":       `"db"`,
		"aws_db_instance.main.nics[0].ip":    `"a"`,
		"aws_db_instance.main.password":      `"SECRET" sensitive`,
		"aws_instance.web":                   `[{"id":"w0"},{"id":"w1"}]`,
		"aws_instance.web.1.id":              `"w1"`,
		"data.external.lease":                `{"a":{"result":{"ip":"x"}}}`,
		`data.external.lease["a"].result.ip`: `"x"`,
		"module.net.aws_vpc.this.id":         `"vpc"`,
		"random_password.p":                  `{"id":"none"}`,
		"output.db":                          `{"host":"h"}`,
		"output.db.token":                    `"SECRET" sensitive`,
		"output.shut":                        `{"k":"SECRET"} sensitive`,

		"aws_db_instance.main.addrss": "aws_db_instance.main has no addrss\n  hint: the nearest is address",
		"aws_instance.web[2]":         "there is no aws_instance.web[2]\n  hint: the nearest is aws_instance.web[0]",
		"aws_instance.web.id":         "aws_instance.web has count or for_each, so it needs a key, as in aws_instance.web[0]",
		"module.nt.aws_vpc.this":      "there is no module.nt.aws_vpc.this\n  hint: the nearest is module.net.aws_vpc.this",
		"output.db.host.x":            "output.db.host has no x, and no other part",
		"output.shut.j":               "output.shut has no j",
	} {
		for _, format := range []fleet.Format{fleet.V4, fleet.Sorted, fleet.Show, fleet.V3} {
			if got := get(t, sample(), format, text); got != want {
				t.Errorf("%s in %s: got %s, want %s", text, format, got, want)
			}
		}
	}
	testenv.Equal(t, get(t, sample(), fleet.V4, "aws_db_instance.main"), `{"address":"db","nics":[{"ip":"a"}]}`)
}

func TestAnAttributeOfNoFixedType(t *testing.T) {
	wrapped := obj{"value": obj{"a": 1, "b": "SECRET"}, "type": []any{"object", obj{}}}
	f := fleet.Of(fleet.Instance{Type: "terraform_data", Name: "d", Attributes: obj{"output": wrapped}, Sensitive: [][]string{{"input", "b"}}})
	testenv.Equal(t, get(t, f, fleet.V4, "terraform_data.d.output"), `{"a":1}`)
}

func TestWhatIsNoReference(t *testing.T) {
	for text, want := range map[string]string{
		"": "not a reference", "output": "not a reference", "upper(a.b)": "not a reference", "a.b[1.5]": "not a reference", "a.b[null]": "not a reference",
		"module.net.vpc_id": "a module's outputs", "var.x": "does not contain variables", "aws_instance.web[*].id": "cannot contain *",
	} {
		_, err := Parse(text)
		testenv.Has(t, err, want)
	}
}

func TestACurrentResourceTakesThePlaceOfItsOriginal(t *testing.T) {
	at := func(name, ip string) tfstate.Resource {
		return tfstate.Resource{Type: "x_vm", Name: name, Attributes: []tfstate.Attribute{{Name: "ip", Value: tfstate.ValueOf(ip)}}}
	}
	state := &tfstate.State{Resources: []tfstate.Resource{at("a", "lost"), at("b", "own")}}
	index := NewIndex(state, map[*tfstate.Resource]*tfstate.Resource{&state.Resources[0]: new(at("a", "attached"))}, secret.Known{})
	for text, want := range map[string]string{"x_vm.a.ip": "attached", "x_vm.b.ip": "own"} {
		ref, _ := Parse(text)
		found, err := ref.Resolve(index, catalog.New())
		testenv.Check(t, err)
		testenv.Equal(t, found.Value, want)
	}
}
