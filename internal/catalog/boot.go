package catalog

import (
	"crypto/sha1" //nolint:gosec // the providers chose it
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog/bootconfig"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// bootConfigs reads each text once, as many machines may share it.
func (x *Index) bootConfigs(places []Place, r *tfstate.Resource) []*bootconfig.Config {
	var configs []*bootconfig.Config
	for _, text := range x.textsAt(places, r) {
		if x.boots[text] == nil {
			x.boots[text] = x.readBoot(text)
		}
		configs = append(configs, x.boots[text])
	}
	return configs
}

// readBoot takes a text, or the SHA-1 that some providers store in its place.
func (x *Index) readBoot(text string) *bootconfig.Config {
	sum, isHash := parseHash(text)
	if !isHash {
		return bootconfig.Read(text)
	}
	if x.unhashed == nil {
		x.unhashed = x.hashTexts()
	}
	original, isKnown := x.unhashed[sum]
	if !isKnown {
		return &bootconfig.Config{IsIncomplete: true}
	}
	return bootconfig.Read(original)
}

type hash = [sha1.Size]byte

func parseHash(text string) (sum hash, isHash bool) {
	var decoded []byte
	switch len(text) {
	case hex.EncodedLen(sha1.Size):
		decoded, _ = hex.DecodeString(text)
	case base64.StdEncoding.EncodedLen(sha1.Size): // Hetzner's
		decoded, _ = base64.StdEncoding.DecodeString(text)
	}
	return sum, len(decoded) == sha1.Size && copy(sum[:], decoded) > 0
}

// renderers are the types in whose attribute rendered a text may stand that a machine has the hash of.
var renderers = []string{"cloudinit_config", "template_cloudinit_config", "template_file", "ct_config", "ignition_config"}

func readsForHashes(resourceType, attribute string) bool {
	return attribute == "rendered" && slices.Contains(renderers, resourceType)
}

func (x *Index) hashTexts() map[hash]string {
	texts := []string{""}
	for _, name := range renderers {
		for _, r := range x.byType[name] {
			texts = append(texts, r.Get("rendered").Text())
		}
	}
	for _, file := range slices.Concat(x.byType["local_file"], x.byType["local_sensitive_file"]) {
		texts = append(texts, string(FileContent(file)))
	}
	byHash := map[hash]string{}
	for _, text := range texts {
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil { // AWS hashes what it decodes
			byHash[sha1.Sum(decoded)] = text //nolint:gosec // as above
		}
		byHash[sha1.Sum([]byte(text))] = text //nolint:gosec // as above
	}
	return byHash
}

// bootAddresses returns the static addresses that a machine is given at its first boot.
func (x *Index) bootAddresses(m *Machine, r *tfstate.Resource) []address.Address {
	var texts []string
	for i := range m.Boot {
		place := &m.Boot[i]
		for _, holder := range x.follow(&place.In, r) {
			for _, path := range place.At {
				for _, config := range x.bootConfigs(places(own(path)), holder) {
					texts = append(texts, config.Addresses(isUserData(place, path))...)
				}
			}
		}
	}
	const most = 32
	var found Facts
	for _, text := range texts {
		a, _ := address.Parse(text, address.ByRange)
		if a.IP().IsValid() && !a.IP().IsLoopback() && len(found.Addresses) < most {
			found.add(text, address.ByRange, "its cloud-init or Ignition")
		}
	}
	return found.Addresses
}

// isUserData tells user data from a network config or meta data, by the name of the attribute that has it or leads to it.
func isUserData(place *Place, path string) bool {
	if len(place.In.Ours) == 1 {
		path += place.In.Ours[0]
	}
	name := strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(path))
	return slices.ContainsFunc([]string{"userdata", "vendordata", "cloudconfig", "customscript"}, func(word string) bool { return strings.Contains(name, word) })
}
