package jinja

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	got := Parse("a{# x #}\n{%- for h in groups.get('web', []) | ansible.builtin.sort -%}{{ '}}' ~ h[0] }}{% raw %}{{ b }}{% endraw %}")
	want := []Part{
		{Text: "a"},
		{Text: "\n"},
		{IsCode: true, Keyword: "for", Line: 1, Code: Expr{
			{Text: "h"},
			{After: "in", Text: "groups", Steps: []Step{
				{Kind: Member, Name: "web"},
				{Kind: Filter, Name: "default", Args: Expr{{After: ",", Kind: Bracket}}},
				{Kind: Filter, Name: "sort"},
			}},
		}},
		{IsCode: true, Line: 1, Code: Expr{
			{Kind: String, Text: "}}"},
			{After: "~", Text: "h", Steps: []Step{{Kind: Index, Args: Expr{{Kind: Number, Text: "0"}}}}},
		}},
		{Text: "{{ b }}", Line: 1},
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestArgs(t *testing.T) {
	positional, named := ParseExpr("'a' ~ b, c == d, e='f'").Args()
	if name, _ := named["e"].Literal(); len(positional) != 2 || len(named) != 1 || name != "f" {
		t.Errorf("got %v and %v", positional, named)
	}
}

// Whatever comes before it in its own expression, a name is found.
func TestNoTextHidesAName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Fields(`( ) [ ] , ~ + == if not x 1 'a' "b" |f .g :`)
	var has func(e Expr) bool
	has = func(e Expr) bool {
		for _, term := range e {
			found := term.Text == "groups" || has(term.Items)
			for _, step := range term.Steps {
				found = found || has(step.Args)
			}
			if found {
				return true
			}
		}
		return false
	}
	for range 2000 {
		code := strings.Repeat("(", random.IntN(2)*150)
		for range random.IntN(12) {
			code += pieces[random.IntN(len(pieces))] + " "
		}
		if parts := Parse("{{ " + code + "groups }}"); !has(parts[0].Code) {
			t.Fatalf("groups is lost after %s", code)
		}
	}
}
