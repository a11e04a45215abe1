package adopt

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/lists"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// successor returns a copy of a machine with the next key, name, id and addresses.
func successor(m *machine, addresses addressPool) tfstate.Resource {
	next := *m.resource
	key := following(jsonvar.Text(m.index), m.block.values(func(m *machine) string { return jsonvar.Text(m.index) }))
	setKey(&next, m.index, key)

	texts := nextTexts(m, key)
	var moved [][2]string
	for _, a := range m.addresses {
		if m.isAddress(a.Text) {
			moved = append(moved, [2]string{a.Text, addresses.after(a)})
		}
	}
	replace := func(text string) any {
		if other, isChanged := texts[text]; isChanged {
			return other
		}
		for _, move := range moved {
			text = strings.Join(cutAround(text, move[0]), move[1])
		}
		return text
	}
	next.Attributes = slices.Clone(next.Attributes)
	for i, a := range next.Attributes {
		value := jsonvar.ReplaceText(jsonvar.Parse(a.Value.JSON()), replace)
		next.Attributes[i].Value = tfstate.ValueOf(json.RawMessage(jsonvar.Plain(value)))
	}
	return next
}

// setKey replaces the key of a resource, or else that of its innermost module that has one.
func setKey(r *tfstate.Resource, old any, key string) {
	before := jsonvar.Text(old)
	if _, isText := old.(string); isText {
		before, key = strconv.Quote(before), strconv.Quote(key)
	}
	if r.Key.Exists() {
		r.Key = tfstate.ValueOf(json.RawMessage(key))
	} else if at := strings.LastIndex(r.Module, "["+before+"]"); at >= 0 {
		r.Module = r.Module[:at+1] + key + r.Module[at+1+len(before):]
	}
}

// nextTexts returns what the next machine has in place of m's id, its name, and the tags that tell it from its siblings.
func nextTexts(m *machine, key string) map[string]string {
	id := m.tf.Text("id")
	texts := map[string]string{id: id + "0"}
	next := func(text string, taken map[string]bool) string {
		if parts := cutAround(text, m.key()); len(parts) > 1 {
			return strings.Join(parts, key)
		}
		return following(text, taken)
	}
	for _, tag := range jsonvar.Member[inventory.Map](m.tf, "tags") {
		values := m.block.values(func(m *machine) string { return jsonvar.Member[inventory.Map](m.tf, "tags").Text(tag.Key) })
		text := jsonvar.Text(tag.Value)
		if len(values) == len(m.block.machines) && (len(values) > 1 || (isNameKey(tag.Key) && isNumbered(text))) {
			texts[text] = next(text, values)
		}
	}
	texts[m.Name] = m.Name
	if m.block.hasOwnNames {
		texts[m.Name] = next(m.Name, m.block.values(func(m *machine) string { return m.Name }))
	}
	texts[""] = ""
	return texts
}

func (b *block) values(of func(*machine) string) map[string]bool {
	return lists.Set(lists.Map(b.machines, of))
}

// following returns the first free name after one that has a number, or else a placeholder.
func following(name string, isTaken map[string]bool) string {
	before, written, after := cutNumber(name)
	number, err := strconv.Atoi(written)
	if err != nil || !isNumbered(name) {
		before, written, after, number, name = "next", "", "", 0, "next"
	}
	for isTaken[name] {
		number++
		name = fmt.Sprintf("%s%0*d%s", before, len(written), number, after)
	}
	return name
}

// An addressPool hands out addresses that no machine has. It has the highest so far of each network.
type addressPool map[netip.Prefix]netip.Addr

func networkOf(ip netip.Addr) netip.Prefix { return netip.PrefixFrom(ip, ip.BitLen()*3/4).Masked() }

func newAddressPool(set *machineSet) addressPool {
	pool := addressPool{}
	for _, m := range set.machines {
		for _, a := range m.addresses {
			if ip := a.IP(); ip.IsValid() && pool[networkOf(ip)].Less(ip) {
				pool[networkOf(ip)] = ip
			}
		}
	}
	return pool
}

func (p addressPool) after(a address.Address) string {
	if !a.IP().IsValid() {
		return "next-" + a.Text
	}
	network := networkOf(a.IP())
	p[network] = p[network].Next()
	return p[network].String()
}
