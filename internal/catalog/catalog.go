// Package catalog knows which resource types are machines and where each keeps
// its name, addresses and tags. A resource goes in and neutral facts come out.
//
// A machine type is data: see [Machine], and a file for each provider.
//
// A Catalog is the built-in types with the user's. An Index over one state follows the joins from a machine
// to its elastic IPs, interfaces and disks, and Describe fills in its Facts. A Pool says where the members of
// an autoscaling group are listed. As the paths are data, Keep can tell the reader which attributes to skip.
package catalog

import (
	"slices"
	"strings"
	"sync"
)

// A Provider is the machine types of one Terraform provider.
type Provider struct {
	Title    string
	Machines map[string]*Machine
	Pools    map[string]*Pool
	// NodePools run the machines of a managed Kubernetes cluster, which nobody configures with Ansible.
	NodePools []string
}

// vendors holds each provider, with the words that its types start with.
var vendors = []struct {
	words    string
	describe func() Provider
}{
	{"alicloud", alibaba},
	{"aws", aws},
	{"azurerm azapi", azure},
	{"civo", civo},
	{"vcd", cloudDirector},
	{"cloudstack", cloudStack},
	{"cloudscale", cloudscale},
	{"digitalocean", digitalOcean},
	{"docker", docker},
	{"equinix metal packet", equinix},
	{"esxi", esxi},
	{"exoscale", exoscale},
	{"google", google},
	{"harvester", harvester},
	{"hcloud", hetzner},
	{"huaweicloud", huawei},
	{"hyperv", hyperV},
	{"ibm softlayer", ibm},
	{"ionoscloud profitbricks", ionos},
	{"kubevirt", kubeVirt},
	{"libvirt", libvirt},
	{"linode", linode},
	{"lxd incus", lxd},
	{"maas", maas},
	{"multipass", multipass},
	{"ncloud", naver},
	{"nutanix", nutanix},
	{"oci", oci},
	{"opennebula", openNebula},
	{"openstack", openStack},
	{"opentelekomcloud", openTelekom},
	{"outscale", outscale},
	{"ovh", ovh},
	{"ovirt", oVirt},
	{"proxmox", proxmox},
	{"sakuracloud sakura", sakura},
	{"scaleway", scaleway},
	{"stackit", stackit},
	{"tencentcloud", tencent},
	{"twc", timeweb},
	{"triton", triton},
	{"upcloud", upCloud},
	{"vagrant", vagrant},
	{"virtualbox", virtualBox},
	{"vkcs", vkCloud},
	{"vsphere", vSphere},
	{"vultr", vultr},
	{"xenorchestra", xenOrchestra},
	{"yandex", yandex},
}

// Providers returns the built-in catalogue.
func Providers() []Provider {
	providers := make([]Provider, len(vendors))
	for i, v := range vendors {
		providers[i] = v.describe()
	}
	return providers
}

// Catalog is the built-in types with the user's changes. It describes a provider
// when it first meets one of its types, as most runs meet only one provider.
type Catalog struct {
	providers map[string]*providerEntry // by the first word of a type
	custom    map[string]*Machine       // nil for a type that the user switched off
	wanted    SignIn
	optIn     []string // replaces the types' own, unless it is nil
}

// A providerEntry holds one provider.
type providerEntry struct {
	describe func() Provider

	described sync.Once
	provider  Provider

	noted sync.Once
	reads reads
}

// New returns the built-in catalogue.
func New() *Catalog {
	c := &Catalog{providers: make(map[string]*providerEntry, 2*len(vendors)), custom: map[string]*Machine{}}
	providers := make([]providerEntry, len(vendors))
	for i, v := range vendors {
		providers[i].describe = v.describe
		for word := range strings.FieldsSeq(v.words) {
			c.providers[word] = &providers[i]
		}
	}
	return c
}

var noProvider Provider

func (c *Catalog) provider(resourceType string) *Provider {
	s := c.providers[firstWord(resourceType)]
	if s == nil {
		return &noProvider
	}
	s.described.Do(func() {
		s.provider = s.describe()
		for _, m := range s.provider.Machines {
			if m.OptIn != nil && c.optIn != nil {
				m.OptIn = c.optIn
			}
		}
		if c.wanted != (SignIn{}) {
			s.provider.addSignIns(c.wanted)
		}
	})
	return &s.provider
}

// RequireTags replaces the tags that some types need by default, unless tags is nil. It must come before the catalogue is used.
func (c *Catalog) RequireTags(tags []string) { c.optIn = tags }

// Want makes the machines' facts say how to sign in. It must come before the catalogue is used.
func (c *Catalog) Want(wanted SignIn) { c.wanted = wanted }

// Set describes a type, or with nil declares that it is not a machine. It must
// come before the catalogue is used.
func (c *Catalog) Set(resourceType string, m *Machine) {
	if m != nil {
		m.Secret = slices.Concat(m.Secret, c.knownSecrets(resourceType))
	}
	c.custom[resourceType] = m
}

// Machine returns the description of a type, or nil if it is not a machine.
func (c *Catalog) Machine(resourceType string) *Machine {
	m, isCustom := c.custom[resourceType]
	if isCustom {
		return m
	}
	return c.provider(resourceType).Machines[resourceType]
}

// Pool returns the description of a type that runs machines which are not resources, or nil.
func (c *Catalog) Pool(resourceType string) *Pool {
	_, isCustom := c.custom[resourceType]
	if isCustom {
		return nil
	}
	return c.provider(resourceType).Pools[resourceType]
}

// IsNodePool reports whether a type runs the machines of a managed Kubernetes cluster.
func (c *Catalog) IsNodePool(resourceType string) bool {
	return slices.Contains(c.provider(resourceType).NodePools, resourceType)
}

// Knows reports whether the type was described, or its provider is built in.
func (c *Catalog) Knows(resourceType string) bool {
	_, isCustom := c.custom[resourceType]
	return isCustom || c.providers[firstWord(resourceType)] != nil
}

func firstWord(resourceType string) string {
	word, _, _ := strings.Cut(resourceType, "_")
	return word
}
