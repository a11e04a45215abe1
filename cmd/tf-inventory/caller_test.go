package main

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestIsAnsible(t *testing.T) {
	for line, want := range map[string]bool{
		"/usr/bin/python3 /usr/bin/ansible-playbook -i x":                true,
		"/usr/bin/python3 -sP -W ignore /usr/bin/ansible all":            true,
		"python3.14 -m ansible playbook":                                 true,
		"/Frameworks/Python.app/Contents/MacOS/Python /bin/ansible-pull": true,
		"/nix/bin/python3.12 /nix/bin/.ansible-playbook-wrapped":         true,
		"python3 /tmp/AnsiballZ_command.py":                              false,
		"python3 deploy.py ansible-playbook":                             false,
		"/bin/sh /home/me/ansible":                                       false,
		"/bin/sh -c tf-inventory --list && ansible-playbook":             false,
		"python3 /usr/bin/ansible-runner run":                            false,
		"":                                                               false,
	} {
		if isAnsible(strings.Fields(line)) != want {
			t.Errorf("%q: want %t", line, want)
		}
	}
}

func TestIsScriptCall(t *testing.T) {
	for line, want := range map[string]bool{
		"/bin/tf-inventory --list":                                     true,
		"tf-inventory /work/tf-inventory --list":                       true,
		"tf-inventory --list":                                          false,
		"tf-inventory ./tf-inventory --list":                           false,
		"/bin/tf-inventory --plugin-protocol=2 --config /a.yml --list": false,
		"/bin/tf-inventory --host a":                                   false,
	} {
		if isScriptCall(strings.Fields(line)) != want {
			t.Errorf("%q: want %t", line, want)
		}
	}
}

func TestParseProcArgs(t *testing.T) {
	raw := append(binary.NativeEndian.AppendUint32(nil, 2), "/bin/python\x00\x00\x00python\x00ansible\x00HOME=/\x00"...)
	testenv.Equal(t, parseProcArgs(raw), "[python ansible]")
	testenv.Equal(t, parseProcArgs(raw[:2]), "[]")
}
