package pattern

import (
	"fmt"
	"math/rand/v2"
	"path"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, path, want string }{
		{"envs/{env}/*", "envs/dev/app", "map[env:dev] true"},
		{"{env}-{team}/{env}.tfstate", "dev-a/dev.tfstate", "map[env:dev team:a] true"},
		{"{env}/{env}", "dev/prod", "map[] false"},
		{"{region}/**/x", "eu/x", "map[region:eu] true"},
		{"{region}/**/x", "eu/a/b/x", "map[region:eu] true"},
		{"{region}/**/x", "us/x", "map[] false"},
		{"**/x", ".terragrunt-cache/x", "map[] false"},
		{"*", ".hidden", "map[] false"},
		{".*", ".hidden", "map[] true"},
		{`é?[^a-c]\*{1}{`, "éxd*{1}{", "map[] true"},
	} {
		p, err := Compile(c.pattern, Values{"region": "eu"})
		testenv.Check(t, err)
		testenv.Equal(t, fmt.Sprint(p.Match(c.path)), c.want)
	}
}

func TestAPlainGlobMatchesAsPathMatchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(pieces ...string) (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		glob, name := draw("a", "b", "?", "*a", "[ab]", "[^a]", `\*`, "[", "]", "-", `[\]]`, "("), draw("a", "b", "*", "]", "-", "(")
		want, wantErr := path.Match(glob, name)
		p, err := Compile(glob, nil)
		if err != nil || wantErr != nil {
			continue
		}
		if _, got := p.Match(name); got != want {
			t.Fatalf("%s on %s: %t", glob, name, got)
		}
	}
}

func TestPrefix(t *testing.T) {
	for text, want := range map[string]string{"a/{env}/b-*/c": "a/dev/b-false", "a/**/c": "a/false", "a/**": "afalse", "{env}": "devtrue"} {
		p, _ := Compile(text, Values{"env": "dev"})
		testenv.Equal(t, fmt.Sprint(p.Prefix()), want)
	}
	testenv.Equal(t, Fill("{env}-{other}", Values{"env": "dev"}), "dev-{other}")
}
