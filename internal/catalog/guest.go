package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
)

// An adapter is a network interface as its guest reports it.
type adapter struct {
	name, mac string
	addresses []string
}

// addAdapters adds the addresses of a guest's adapters. Those that the hypervisor
// gave it, known by their MAC addresses, override those of its VPNs and nested machines.
func (f *Facts) addAdapters(adapters []adapter, givenMACs []string, from string) {
	var given, others []string
	for _, a := range adapters {
		switch {
		case slices.ContainsFunc(givenMACs, func(mac string) bool { return sameMAC(mac, a.mac) }):
			given = append(given, a.addresses...)
		case !isInternal(a.name):
			others = append(others, a.addresses...)
		}
	}
	before := len(f.Addresses)
	f.addReported(given, from)
	firstOther := len(f.Addresses)
	f.addReported(others, from)
	if slices.ContainsFunc(f.Addresses[before:firstOther], func(a address.Address) bool { return a.Kind != address.IPv6 }) {
		demote(f.Addresses[firstOther:])
	}
}

func demote(addresses []address.Address) {
	for i := range addresses {
		addresses[i].Standing = address.Secondary
	}
}

func sameMAC(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "-", ":"), strings.ReplaceAll(b, "-", ":"))
}

// addReported adds what a guest says of itself, less what only it can reach.
func (f *Facts) addReported(texts []string, from string) {
	var doubtful []string
	for _, text := range texts {
		a, ok := address.Parse(text, address.ByRange)
		switch ip := a.IP(); {
		case !ok || !ip.IsValid() || ip.IsLoopback() || a.Text == "172.17.0.1":
			continue
		case ip.Is4() && looksLikeBridge(ip.As4()):
			doubtful = append(doubtful, text)
		default:
			f.add(text, address.ByRange, from)
		}
	}
	for _, text := range doubtful {
		f.add(text, address.ByRange, from)
	}
}

// looksLikeBridge knows the default gateways of Docker's networks, of
// Kubernetes' pod networks, and of Podman and libvirt.
func looksLikeBridge(ip [4]byte) bool {
	switch ip[0] {
	case 172:
		return ip[1] >= 17 && ip[1] <= 31 && ip[2] == 0 && ip[3] == 1
	case 10:
		return (ip[1] == 42 || ip[1] == 244 || ip[1] == 88) && ip[3] <= 1
	}
	return ip == [4]byte{192, 168, 122, 1}
}

// isInternal reports whether a guest's interface leads only to its containers.
func isInternal(name string) bool {
	prefixes := []string{
		"docker", "veth", "cni", "flannel", "cali", "cilium", "kube-", "weave", "virbr", "lxcbr", "lxdbr", "incusbr",
		"podman", "tunl", "vxlan", "nodelocaldns", "hassio",
	}
	// Docker names a bridge after its network's id. One such as br-lan or br-ex has the machine's own address.
	id, isBridge := strings.CutPrefix(name, "br-")
	isDockers := isBridge && strings.Trim(id, "0123456789abcdef") == ""
	return name == "lo" || isDockers || slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}
