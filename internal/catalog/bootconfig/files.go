package bootconfig

import (
	"path"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// readFile reads a file that is written at boot, if it configures the network.
func (r *reader) readFile(name string, content []byte) {
	switch {
	case strings.HasPrefix(name, "/etc/netplan/"):
		root, err := yamlfile.Parse(r.unwrap(content))
		if err == nil {
			r.written = append(r.written, networkAddresses(at(root, "network"))...)
		}
	case strings.HasPrefix(name, "/etc/network/interfaces"):
		r.written = append(r.written, interfacesAddresses(string(r.unwrap(content)))...)
	case path.Ext(name) == ".network", path.Ext(name) == ".nmconnection", strings.HasPrefix(path.Base(name), "ifcfg-"):
		r.readSettings(string(r.unwrap(content)))
	}
}

// interfacesAddresses reads Debian's format.
func interfacesAddresses(content string) (addresses []string) {
	for line := range strings.Lines(content) {
		words := strings.Fields(line)
		if len(words) == 2 && words[0] == "address" {
			addresses = append(addresses, words[1])
		}
	}
	return addresses
}

// readSettings reads the formats of systemd-networkd, NetworkManager and ifcfg.
func (r *reader) readSettings(content string) {
	for line := range strings.Lines(content) {
		key, value, _ := strings.Cut(line, "=")
		key = strings.ToLower(strings.TrimRight(strings.TrimSpace(key), "0123456789"))
		if key == "address" || key == "addresses" || key == "ipaddr" {
			address, _, _ := strings.Cut(strings.ReplaceAll(value, ";", ","), ",") // the gateway may follow
			r.written = append(r.written, strings.Trim(address, "\"' \r\n"))
		}
	}
}
