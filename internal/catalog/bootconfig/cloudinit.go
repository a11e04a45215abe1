package bootconfig

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/text/yamlfile"
)

// isCloudConfig looks for the first line that cloud-init requires of user data.
func isCloudConfig(data []byte) bool {
	if bytes.HasPrefix(data, []byte("## template:")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return hasPrefixFold(bytes.TrimSpace(data), "#cloud-config")
}

// readCloudInit reads user data, meta data or a network config.
func (r *reader) readCloudInit(data []byte, isUserData bool, depth int) {
	if len(data) > maxSize || depth > maxLayers {
		return
	}
	root, err := yamlfile.Parse(data)
	if err != nil {
		return
	}
	yamlfile.KeepLastKeys(root)
	if isUserData {
		r.readUsers(root)
	}
	r.readNetwork(root)
	r.readNetwork(at(root, "network"))
	r.read([]byte(text(root, "network")), depth+1) // VMware's meta data may hold it encoded
	r.readInterfaces(text(root, "network-interfaces"))
	for _, file := range list(root, "write_files") {
		r.readFile(text(file, "path"), []byte(text(file, "content")))
	}
}

// at follows keys through maps. It takes nil, and returns that where there is nothing.
func at(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		if n != nil {
			n = yamlfile.Get(n, key)
		}
	}
	return n
}

// text returns the scalar at a key, or "".
func text(n *yaml.Node, keys ...string) string {
	value := at(n, keys...)
	if value == nil || yamlfile.IsNull(value) {
		return ""
	}
	return value.Value
}

// list returns the items at a key, where one value is a list too.
func list(n *yaml.Node, keys ...string) []*yaml.Node {
	value := at(n, keys...)
	if value == nil || yamlfile.IsNull(value) {
		return nil
	}
	return yamlfile.Items(value)
}

func keysOf(account *yaml.Node) []string {
	var keys []string
	for _, key := range slices.Concat(list(account, "ssh_authorized_keys"), list(account, "ssh-authorized-keys")) {
		if strings.TrimSpace(key.Value) != "" {
			keys = append(keys, key.Value)
		}
	}
	return keys
}

func (r *reader) readUsers(root *yaml.Node) {
	users := list(root, "users")
	keepsDefault := at(root, "users") == nil || at(root, "user") != nil
	for _, user := range users {
		name := cmp.Or(text(user, "name"), user.Value)
		keys := keysOf(user)
		importsKeys := len(list(user, "ssh_import_id"))+len(list(user, "ssh-import-id")) > 0
		switch {
		case slices.Contains(strings.Split(strings.ReplaceAll(name, " ", ""), ","), "default"):
			keepsDefault = true
			r.DefaultKeys = append(r.DefaultKeys, keys...)
		case len(keys) > 0 || importsKeys:
			r.addUser(name, keys)
		}
	}
	r.DropsDefault = r.DropsDefault || !keepsDefault

	// The default account gets the cloud's keys too, so under another name it is one with a key.
	defaultKeys := slices.Concat(keysOf(root), keysOf(at(root, "user")), keysOf(at(root, "system_info", "default_user")))
	renamed := cmp.Or(text(root, "user"), text(root, "user", "name"), text(root, "system_info", "default_user", "name"))
	if renamed != "" && keepsDefault {
		r.addUser(renamed, defaultKeys)
	} else {
		r.DefaultKeys = append(r.DefaultKeys, defaultKeys...)
	}
}

// readNetwork reads a network config of version 1 or 2. The latter is netplan's format.
func (r *reader) readNetwork(config *yaml.Node) {
	var n network
	for _, device := range list(config, "config") {
		for _, subnet := range list(device, "subnets") {
			if strings.HasPrefix(text(subnet, "type"), "static") {
				n.add(text(subnet, "gateway") != "", text(subnet, "address"))
			}
		}
	}
	for _, kind := range []string{"ethernets", "bonds", "bridges", "vlans"} {
		for _, device := range valuesOf(at(config, kind)) {
			n.add(hasDefaultRoute(device), addressesOf(device)...)
		}
	}
	r.addNetwork(&n)
}

func valuesOf(n *yaml.Node) []*yaml.Node {
	if n == nil {
		return nil
	}
	pairs, _ := yamlfile.Pairs(n)
	values := make([]*yaml.Node, len(pairs))
	for i, pair := range pairs {
		values[i] = pair.Value
	}
	return values
}

func addressesOf(device *yaml.Node) []string {
	var addresses []string
	for _, item := range list(device, "addresses") {
		if item.Kind == yaml.MappingNode && len(item.Content) > 0 { // an address with options
			item = item.Content[0]
		}
		addresses = append(addresses, item.Value)
	}
	return addresses
}

func hasDefaultRoute(device *yaml.Node) bool {
	isDefault := func(route *yaml.Node) bool { return text(route, "to") == "default" || text(route, "to") == "0.0.0.0/0" }
	return text(device, "gateway4") != "" || slices.ContainsFunc(list(device, "routes"), isDefault)
}
