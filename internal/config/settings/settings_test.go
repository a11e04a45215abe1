package settings

import (
	"reflect"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/mapper/options"
	"github.com/tf-inventory/tf-inventory/internal/mapper/style"
	"github.com/tf-inventory/tf-inventory/mapping"
)

func TestTheMapperGetsTheRulesAndTheMode(t *testing.T) {
	rules, mode, tags := mapping.Rules{Filter: "true"}, new(style.Style), []string{"ansible"}
	s := Settings{Rules: rules, Style: mode, RootModuleOnly: true, OptInTags: tags}
	want := options.Options{Rules: rules, Style: mode, RootModuleOnly: true, OptInTags: tags}
	if got := s.ForMapper(); !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
}
