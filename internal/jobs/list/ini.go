package list

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/expr"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/shell"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// ini writes values as Python literals, which is how Ansible reads them:
// without quotes, the text 22 would become a number.
func ini(p *page) error {
	p.printf("[all]\n")
	for _, h := range p.inv.Hosts {
		if err := cmp.Or(checkHostName(h.Name, address.IsIP(h.Name)), checkWord("host name", h.Name, "")); err != nil {
			return err
		}
		p.WriteString(h.Name)
		for _, f := range h.Vars {
			value, err := literal(f, h.Name)
			if err != nil {
				return err
			}
			if !strings.ContainsAny(value, "\"\\") && strings.Contains(value, "'") {
				p.printf(` %s="%s"`, f.Key, value)
			} else {
				p.printf(" %s=%s", f.Key, shell.Quote(value))
			}
		}
		p.printf("\n")
	}
	for _, g := range p.inv.Groups {
		if err := checkWord("group name", g.Name, ":[]"); err != nil {
			return err
		}
		if g.Name != inventory.All {
			p.section(g.Name, g.Hosts)
		}
		if len(g.Children) > 0 {
			p.section(g.Name+":children", g.Children)
		}
		var lines []string
		for _, f := range g.Vars {
			value, err := literal(f, g.Name)
			if err != nil {
				return err
			}
			lines = append(lines, f.Key+"="+value)
		}
		if lines != nil {
			p.section(g.Name+":vars", lines)
		}
	}
	return nil
}

func (p *page) section(title string, lines []string) {
	p.printf("\n[%s]\n", title)
	for _, line := range lines {
		p.printf("%s\n", line)
	}
}

// checkWord refuses a name that would not stay one word of a line.
func checkWord(what, word, alsoBad string) error {
	if word == "" || word[0] == ';' || strings.ContainsFunc(word, func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsPrint(r) || strings.ContainsRune(`#"'\`+alsoBad, r)
	}) {
		return fmt.Errorf("the %s %q", what, word)
	}
	return nil
}

func literal(f inventory.Field, owner string) (string, error) {
	if err := checkWord("variable name", f.Key, "=["); err != nil {
		return "", err
	}
	if jsonvar.Has(f.Value, isUnsafeText) {
		return "", fmt.Errorf("the variable %s of %s, whose text Ansible would evaluate as a template", f.Key, owner)
	}
	// A word or an IPv4 address is no literal, so Ansible leaves it as text.
	text, _ := f.Value.(string)
	isKeyword := text == "True" || text == "False" || text == "None"
	if (isWord(text) && !isKeyword) || isIPv4(text) {
		return text, nil
	}
	return expr.Repr(jsonvar.Transform(f.Value, withSafeKeys)), nil
}

func isUnsafeText(value any) bool {
	text, _ := value.(string)
	return jsonvar.LooksLikeTemplate(text)
}

// withSafeKeys gives a map's keys the spelling that they have in the JSON.
func withSafeKeys(value any) any {
	fields, _ := value.(inventory.Map)
	for i := range fields {
		fields[i].Key = jsonvar.SafeKey(fields[i].Key)
	}
	return value
}
