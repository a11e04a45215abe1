package ssh

import (
	"crypto/hmac"
	"crypto/sha1" //nolint:gosec // ssh hashes names with it
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

// This file carries the keys of host_keys: per_machine between a record and ssh's files of known hosts.

// HostKeys has the public keys of machines, each as "TYPE BASE64", by the alias under which ssh knows the machine.
type HostKeys map[string][]string

var (
	aliasOption = words.LazyRegexp(`HostKeyAlias=tf-[0-9a-f]{20}\b`)
	publicKey   = words.LazyRegexp(`^[\w@.-]+ [A-Za-z0-9+/=]+$`)
)

func aliasIn(option []byte) string { return strings.TrimPrefix(string(option), "HostKeyAlias=") }

// KeyAliases returns those in the text of an inventory, also in the commands that jump through a bastion.
func KeyAliases(listing []byte) []string {
	found := map[string]bool{}
	for _, option := range aliasOption().FindAll(listing, -1) {
		found[aliasIn(option)] = true
	}
	return slices.Sorted(maps.Keys(found))
}

// RedirectKnownHosts returns the text of an inventory in which ssh uses one file alone for some aliases. Its path must need no quotes.
func RedirectKnownHosts(listing []byte, file string, isRedirected func(alias string) bool) []byte {
	return aliasOption().ReplaceAllFunc(listing, func(option []byte) []byte {
		if !isRedirected(aliasIn(option)) {
			return option
		}
		return slices.Concat(option, []byte(" -o HashKnownHosts=no -o UserKnownHostsFile="+file))
	})
}

// AreValid reports whether no key could add a line of its own to a file.
func (k HostKeys) AreValid() bool {
	for alias, keys := range k {
		if strings.ContainsAny(alias, " ,*?\r\n") || slices.ContainsFunc(keys, func(key string) bool { return !publicKey().MatchString(key) }) {
			return false
		}
	}
	return true
}

// Only returns the keys of some aliases.
func (k HostKeys) Only(aliases []string) HostKeys {
	kept := HostKeys{}
	for _, alias := range aliases {
		if k[alias] != nil {
			kept[alias] = k[alias]
		}
	}
	return kept
}

// KnownHosts returns the keys as a file for ssh.
func (k HostKeys) KnownHosts() []byte {
	var text []byte
	for _, alias := range slices.Sorted(maps.Keys(k)) {
		for _, key := range k[alias] {
			text = append(text, alias+" "+key+"\n"...)
		}
	}
	return text
}

// Learn adds what a file of known hosts has for those of the aliases that have no key yet.
func (k HostKeys) Learn(knownHosts []byte, aliases []string) {
	missing := slices.DeleteFunc(slices.Sorted(slices.Values(aliases)), func(alias string) bool { return k[alias] != nil })
	for line := range strings.Lines(string(knownHosts)) {
		fields := strings.Fields(line)
		if len(fields) < 3 || !publicKey().MatchString(fields[1]+" "+fields[2]) {
			continue
		}
		key := fields[1] + " " + fields[2]
		for name := range strings.SplitSeq(fields[0], ",") {
			if alias := find(missing, name); alias != "" && !slices.Contains(k[alias], key) {
				k[alias] = append(k[alias], key)
			}
		}
	}
}

// find returns the one of some sorted aliases that a name is, plain or hashed, or "".
func find(aliases []string, name string) string {
	hashed, isHashed := strings.CutPrefix(name, "|1|")
	if !isHashed {
		if _, isAlias := slices.BinarySearch(aliases, name); isAlias {
			return name
		}
		return ""
	}
	saltText, sumText, _ := strings.Cut(hashed, "|")
	salt, _ := base64.StdEncoding.DecodeString(saltText) // a damaged line matches nothing
	sum, _ := base64.StdEncoding.DecodeString(sumText)
	mac := hmac.New(sha1.New, salt)
	for _, alias := range aliases {
		mac.Reset()
		mac.Write([]byte(alias))
		if hmac.Equal(mac.Sum(nil), sum) {
			return alias
		}
	}
	return ""
}
