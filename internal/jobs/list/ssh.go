package list

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/inventory"
)

// A directive is a line of an SSH config. A raw one's value is already in its syntax.
type directive struct {
	keyword, value string
	raw            bool
}

func sshConfig(p *page) error {
	connections := connection.ByHost(p.inv, p.ansibleSettings)
	for _, h := range slices.Concat(p.inv.Bastions, p.inv.Hosts) {
		c := connections[h.Name]
		if !c.IsSSH() {
			continue
		}
		if err := checkWord("host name", h.Name, "*?!,="); err != nil {
			return err
		}
		if p.Len() > 0 {
			p.printf("\n")
		}
		p.printf("Host %s\n", h.Name)
		for _, d := range directives(h, c) {
			if d.value == "" {
				continue
			}
			isUnwritable := func(r rune) bool { return !unicode.IsPrint(r) || (r == '"' && !d.raw) }
			if jsonvar.LooksLikeTemplate(d.value) || strings.ContainsFunc(d.value, isUnwritable) {
				return fmt.Errorf("the %s of %s, which has a template, a quote or a control character", d.keyword, h.Name)
			}
			if !d.raw && strings.ContainsAny(d.value, ` '#=\`) {
				d.value = `"` + strings.ReplaceAll(d.value, `\`, `\\`) + `"`
			}
			p.printf("  %s %s\n", d.keyword, d.value)
		}
	}
	return nil
}

func directives(h *inventory.Host, c connection.Connection) []directive {
	literally := strings.NewReplacer("%", "%%").Replace
	list := []directive{
		{keyword: "HostName", value: literally(c.Address)}, {keyword: "Port", value: c.Port}, {keyword: "User", value: c.User},
		{keyword: "IdentityFile", value: literally(c.KeyFile)},
	}
	if c.SkipHostKeys {
		list = append(list, directive{keyword: "StrictHostKeyChecking", value: "no"})
	}
	list = append(list, directive{keyword: "ProxyJump", value: jump(h)})
	for _, o := range connection.ParseOptions(c.Args) {
		isReplaced := h.Via != "" && o.Is("ProxyCommand")
		if isDirective(o) && !isReplaced {
			list = append(list, directive{o.Keyword, o.Value, o.Flag == "-o"})
		}
	}
	return list
}

// isDirective refuses what would start another block of the SSH config, or is not a keyword.
func isDirective(o connection.Option) bool {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return o.Keyword != "" && !strings.ContainsFunc(o.Keyword, isOdd) && !o.Is("Host", "Match", "Include")
}

// jump returns a host's bastion as [USER@]HOST[:PORT], or "".
func jump(h *inventory.Host) string {
	via := h.Via
	if strings.Contains(via, ":") {
		via = "[" + via + "]"
	}
	if h.ViaUser != "" {
		via = h.ViaUser + "@" + via
	}
	if h.ViaPort != "" {
		via += ":" + h.ViaPort
	}
	return via
}

// hostsFile writes lines for /etc/hosts. A host that is reached by name has none.
func hostsFile(p *page) error {
	view := p.view()
	for _, h := range p.inv.Hosts {
		if at := connection.In(view, h).Address; address.IsIP(at) && !address.IsIP(h.Name) {
			if err := cmp.Or(checkWord("host name", h.Name, ""), checkHostName(h.Name, false)); err != nil {
				return err
			}
			p.printf("%s\t%s\n", at, h.Name)
		}
	}
	return nil
}
