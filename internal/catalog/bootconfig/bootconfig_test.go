package bootconfig

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

const (
	version2 = `
version: 2
ethernets:
  storage: {addresses: [{10.9.0.5/24: {label: a}}]}
  ens3:
    addresses: [10.0.0.5/24]
    routes: [{to: default, via: 10.0.0.1}]
    nameservers: {addresses: [10.0.0.53]}`
	second = "#cloud-config\nusers: [{name: b, ssh_authorized_keys: [l]}]"
	deploy = "#cloud-config\nusers: [default, {name: deploy, passwd: top-secret, ssh_authorized_keys: [k]}, {name: batch}]"
)

var samples = map[string]string{
	deploy:   "{[{deploy [k]}] [] false []}",
	version2: "{[] [] false [10.0.0.5/24 10.9.0.5/24]}",

	"#include\nhttps://example.com/users":                                                                                       "incomplete",
	twoParts(deploy, "Content-Type: text/x-include-url\n", "https://example.com/"):                                              "incomplete",
	twoParts(deploy, "", second):                                                                                                "{[{b [l]}] [] true []}",
	twoParts(deploy, "X-Merge-Type: list(append)+dict(recurse_array)\n", second):                                                "{[{deploy [k]} {b [l]}] [] false []}",
	twoParts(deploy, "", second+"\nmerge_how: [{name: list, settings: [append]}]"):                                              "{[{deploy [k]} {b [l]}] [] false []}",
	"config: [{subnets: [{type: static, address: 10.9.0.5}, {type: static, address: 10.0.0.5, routes: [{network: 0.0.0.0}]}]}]": "{[] [] false [10.0.0.5 10.9.0.5]}",

	"users: [{name: a, ssh_authorized_keys: [k]}]":                                  "{[] [] false []}",
	"## template: jinja\n#cloud-config\nusers: [{name: a, ssh-authorized-keys: k}]": "{[{a [k]}] [] true []}",
	"#cloud-config\nusers: [{name: a, ssh_import_id: ['gh:a']}, {name: b}]":         "{[{a []}] [] true []}",
	"#cloud-config\nuser: ops\nssh_authorized_keys: [k]\nusers: []":                 "{[{ops [k]}] [] false []}",
	"#cloud-config\nsystem_info: {default_user: {name: ops}}":                       "{[{ops []}] [] false []}",
	"#cloud-config\nssh_authorized_keys: [k]":                                       "{[] [k] false []}",
	"#cloud-config\nusers: [":                                                       "{[] [] false []}",
	"#!/bin/sh\nnetwork: {ethernets: {a: {addresses: [10.0.0.5/24]}}}":              "{[] [] false []}",
	"network: {version: 1, config: [{subnets: [{type: dhcp}, {type: static, address: 10.0.0.5, gateway: 10.0.0.1}]}, {type: nameserver, address: [10.0.0.53]}]}":                   "{[] [] false [10.0.0.5]}",
	`{"network": "` + encoded(testenv.Gzip(version2)) + `", "network.encoding": "gzip+base64"}`:                                                                                    "{[] [] false [10.0.0.5/24 10.9.0.5/24]}",
	"network-interfaces: |\n  iface eth0 inet static\n    address 10.0.0.5\n    gateway 10.0.0.1":                                                                                  "{[] [] false [10.0.0.5]}",
	"#cloud-config\nwrite_files:\n- {path: /etc/netplan/50.yaml, content: 'network: {ethernets: {a: {addresses: [10.0.0.5/24]}}}'}\n- {path: /etc/app, content: address=10.0.0.9}": "{[] [] false [10.0.0.5/24]}",

	"Content-Type: multipart/mixed; boundary=\"B\"\nMIME-Version: 1.0\r\n\r\n--B\r\nContent-Type: text/x-shellscript\r\n\r\n#!/bin/sh\r\n" +
		"--B\r\nContent-Type: text/cloud-config\r\n\r\nuser: ops\r\n--B\r\nContent-Type: text/plain\r\n\r\n" + encoded(deploy) + "\r\n--B--\r\n": "{[{deploy [k]} {ops []}] [] false []}",

	`{"ignition": {"version": "3.4.0"}, "passwd": {"users": [{"name": "core", "sshAuthorizedKeys": ["k"]}, {"name": "b"}]}, "storage": {"files": [
		{"path": "/etc/systemd/network/0.network", "contents": {"source": "data:,%5BNetwork%5D%0AAddress%3D10.0.0.5%2F24%0AGateway%3D10.0.0.1"}},
		{"path": "/etc/NetworkManager/system-connections/a.nmconnection", "contents": {"source": "data:;base64,` + encoded(testenv.Gzip("address1=10.0.0.6/24,10.0.0.1")) + `"}},
		{"path": "/b.network", "contents": {"source": "https://example.com/,Address=10.0.0.9"}}]},
		"networkd": {"units": [{"name": "a.network", "contents": "Address=10.0.0.7/24"}]},
		"kernelArguments": {"shouldExist": ["ip=dhcp", "ip=10.0.0.8::10.0.0.1:24:a:eth0:none"]}}`: "{[{core [k]}] [] false [10.0.0.5/24 10.0.0.6/24 10.0.0.7/24 10.0.0.8]}",
}

func describe(c *Config) string {
	var users []string
	for _, u := range c.Users {
		users = append(users, fmt.Sprintf("{%s %s}", u.Name, u.Keys))
	}
	if c.IsIncomplete {
		return "incomplete"
	}
	return fmt.Sprintf("{%s %s %v %s}", users, c.DefaultKeys, c.DropsDefault, c.Addresses(false))
}

func twoParts(first, header, second string) string {
	return "Content-Type: multipart/mixed; boundary=B\n\n--B\n\n" + first + "\n--B\n" + header + "\n" + second + "\n--B--\n"
}

func TestUserDataConfiguresNoNetwork(t *testing.T) {
	c := Read("#cloud-config\nnetwork: {ethernets: {a: {addresses: [10.0.0.5/24]}}}\nwrite_files: [{path: /a.network, content: Address=10.0.0.6}]")
	testenv.Equal(t, []any{c.Addresses(true), c.Addresses(false)}, "[[10.0.0.6] [10.0.0.5/24 10.0.0.6]]")
}

func TestEverySampleInEveryEncoding(t *testing.T) {
	for text, want := range samples {
		for _, form := range []string{text, encoded(text), testenv.Gzip(text), encoded(testenv.Gzip(text)), encoded(encoded(text)) + "\n"} {
			if got := describe(Read(form)); got != want {
				t.Errorf("%q:\n got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestWhatIsTooLargeSaysNothing(t *testing.T) {
	padded := func(size int) string { return deploy + "\n#" + strings.Repeat("x", size) }
	testenv.Equal(t, len(Read(encoded(testenv.Gzip(padded(maxSize/2)))).Users), "1")
	testenv.Equal(t, len(Read(encoded(testenv.Gzip(padded(maxSize)))).Users), "0")
	testenv.Equal(t, len(Read(padded(maxSize)).Users), "0")

	// The bound is on all parts together.
	part := func(user string) string {
		return "--B\n\n" + encoded(testenv.Gzip(strings.Replace(padded(maxSize*2/3), "deploy", user, 1))) + "\n"
	}
	testenv.Equal(t, Read("Content-Type: multipart/mixed; boundary=B\n\n"+part("a")+part("b")+"--B--\n").Users, "[{a [k] false}]")
}

func FuzzRead(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		plain, wrapped := Read(text), Read(encoded(testenv.Gzip(text)))
		if len(wrapped.Users) > len(plain.Users) {
			t.Errorf("packing %q adds users", text)
		}
	})
}
