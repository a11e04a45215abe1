package catalog

import (
	"strconv"

	"github.com/tf-inventory/tf-inventory/tfstate"
)

func vagrant() Provider {
	return Provider{
		Title: "Vagrant",
		Machines: map[string]*Machine{"vagrant_vm": {
			Split: vagrantMachines, Reads: Paths{"machine_names", "ssh_config"},
			Name: Paths{"name"}, Login: Paths{"user"}, Addresses: Addresses{IP: Paths{"host"}},
			Adjust: vagrantPort,
		}},
	}
}

// vagrantMachines pairs two lists. It leaves each machine's private key behind.
func vagrantMachines(r *tfstate.Resource) []*tfstate.Resource {
	var machines []*tfstate.Resource
	for index, name := range r.Get("machine_names").All() {
		machine := blank(r)
		borrow(machine, "name", name, r, []string{"machine_names", index})
		for _, field := range []string{"host", "port", "user"} {
			borrow(machine, field, r.Get("ssh_config").Get(index).Get(field), r, []string{"ssh_config", index, field})
		}
		machines = append(machines, machine)
	}
	return machines
}

// vagrantPort matters most for 127.0.0.1, which without its port is the user's own computer.
func vagrantPort(_ *Index, _ *Machine, r *tfstate.Resource, f *Facts) error {
	port, err := strconv.ParseUint(r.Get("port").Text(), 10, 16)
	if len(f.Addresses) == 0 {
		return nil
	}
	switch {
	case err == nil && port != 0:
		f.extras().Access = Access{Address: f.Addresses[0], Port: int64(port)}
	case f.Addresses[0].IP().IsLoopback():
		f.Addresses = f.Addresses[:0]
	}
	return nil
}
