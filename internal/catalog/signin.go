package catalog

import (
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/catalog/bootconfig"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// SignIn says what is to be worked out besides what a state records.
type SignIn struct{ Logins, Keys bool }

// A signIn says where a type has what decides how to sign in. Its Boot counts as user data too.
type signIn struct {
	wanted SignIn

	userData []Place
	keys     []Place // that the cloud gives the default user
	account  []Place // the image's default user itself
	image    []Place // its name, for logins
	logins   []imageLogin

	// defaultUser handles the odd case, in place of account, image and logins, from the attributes in reads and in the machine's Uses.
	defaultUser func(*Index, *tfstate.Resource) string
	reads       Paths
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
	if s.wanted.Logins && s.reads != nil {
		places = append(places, own(s.reads...))
	}
	return places
}

func (x *Index) addSignIn(m *Machine, r *tfstate.Resource, f *Facts) {
	if f.Extras != nil && f.IgnoresKeys {
		return
	}
	configs := slices.Concat(x.bootConfigs(m.signIn.userData, r), x.bootConfigs(m.Boot, r))
	if m.signIn.wanted.Logins && f.Login == "" && !f.Windows {
		name, from := x.login(m.signIn, r, configs)
		if IsLogin(name) {
			f.Login, f.LoginFrom = name, from
		}
	}
	if m.signIn.wanted.Keys {
		f.KeyFile = x.keyFile(keysOf(f.Login, x.textsAt(m.signIn.keys, r), configs))
	}
}

// login returns no name unless the state proves one.
func (x *Index) login(s *signIn, r *tfstate.Resource, configs []*bootconfig.Config) (name, from string) {
	var names []string
	dropsDefault := false
	for _, config := range configs {
		if config.IsIncomplete {
			return "", ""
		}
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
	name = x.defaultUser(s, r)
	if len(names) > 1 || (dropsDefault && name != "root") {
		return "", ""
	}
	return name, "the default user of its image"
}

func (x *Index) defaultUser(s *signIn, r *tfstate.Resource) string {
	if s.defaultUser != nil {
		return s.defaultUser(x, r)
	}
	if accounts := x.textsAt(s.account, r); len(accounts) > 0 {
		return accounts[0]
	}
	return loginFor(x.textsAt(s.image, r), s.logins)
}

func loginFor(images []string, logins []imageLogin) string {
	for _, image := range images {
		for _, known := range logins {
			if slices.ContainsFunc(known.words, func(word string) bool { return fits(image, word) }) {
				return known.login
			}
		}
	}
	return ""
}

// keysOf returns the public keys that a user accepts, or all if the user is unknown. cloud-init gives the cloud's keys to the default user only.
func keysOf(user string, cloudKeys []string, configs []*bootconfig.Config) []string {
	var defaults, own, others []string
	for _, text := range cloudKeys {
		for line := range strings.Lines(text) {
			owner, _, hasOwner := strings.Cut(line, ":") // Google's are USER:KEY
			if !hasOwner || !IsLogin(owner) || owner == user || user == "" {
				defaults = append(defaults, line)
			}
		}
	}
	isDefault := true
	for _, config := range configs {
		defaults = append(defaults, config.DefaultKeys...)
		for _, u := range config.Users {
			if u.Name == user {
				own = append(own, u.Keys...)
				isDefault = u.IsDefault || user == "root"
			} else if user == "" {
				others = append(others, u.Keys...)
			}
		}
	}
	if !isDefault {
		return own
	}
	return slices.Concat(defaults, own, others)
}
