package cloudplugin

import (
	"regexp"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A labelTest is one part of a label selector: KEY, !KEY, KEY=V, KEY==V, KEY!=V, KEY in (V,W) or KEY notin (V,W).
type labelTest struct {
	key       string
	values    []string // none for any
	isNegated bool
}

func (t labelTest) holds(labels inventory.Map) bool {
	value, has := labels.Get(t.key)
	return (has && allows(t.values, jsonvar.Text(value))) != t.isNegated
}

func (o *options) labelSelector(key string) []labelTest {
	rest := strings.TrimSpace(o.text(key, ""))
	if rest == "" {
		return nil
	}
	part := regexp.MustCompile(`^\s*(?:(!?)\s*([\w./-]+)|([\w./-]+)\s*(==|!=|=)\s*([\w.-]*)|([\w./-]+)\s+(in|notin)\s*\(([^()]+)\))\s*(?:,|$)`)
	var tests []labelTest
	for rest != "" {
		found := part.FindStringSubmatch(rest)
		switch {
		case found == nil:
			o.fail(key, "%q is not a selector such as env=prod, !canary or role in (web,db)", rest)
			return nil
		case found[2] != "":
			tests = append(tests, labelTest{found[2], nil, found[1] == "!"})
		case found[3] != "":
			tests = append(tests, labelTest{found[3], []string{found[5]}, found[4] == "!="})
		default:
			tests = append(tests, labelTest{found[6], splitAtCommas(found[8]), found[7] == "notin"})
		}
		rest = rest[len(found[0]):]
	}
	return tests
}
