package bootconfig

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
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
		r.mergeUserData(root)
	}
	r.configured = slices.Concat(r.configured, networkAddresses(root), networkAddresses(at(root, "network")))
	r.read([]byte(text(root, "network")), depth+1) // VMware's meta data may hold it encoded
	r.configured = append(r.configured, interfacesAddresses(text(root, "network-interfaces"))...)
}

// mergeUserData follows cloud-init: a later part's key replaces an earlier one's, unless it asks to append.
func (r *reader) mergeUserData(part *yaml.Node) {
	if r.userData == nil {
		r.userData = &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}
	}
	appends := r.appends || mentions(at(part, "merge_how"), "append") || mentions(at(part, "merge_type"), "append")
	for _, key := range []string{"users", "user", "system_info", "ssh_authorized_keys", "ssh-authorized-keys", "write_files"} {
		value := at(part, key)
		if value == nil {
			continue
		}
		if appends && value.Kind == yaml.SequenceNode {
			value = &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: slices.Concat(list(r.userData, key), list(part, key))}
		}
		r.userData.Content = append(r.userData.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, value)
		yamlfile.KeepLastKeys(r.userData)
	}
}

func mentions(n *yaml.Node, word string) bool {
	return n != nil && (strings.Contains(n.Value, word) || slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return mentions(child, word) }))
}

func (r *reader) readUserData() {
	if r.userData == nil {
		return
	}
	r.readUsers(r.userData)
	for _, file := range list(r.userData, "write_files") {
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
			r.addUser(User{Name: name, Keys: keys})
		}
	}
	r.DropsDefault = r.DropsDefault || !keepsDefault

	// The default account gets the cloud's keys too, so under another name it is one with a key.
	defaultKeys := slices.Concat(keysOf(root), keysOf(at(root, "user")), keysOf(at(root, "system_info", "default_user")))
	renamed := cmp.Or(text(root, "user"), text(root, "user", "name"), text(root, "system_info", "default_user", "name"))
	if renamed != "" && keepsDefault {
		r.addUser(User{Name: renamed, Keys: defaultKeys, IsDefault: true})
	} else {
		r.DefaultKeys = append(r.DefaultKeys, defaultKeys...)
	}
}

// networkAddresses reads a network config of version 1 or 2. The latter is netplan's format.
func networkAddresses(config *yaml.Node) []string {
	var n network
	for _, device := range list(config, "config") {
		for _, subnet := range list(device, "subnets") {
			if strings.HasPrefix(text(subnet, "type"), "static") {
				n.add(hasDefaultRoute(subnet), text(subnet, "address"))
			}
		}
	}
	for _, kind := range []string{"ethernets", "bonds", "bridges", "vlans"} {
		for _, device := range valuesOf(at(config, kind)) {
			n.add(hasDefaultRoute(device), addressesOf(device)...)
		}
	}
	return n.addresses()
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

// hasDefaultRoute takes a subnet of version 1, or a device of version 2.
func hasDefaultRoute(device *yaml.Node) bool {
	isDefault := func(route *yaml.Node) bool {
		destination := cmp.Or(text(route, "to"), text(route, "network"), text(route, "destination"))
		return slices.Contains([]string{"default", "0.0.0.0/0", "0.0.0.0"}, destination)
	}
	return cmp.Or(text(device, "gateway"), text(device, "gateway4")) != "" || slices.ContainsFunc(list(device, "routes"), isDefault)
}
