package catalog

import (
	"slices"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

// A Place is some paths in a machine, or in the resources that a join leads to.
type Place struct {
	In Join // without Types, the machine itself; with Then, the end of that chain
	At Paths
}

func own(paths ...string) Place { return Place{At: paths} }

// joined is a place in the resources of a type whose value at theirs is the machine's at ours.
func joined(ours Paths, resourceType string, theirs Paths, paths ...string) Place {
	return Place{In: Join{Types: []string{resourceType}, Ours: ours, Theirs: theirs}, At: paths}
}

// after returns p as it is reached from the resources that j leads to.
func (p Place) after(j Join) Place {
	j.Then = []Join{p.In}
	return Place{In: j, At: p.At}
}

// textsAt returns the scalars at the places.
func (x *Index) textsAt(places []Place, r *tfstate.Resource) []string {
	var texts []string
	for i := range places {
		place := &places[i]
		for _, holder := range x.follow(&place.In, r) {
			texts = place.At.texts(texts, holder)
		}
	}
	return texts
}

// follow returns the resources at the end of a chain of joins.
func (x *Index) follow(j *Join, r *tfstate.Resource) []*tfstate.Resource {
	if j.Types == nil {
		return []*tfstate.Resource{r}
	}
	found := slices.DeleteFunc(x.matches(j, r), func(other *tfstate.Resource) bool { return isOnAnotherNode(r, other) })
	if len(j.Then) == 0 {
		return found
	}
	var ends []*tfstate.Resource
	for _, step := range found {
		ends = append(ends, x.follow(&j.Then[0], step)...)
	}
	return ends
}

// isOnAnotherNode is for Proxmox, where each node has a datastore called local, with its own files.
func isOnAnotherNode(machine, file *tfstate.Resource) bool {
	node := file.Get("node_name").Text()
	return node != "" && file.Get("datastore_id").Text() == "local" && node != machine.Get("node_name").Text()
}
