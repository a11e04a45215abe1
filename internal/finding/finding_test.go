package finding

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestNamesStayTextInEveryFormat(t *testing.T) {
	findings := []Finding{{ID: "no-address", Subject: "a%0A\n::error::b", File: "c,d:e.yml", Line: 3, Message: "m", Remedy: "r"}}
	annotation := Format("github", findings)
	testenv.Has(t, annotation, "::error file=c%2Cd%3Ae.yml,line=3,title=no-address::a%250A")
	testenv.Equal(t, strings.Count(annotation, "\n"), "1")
	testenv.Equal(t, strings.Count(Format("text", findings), "\n"), "3")
	var document struct{ Findings []Finding }
	testenv.Check(t, json.Unmarshal([]byte(Format("json", findings)), &document))
	testenv.Equal(t, document.Findings, fmt.Sprint(findings))
	testenv.Equal(t, Format("json", nil)+Format("github", nil)+Format("text", nil), "{\n  \"findings\": []\n}\nNo findings.\n")
}
