package catalog

import (
	"strconv"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

func docker() Provider {
	return Provider{
		Title: "Docker",
		Machines: map[string]*Machine{"docker_container": {
			Name: Paths{"name"}, Tags: Paths{"labels"},
			Addresses: Addresses{
				Private: Paths{"network_data.*.ip_address", "ip_address", "networks_advanced.*.ipv4_address"},
				IP:      Paths{"network_data.*.global_ipv6_address"},
			},
			Stopped:   Match{"start": {"false"}},
			Secret:    Paths{"env", "upload", "command", "entrypoint", "container_logs"},
			Container: true,
			Adjust:    dockerAccess, Reads: Paths{"ports"},
		}},
	}
}

// dockerAccess prefers a published SSH port. Most containers run no SSH server.
func dockerAccess(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	f.extras()
	for _, port := range r.Get("ports").All() {
		external, _ := strconv.ParseInt(port.Get("external").Text(), 10, 32)
		if port.Get("internal").Text() != "22" || port.Get("protocol").Text() == "udp" || external <= 0 {
			continue
		}
		at, ok := address.Parse(port.Get("ip").Text(), address.ByRange)
		if !ok { // bound to every address
			at = address.Address{Text: "127.0.0.1", Kind: address.Private}
		}
		at.From = "the published port 22"
		f.Access = Access{Address: at, Port: external}
		return nil
	}
	if name, ok := address.Parse(f.Name, address.Name); ok {
		name.From = "the container's name, as it publishes no port 22"
		f.Access = Access{Address: name, Connection: "community.docker.docker"}
	}
	return nil
}
