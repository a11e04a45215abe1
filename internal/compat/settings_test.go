package compat

import (
	"reflect"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/mapper/describe"
	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func TestTheMapperGetsTheRulesAndTheMode(t *testing.T) {
	rules, tool, tags := mapping.Rules{Filter: "true"}, new(describe.StateTool), []string{"ansible"}
	s := Settings{Rules: rules, Mode: tool, RootModuleOnly: true, OptInTags: tags}
	want := options.Options{Rules: rules, Mode: tool, RootModuleOnly: true, OptInTags: tags}
	if got := s.ForMapper(); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}
