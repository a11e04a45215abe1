package catalog

import (
	"slices"
	"strings"
)

// keyMakers are the types that make a key pair.
var keyMakers = []struct {
	resourceType, public string
	private              Paths // OpenSSH's own form first, as ssh takes some kinds of key in no other
}{
	{"tls_private_key", "public_key_openssh", Paths{"private_key_openssh", "private_key_pem", "private_key_pem_pkcs8"}},
	{"sakuracloud_ssh_key_gen", "public_key", Paths{"private_key"}},
	{"openstack_compute_keypair_v2", "public_key", Paths{"private_key"}},
}

func readsForKeys(resourceType, attribute string) bool {
	for _, maker := range keyMakers {
		if maker.resourceType == resourceType {
			return attribute == maker.public || slices.Contains(maker.private, attribute)
		}
	}
	return false
}

// keyFile returns the file in which the state keeps the private half of one of the keys, or "".
func (x *Index) keyFile(publicKeys []string) string {
	if x.keyFiles == nil {
		x.keyFiles = x.findKeyFiles()
	}
	for _, text := range publicKeys {
		for word := range strings.FieldsSeq(text) {
			if x.keyFiles[word] != "" {
				return x.keyFiles[word]
			}
		}
	}
	return ""
}

// findKeyFiles returns the file of each key, by the long word of its public half.
func (x *Index) findKeyFiles() map[string]string {
	byContent := map[string]string{}
	for _, file := range slices.Concat(x.byType["local_file"], x.byType["local_sensitive_file"]) {
		content := strings.TrimSpace(string(FileContent(file)))
		if !file.Data && byContent[content] == "" {
			byContent[content] = file.Get("filename").Text()
		}
	}
	files := map[string]string{}
	for _, maker := range keyMakers {
		for _, key := range x.byType[maker.resourceType] {
			public := strings.Fields(key.Get(maker.public).Text())
			for _, private := range maker.private.texts(nil, key) {
				if len(public) > 1 && files[public[1]] == "" {
					files[public[1]] = byContent[private]
				}
			}
		}
	}
	return files
}
