package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Suggestion is a guess at how to read a resource of an unknown type.
type Suggestion struct {
	Line      string   // for resource_types; it has paths, never values
	Addresses []string // at those paths
}

// Suggest looks for a machine's name, addresses, tags and zone.
func Suggest(r *tfstate.Resource) Suggestion {
	var fields, addresses []string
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
			addresses = append(addresses, a.Text)
		}
		for key, member := range v.All() {
			search(path+"."+strings.ReplaceAll(key, ".", `\.`), member)
		}
	}
	for _, a := range r.Attributes {
		search(a.Name, Unwrapped(a.Value)) // a plan has no wrapper
	}
	for i, field := range []string{"public_ip", "private_ip", "ipv6"} {
		if path := found[[]address.Kind{address.Public, address.Private, address.IPv6}[i]]; path != "" {
			fields = append(fields, field+": "+yamlfile.FlowText(path))
		}
	}
	guess("tags", "tags", "labels")
	guess("zone", "zone", "availability_zone", "region", "location")
	return Suggestion{r.Type + ": {" + strings.Join(fields, ", ") + "}", addresses}
}
