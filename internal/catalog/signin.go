package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog/bootconfig"
	"github.com/tf-inventory/tf-inventory/internal/hosts/rendered"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// SignIn says what is to be worked out besides what a state records.
type SignIn struct{ Logins, Keys bool }

// A signIn says where a type has what decides how to sign in. Its Boot counts as user data too.
type signIn struct {
	wanted SignIn

	userData []Place
	keys     []Place // that are authorised on the machine
	account  []Place // the image's default login itself
	image    []Place // its name, for logins
	logins   []imageLogin
}

// An imageLogin is the account of the images whose names fit one of the words, as in a Match.
type imageLogin struct {
	login string
	words []string
}

func login(name string, words ...string) imageLogin { return imageLogin{name, words} }

func (s *signIn) places() []Place {
	places := s.userData
	if s.wanted.Keys {
		places = slices.Concat(places, s.keys)
	}
	if s.wanted.Logins {
		places = slices.Concat(places, s.account, s.image)
	}
	return places
}

func (x *Index) addSignIn(m *Machine, r *tfstate.Resource, f *Facts) {
	configs := slices.Concat(x.bootConfigs(m.signIn.userData, r), x.bootConfigs(m.Boot, r))
	if m.signIn.wanted.Logins && f.Login == "" && !f.Windows {
		name, from := x.login(m.signIn, r, configs)
		if IsLogin(name) {
			f.Login, f.LoginFrom = name, from
		}
	}
	if m.signIn.wanted.Keys {
		f.KeyFile = x.keyFile(m.signIn, r, configs)
	}
}

// login returns no name if it is unsure.
func (x *Index) login(s *signIn, r *tfstate.Resource, configs []*bootconfig.Config) (name, from string) {
	var names []string
	dropsDefault := false
	for _, config := range configs {
		dropsDefault = dropsDefault || config.DropsDefault
		for _, user := range config.Users {
			names = append(names, user.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 1 {
		return names[0], "the one user with an SSH key in its cloud-init or Ignition"
	}
	name = x.imageLogin(s, r)
	if len(names) > 1 || dropsDefault && name != "root" {
		return "", ""
	}
	return name, "the default login of its image"
}

func (x *Index) imageLogin(s *signIn, r *tfstate.Resource) string {
	accounts := x.textsAt(s.account, r)
	if len(accounts) > 0 {
		return accounts[0]
	}
	for _, image := range x.textsAt(s.image, r) {
		for _, known := range s.logins {
			if slices.ContainsFunc(known.words, func(word string) bool { return fits(image, word) }) {
				return known.login
			}
		}
	}
	return ""
}

// keyFile returns the file that holds a key which the state made and the machine accepts, or "".
func (x *Index) keyFile(s *signIn, r *tfstate.Resource, configs []*bootconfig.Config) string {
	if x.keyFiles == nil {
		x.keyFiles = x.findKeyFiles()
	}
	authorised := x.textsAt(s.keys, r)
	for _, config := range configs {
		authorised = append(authorised, config.DefaultKeys...)
		for _, user := range config.Users {
			authorised = append(authorised, user.Keys...)
		}
	}
	for _, text := range authorised {
		for word := range strings.FieldsSeq(text) {
			if x.keyFiles[word] != "" {
				return x.keyFiles[word]
			}
		}
	}
	return ""
}

// privateKeyForms lists OpenSSH's own first, as ssh takes some kinds of key in no other.
var privateKeyForms = Paths{"private_key_openssh", "private_key_pem", "private_key_pem_pkcs8"}

func readsForKeys(resourceType, attribute string) bool {
	return resourceType == "tls_private_key" && (attribute == "public_key_openssh" || slices.Contains(privateKeyForms, attribute))
}

// findKeyFiles returns the file of each key, by the long word of its public half.
func (x *Index) findKeyFiles() map[string]string {
	byContent := map[string]string{}
	for _, file := range slices.Concat(x.byType["local_file"], x.byType["local_sensitive_file"]) {
		content := strings.TrimSpace(string(rendered.Content(file)))
		if !file.Data && byContent[content] == "" {
			byContent[content] = file.Get("filename").Text()
		}
	}
	files := map[string]string{}
	for _, key := range x.byType["tls_private_key"] {
		public := strings.Fields(key.Get("public_key_openssh").Text())
		for _, private := range privateKeyForms.texts(nil, key) {
			if len(public) > 1 && files[public[1]] == "" {
				files[public[1]] = byContent[private]
			}
		}
	}
	return files
}
