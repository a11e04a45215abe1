package catalog

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Pool is a type that runs machines which are not resources of the state.
type Pool struct {
	Size Paths // it is empty if these have values, and all of them are zero
	// FixedSize, where it has a value, says that only Terraform changes the members.
	FixedSize Paths
	Only      Match // if set, it is empty unless this holds

	Rolls   []Roll
	Member  *Machine          // describes what the rolls and Details hold of a member
	HandsOn map[string]string // a member's attributes that are the pool's, each with its path there
	Details Join              // from a member to a data source that knows more of it

	// Mark is the tag by which the cloud finds the members, with the pool's id as its value.
	Mark string

	// List handles the odd case, from the attributes in Reads and Uses.
	List  func(x *Index, p *Pool, pool *tfstate.Resource) []Member
	Reads Paths
	Uses  map[string]Paths
}

// A Roll is a place where a state lists a pool's members.
type Roll struct {
	In Join   // leads to a data source; without Types, the roll is in the pool itself
	At string // the path to each member, which is an object or an id
}

// Listers returns the types whose resources may list the members of a pool of this type.
func (p *Pool) Listers(poolType string) []string {
	var types []string
	for _, r := range p.Rolls {
		types = append(types, r.listers(poolType)...)
	}
	return slices.AppendSeq(types, maps.Keys(p.Uses))
}

func (r *Roll) listers(poolType string) []string {
	if r.In.Types == nil {
		return []string{poolType}
	}
	return r.In.Types
}

// A Member is one of several machines that one resource lists.
type Member struct {
	// Resource has the address of the resource that lists it, and the member's own attributes.
	Resource *tfstate.Resource
	// Blocks are the names of that resource and, if it is known, of the pool.
	Blocks []string
	// SharedName is the name that the pool gives to all its members.
	SharedName string
}

// sized describes a pool whose members no state lists.
func sized(size ...string) *Pool { return &Pool{Size: size} }

// listingIDs describes a pool that lists its members' ids itself. The rest is in the data source of a machine's type.
func listingIDs(at, machineType string, member *Machine, size ...string) *Pool {
	return &Pool{Size: size, Rolls: []Roll{{At: at}}, Member: member, Details: Join{Types: []string{machineType}, Ours: byID, Theirs: byID}}
}

// IsEmpty reports whether the state says that a pool has no members.
func (p *Pool) IsEmpty(pool *tfstate.Resource) bool {
	if p.Only != nil && !p.Only.holds(pool) {
		return true
	}
	sizes := p.Size.texts(nil, pool)
	return len(sizes) > 0 && !slices.ContainsFunc(sizes, func(size string) bool { return size != "0" })
}

// ListsAll reports whether a pool has a fixed size, and so many members.
func (p *Pool) ListsAll(pool *tfstate.Resource, members []Member) bool {
	size, _ := p.FixedSize.First(pool)
	return size == strconv.Itoa(len(members))
}

// Lister returns the type of the data source that lists a pool's members, or "".
func (p *Pool) Lister() string {
	if len(p.Rolls) == 0 || p.Rolls[0].In.Types == nil {
		return ""
	}
	return p.Rolls[0].In.Types[0]
}

// poolTags are the attributes in which pools have their tags.
var poolTags = Paths{"tag", "tags", "labels", "freeform_tags"}

// kubernetesTags start the keys by which a cluster's controllers find its pools.
var kubernetesTags = []string{
	"kubernetes.io/cluster/", "kubernetes.io_cluster", "kubernetes.io-cluster", "KubernetesCluster", "k8s.io/cluster-autoscaler/",
	"k8s.io_cluster-autoscaler_", "eks:cluster-name", "aks-managed-", "goog-k8s-cluster-name",
}

// managedTags are those of kubernetesTags that only a managed cluster sets.
var managedTags = []string{"eks:cluster-name", "aks-managed-", "goog-k8s-cluster-name"}

// IsOfManagedKubernetes reports whether a pool runs the nodes of a managed cluster. Those of kubeadm or RKE2 have the same tags, and are the user's machines.
func (c *Catalog) IsOfManagedKubernetes(pool *tfstate.Resource, state *tfstate.State) bool {
	isCluster := func(r tfstate.Resource) bool { return r.Type == "aws_eks_cluster" || c.IsNodePool(r.Type) }
	return hasTag(pool, managedTags) || (hasTag(pool, kubernetesTags) && slices.ContainsFunc(state.Resources, isCluster))
}

func hasTag(pool *tfstate.Resource, starts []string) bool {
	var facts Facts
	for _, attribute := range poolTags {
		facts.AddTags(pool.Get(attribute), nil)
	}
	return slices.ContainsFunc(facts.Tags, func(t Tag) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(t.Key, start) })
	})
}

// Members returns the members of a pool that the state lists. One may be listed twice.
func (x *Index) Members(p *Pool, pool *tfstate.Resource) []Member {
	if p.List != nil {
		return p.List(x, p, pool)
	}
	var members []Member
	for i := range p.Rolls {
		roll := &p.Rolls[i]
		listers := []*tfstate.Resource{pool}
		if roll.In.Types != nil {
			listers = x.dataSources(&roll.In, pool)
		}
		for _, lister := range listers {
			visit(lister, roll.At, func(entry tfstate.Value) bool {
				member := memberOf(lister, Steps(roll.At), entry)
				x.complete(p, pool, member)
				members = append(members, Member{Resource: member, Blocks: []string{lister.Name, pool.Name}})
				return true
			})
		}
	}
	return members
}

func (x *Index) dataSources(j *Join, r *tfstate.Resource) []*tfstate.Resource {
	return slices.DeleteFunc(x.matches(j, r), func(other *tfstate.Resource) bool { return !other.Data })
}

// blank returns a resource with the address of another, and no attributes.
func blank(r *tfstate.Resource) *tfstate.Resource {
	return &tfstate.Resource{Module: r.Module, Type: r.Type, Name: r.Name, Key: r.Key, Data: r.Data}
}

// memberOf makes a resource of the entry that lister has at path.
func memberOf(lister *tfstate.Resource, path []string, entry tfstate.Value) *tfstate.Resource {
	member := blank(lister)
	if entry.Kind() != tfstate.Object {
		borrow(member, "id", entry, lister, path)
		return member
	}
	for name, value := range entry.All() {
		borrow(member, name, value, lister, append(slices.Clip(path), name))
	}
	return member
}

// complete adds what a data source and the pool know of a member.
func (x *Index) complete(p *Pool, pool, member *tfstate.Resource) {
	for _, details := range x.dataSources(&p.Details, member) {
		borrowAll(member, details)
	}
	for name, path := range p.HandsOn {
		visit(pool, path, func(value tfstate.Value) bool {
			borrow(member, name, value, pool, Steps(path))
			return false
		})
	}
}

func borrowAll(member, from *tfstate.Resource) {
	for _, a := range from.Attributes {
		borrow(member, a.Name, a.Value, from, []string{a.Name})
	}
}

// borrow gives member an attribute that it lacks. It is as sensitive as it is at path in from.
func borrow(member *tfstate.Resource, name string, value tfstate.Value, from *tfstate.Resource, path []string) {
	if member.Get(name).Exists() || value.Kind() == tfstate.Null {
		return
	}
	member.Attributes = append(member.Attributes, tfstate.Attribute{Name: name, Value: value})
	for _, marked := range from.Sensitive {
		shared := min(len(marked), len(path))
		if slices.EqualFunc(marked[:shared], path[:shared], func(m, step string) bool { return m == step || step == "*" }) {
			member.Sensitive = append(member.Sensitive, slices.Concat([]string{name}, marked[shared:]))
		}
	}
}
