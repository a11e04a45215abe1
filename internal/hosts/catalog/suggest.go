package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/hosts/address"
	"github.com/tf-inventory/tf-inventory/internal/text/secret"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Suggest guesses the resource_types line for a resource of an unknown type,
// and reports whether it found an address. The line holds paths, never values.
func Suggest(r *tfstate.Resource) (line string, hasAddress bool) {
	var fields []string
	guess := func(field string, paths ...string) {
		if i := slices.IndexFunc(paths, func(p string) bool { return r.Get(p).Kind() != tfstate.Null && r.Get(p).JSON() != `""` }); i >= 0 {
			fields = append(fields, field+": "+paths[i])
		}
	}
	guess("name", "name", "hostname", "label", "display_name", "instance_name", "vm_name")

	found := map[address.Kind]string{}
	var search func(path string, v tfstate.Value)
	search = func(path string, v tfstate.Value) {
		last := strings.ToLower(path)
		if secret.Name(path) || slices.ContainsFunc([]string{"gateway", "dns", "mask", "cidr", "subnet", "server"}, func(word string) bool {
			return strings.Contains(last, word) && !strings.Contains(last, "server_ip")
		}) {
			return
		}
		if a, ok := address.Parse(v.Text(), address.ByRange); ok && address.IsIP(v.Text()) && found[a.Kind] == "" {
			found[a.Kind] = path
		}
		for key, member := range v.All() {
			search(path+"."+strings.ReplaceAll(key, ".", `\.`), member)
		}
	}
	for _, a := range r.Attributes {
		search(a.Name, a.Value)
	}
	for i, field := range []string{"public_ip", "private_ip", "ipv6"} {
		if path := found[[]address.Kind{address.Public, address.Private, address.IPv6}[i]]; path != "" {
			fields = append(fields, field+": "+path)
		}
	}
	guess("tags", "tags", "labels")
	guess("zone", "zone", "availability_zone", "region", "location")
	return r.Type + ": {" + strings.Join(fields, ", ") + "}", len(found) > 0
}
