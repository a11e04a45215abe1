package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/catalog/bootconfig"
	"github.com/tf-inventory/tf-inventory/inventory"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Facts are what a state says about a machine, in no provider's terms.
type Facts struct {
	Name, NameFrom string
	ID, Zone       string // empty if the state marks them sensitive
	InstanceUID    string // differs after a rebuild
	Login          string
	LoginFrom      string // empty if the state records it
	KeyFile        string // that holds a private key which it accepts, as the state spells the path
	Tags           []Tag
	Addresses      []address.Address // best first within each kind
	// BootAddresses are for a machine with no others. An output that gives it one knows better.
	BootAddresses []address.Address

	Stopped, Terminated, Template, Windows bool
	// Static is set if the first address is the one to use by default, whatever its kind.
	Static bool

	*Extras // nil for most types
}

// Extras are facts that few machines have.
type Extras struct {
	// Access is how to reach the machine unless the user chooses an address.
	Access   Access
	Forwards []Forwarded
	// Chosen and Vars are options that the user wrote on the machine.
	Chosen  address.Address
	Vars    inventory.Map
	Omitted inventory.Map // why each of the others is not among Vars

	// Identity is the part of tf that shows a rebuild which the id does not.
	Identity inventory.Field
	Image    string // where another one means a reinstall
	// Current is the resource with the addresses that were attached to it, if its own are out of date.
	Current *tfstate.Resource

	TagGroups   []string // besides those of its tags
	IgnoresKeys bool     // its users and keys come from a directory service
	Warning     string
}

// The keys of tf that identify a machine. It is another one if its image, its instance_uid or its id differs, but the same if its boot_disk is.
const (
	InstanceUIDKey = "instance_uid"
	BootDiskKey    = "boot_disk"
	ImageKey       = "image"
)

func (f *Facts) extras() *Extras {
	if f.Extras == nil {
		f.Extras = &Extras{}
	}
	return f.Extras
}

// Access is a way to a machine other than SSH on port 22 of its best address.
type Access struct {
	Address    address.Address
	Port       int64
	Connection string
}

// An Index describes the machines of one state.
type Index struct {
	byType   map[string][]*tfstate.Resource
	byKey    map[*Join]map[string][]*tfstate.Resource
	boots    map[string]*bootconfig.Config
	listers  map[string]map[*tfstate.Resource][]lister // by the pools' type
	unhashed map[hash]string                           // the texts of the state; made on first use
	keyFiles map[string]string                         // by public key; made on first use

	texts     []string // scratch space
	tags      []Tag
	addresses []address.Address
}

// NewIndex returns an index of state.
func NewIndex(state *tfstate.State) *Index {
	x := (&Index{byType: map[string][]*tfstate.Resource{}}).Fork()
	for i := range state.Resources {
		r := &state.Resources[i]
		x.byType[r.Type] = append(x.byType[r.Type], r)
	}
	return x
}

// Fork returns an index of the same state for another goroutine.
func (x *Index) Fork() *Index {
	return &Index{
		byType:  x.byType,
		byKey:   map[*Join]map[string][]*tfstate.Resource{},
		boots:   map[string]*bootconfig.Config{},
		listers: map[string]map[*tfstate.Resource][]lister{},
	}
}

// Describe gathers the facts about r, a resource of type m, into f.
func (x *Index) Describe(m *Machine, r *tfstate.Resource, f *Facts) error {
	*f = Facts{
		Stopped: m.Stopped.holds(r), Terminated: m.Terminated.holds(r), Template: m.Template.holds(r), Windows: m.Windows.holds(r),
		ID: m.open(m.idPaths(), r), Zone: m.open(m.Zone, r),
		Tags: x.tags[:0], Addresses: x.addresses[:0],
	}
	f.Name, f.NameFrom = m.Name.First(r)
	f.Login, _ = m.Login.First(r)
	f.identify(m, r)

	// An attached address takes precedence over the machine's own, which goes stale.
	superseded := x.attach(m, r, f)
	x.addConfigured(f, r, m.Static)
	f.Static = len(m.Static) > 0 && len(f.Addresses) > 0 && f.Addresses[0].Kind != address.IPv6
	x.addAll(f, r, m.Addresses, "")
	if _, from := m.Reported.First(r); from != "" {
		f.addReported(m.Reported.texts(nil, r), from)
	}
	for i, path := range m.Tags {
		if i == 0 || !r.Get(path).Exists() || r.Get(path) != r.Get(m.Tags[0]) { // tags_all mostly repeats tags
			f.addTags(m, r, path)
		}
	}
	if m.Adjust != nil {
		if err := m.Adjust(x, m, r, f); err != nil {
			return err
		}
	}
	x.addConfigured(f, r, m.Spare)
	x.attachRest(m, r, f)
	for i, a := range f.Addresses {
		if slices.Contains(superseded, a.From) {
			f.Addresses[i].Standing = address.Lost
		}
	}
	if superseded != nil {
		f.extras().Current = withCurrentAddresses(m, r, f, superseded)
	}
	if m.LooksStopped != nil && m.LooksStopped(r, f) {
		f.Stopped = true
	}
	m.hideListedTags(f.Tags)
	if !IsLogin(f.Login) {
		f.Login = ""
	}
	if len(f.Addresses) == 0 {
		f.BootAddresses = x.bootAddresses(m, r)
	}
	x.addForwards(m.Forwards, r, f)
	if m.signIn != nil {
		x.addSignIn(m, r, f)
	}

	// The scratch space has grown to fit; the facts get exact copies.
	x.tags, x.addresses = f.Tags, f.Addresses
	slices.SortStableFunc(f.Tags, func(a, b Tag) int {
		if a.Bare && b.Bare {
			return 0
		}
		return cmp.Or(compareBool(!a.Bare, !b.Bare), cmp.Compare(a.Key, b.Key))
	})
	f.Tags, f.Addresses = slices.Clone(f.Tags), slices.Clone(f.Addresses)
	return nil
}

// identify finds what tells a machine from the one that it was before a rebuild.
func (f *Facts) identify(m *Machine, r *tfstate.Resource) {
	key, paths := InstanceUIDKey, m.InstanceUID
	if m.BootDisk != nil {
		key, paths = BootDiskKey, m.BootDisk
	}
	f.InstanceUID, _ = paths.First(r)
	if f.InstanceUID != "" && f.InstanceUID != f.ID && m.open(paths, r) != "" {
		f.extras().Identity = inventory.Field{Key: key, Value: f.InstanceUID}
	}
	if f.InstanceUID == "" && f.ID == "" { // the state marks the id sensitive
		f.InstanceUID, _ = m.idPaths().First(r)
	}
	f.InstanceUID = cmp.Or(f.InstanceUID, f.ID)
	if image := m.open(m.Reinstall[:min(len(m.Reinstall), 1)], r); image != "" {
		f.extras().Image = image
	}
}

// IsLogin reports whether text can name an account. It goes on ssh's command line.
func IsLogin(text string) bool {
	return text != "" && text[0] != '-' && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`._-@\`, r)
	})
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// open returns the first value at the paths unless it is sensitive.
func (m *Machine) open(p Paths, r *tfstate.Resource) string {
	text, path := p.First(r)
	if m.HasSecrets(r) && m.IsSecret(r, Steps(path)) {
		return ""
	}
	return text
}

func (f *Facts) add(text string, kind address.Kind, from string) {
	a, ok := address.Parse(text, kind)
	if ok && !slices.ContainsFunc(f.Addresses, func(b address.Address) bool { return a.Text == b.Text }) {
		a.From = from
		f.Addresses = append(f.Addresses, a)
	}
}

// addAll adds the addresses of r, crediting them to from, or else to their paths.
func (x *Index) addAll(f *Facts, r *tfstate.Resource, at Addresses, from string) {
	for _, list := range [...]struct {
		paths Paths
		kind  address.Kind
	}{{at.Public, address.Public}, {at.Private, address.Private}, {at.IP, address.ByRange}, {at.DNS, address.DNS}} {
		for i, path := range list.paths {
			x.texts = list.paths[i:i+1].texts(x.texts[:0], r)
			for _, text := range x.texts {
				f.add(text, list.kind, cmp.Or(from, path))
			}
		}
	}
}

// addConfigured adds addresses that may stand among settings, as in
// "ip=192.0.2.4/24,gw=192.0.2.1".
func (x *Index) addConfigured(f *Facts, r *tfstate.Resource, paths Paths) {
	for i, path := range paths {
		for _, text := range paths[i:i+1].texts(x.texts[:0], r) {
			for setting := range strings.SplitSeq(text, ",") {
				if key, value, named := strings.Cut(strings.TrimSpace(setting), "="); !named {
					f.add(key, address.ByRange, path)
				} else if key == "ip" || key == "ip6" {
					f.add(value, address.ByRange, path)
				}
			}
		}
	}
}
