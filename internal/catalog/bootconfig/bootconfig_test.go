package bootconfig

import (
	"cmp"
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
	deploy:   "user deploy with the keys [k]",
	version2: "at [10.0.0.5/24 10.9.0.5/24]",

	"#include\nhttps://example.com/users":                                                                                       "incomplete",
	twoParts(deploy, "Content-Type: text/x-include-url\n", "https://example.com/"):                                              "incomplete",
	twoParts(deploy, "", second):                                                                                                "user b with the keys [l]; no default user",
	twoParts(deploy, "X-Merge-Type: list(append)+dict(recurse_array)\n", second):                                                "user deploy with the keys [k]; user b with the keys [l]",
	twoParts(deploy, "", second+"\nmerge_how: [{name: list, settings: [append]}]"):                                              "user deploy with the keys [k]; user b with the keys [l]",
	"config: [{subnets: [{type: static, address: 10.9.0.5}, {type: static, address: 10.0.0.5, routes: [{network: 0.0.0.0}]}]}]": "at [10.0.0.5 10.9.0.5]",

	"users: [{name: a, ssh_authorized_keys: [k]}]":                                  "nothing",
	"## template: jinja\n#cloud-config\nusers: [{name: a, ssh-authorized-keys: k}]": "user a with the keys [k]; no default user",
	"#cloud-config\nusers: [{name: a, ssh_import_id: ['gh:a']}, {name: b}]":         "user a with the keys []; no default user",
	"#cloud-config\nuser: ops\nssh_authorized_keys: [k]\nusers: []":                 "user ops with the keys [k]",
	"#cloud-config\nsystem_info: {default_user: {name: ops}}":                       "user ops with the keys []",
	"#cloud-config\nssh_authorized_keys: [k]":                                       "the default user has the keys [k]",
	"#cloud-config\nusers: [":                                                       "nothing",
	"#!/bin/sh\nnetwork: {ethernets: {a: {addresses: [10.0.0.5/24]}}}":              "nothing",
	"network: {version: 1, config: [{subnets: [{type: dhcp}, {type: static, address: 10.0.0.5, gateway: 10.0.0.1}]}, {type: nameserver, address: [10.0.0.53]}]}":                   "at [10.0.0.5]",
	`{"network": "` + encoded(testenv.Gzip(version2)) + `", "network.encoding": "gzip+base64"}`:                                                                                    "at [10.0.0.5/24 10.9.0.5/24]",
	"network-interfaces: |\n  iface eth0 inet static\n    address 10.0.0.5\n    gateway 10.0.0.1":                                                                                  "at [10.0.0.5]",
	"#cloud-config\nwrite_files:\n- {path: /etc/netplan/50.yaml, content: 'network: {ethernets: {a: {addresses: [10.0.0.5/24]}}}'}\n- {path: /etc/app, content: address=10.0.0.9}": "at [10.0.0.5/24]",

	"Content-Type: multipart/mixed; boundary=\"B\"\nMIME-Version: 1.0\r\n\r\n--B\r\nContent-Type: text/x-shellscript\r\n\r\n#!/bin/sh\r\n" +
		"--B\r\nContent-Type: text/cloud-config\r\n\r\nuser: ops\r\n--B\r\nContent-Type: text/plain\r\n\r\n" + encoded(deploy) + "\r\n--B--\r\n": "user deploy with the keys [k]; user ops with the keys []",

	`{"ignition": {"version": "3.4.0"}, "passwd": {"users": [{"name": "core", "sshAuthorizedKeys": ["k"]}, {"name": "b"}]}, "storage": {"files": [
		{"path": "/etc/systemd/network/0.network", "contents": {"source": "data:,%5BNetwork%5D%0AAddress%3D10.0.0.5%2F24%0AGateway%3D10.0.0.1"}},
		{"path": "/etc/NetworkManager/system-connections/a.nmconnection", "contents": {"source": "data:;base64,` + encoded(testenv.Gzip("address1=10.0.0.6/24,10.0.0.1")) + `"}},
		{"path": "/b.network", "contents": {"source": "https://example.com/,Address=10.0.0.9"}}]},
		"networkd": {"units": [{"name": "a.network", "contents": "Address=10.0.0.7/24"}]},
		"kernelArguments": {"shouldExist": ["ip=dhcp", "ip=10.0.0.8::10.0.0.1:24:a:eth0:none"]}}`: "user core with the keys [k]; at [10.0.0.5/24 10.0.0.6/24 10.0.0.7/24 10.0.0.8]",
}

func describe(c *Config) string {
	if c.IsIncomplete {
		return "incomplete"
	}
	var parts []string
	for _, u := range c.Users {
		parts = append(parts, fmt.Sprintf("user %s with the keys %s", u.Name, u.Keys))
	}
	if len(c.DefaultKeys) > 0 {
		parts = append(parts, fmt.Sprint("the default user has the keys ", c.DefaultKeys))
	}
	if c.DropsDefault {
		parts = append(parts, "no default user")
	}
	if addresses := c.Addresses(false); len(addresses) > 0 {
		parts = append(parts, fmt.Sprint("at ", addresses))
	}
	return cmp.Or(strings.Join(parts, "; "), "nothing")
}

func twoParts(first, header, second string) string {
	return "Content-Type: multipart/mixed; boundary=B\n\n--B\n\n" + first + "\n--B\n" + header + "\n" + second + "\n--B--\n"
}

func TestUserDataConfiguresNoNetwork(t *testing.T) {
	c := Read("#cloud-config\nnetwork: {ethernets: {a: {addresses: [10.0.0.5/24]}}}\nwrite_files: [{path: /a.network, content: Address=10.0.0.6}]")
	testenv.Equal(t, c.Addresses(true), "[10.0.0.6]")
	testenv.Equal(t, c.Addresses(false), "[10.0.0.5/24 10.0.0.6]")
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
