package mapper

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/mapper/draft"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// checkStaleOutputs refuses an output's host whose address no resource has, after an apply that failed.
// Terraform then saves the new resources and the old outputs.
func (a *auditor) checkStaleOutputs(source *draft.Source) {
	failed := failedWithAddress(source.State)
	if failed == nil {
		return
	}
	held := map[string]bool{}
	for i := range source.State.Resources {
		addAddresses(held, &source.State.Resources[i])
	}
	for _, h := range a.draft.Candidates {
		if h.Origin.Source != source || !isAddressedByOutput(h) || !isStale(h, held) {
			continue
		}
		status := "deposed"
		if failed.Tainted {
			status = "tainted"
		}
		a.draft.RefuseFor(h, "stale "+source.Location, hint.Errorf("%s: an output gives %s an address that no resource has, and %s is %s, "+
			"so the last apply failed and left the output stale", source.Location, h.Name, failed.Address(), status).
			Hint("run terraform apply until it succeeds"))
	}
}

func failedWithAddress(state *tfstate.State) *tfstate.Resource {
	for _, r := range state.Unfinished() {
		held := map[string]bool{}
		addAddresses(held, r)
		if len(held) > 0 {
			return r
		}
	}
	return nil
}

func isAddressedByOutput(h *draft.Host) bool {
	return h.Origin.Output != "" || (h.IsMachine() && h.HasExplicitRecord)
}

func isStale(h *draft.Host, held map[string]bool) bool {
	value, _ := h.Var("ansible_host")
	text, _ := value.(string)
	if text == "" {
		text = h.Origin.Entry
	}
	return address.IsIP(text) && !held[text]
}

// addAddresses adds the IP addresses that stand anywhere in a resource, but not those of networks.
func addAddresses(held map[string]bool, r *tfstate.Resource) {
	isCopy := strings.HasPrefix(r.Type, "local_") || strings.HasPrefix(r.Type, "ansible_") // as stale as the outputs
	if isCopy {
		return
	}
	for text := range r.Texts() {
		for _, ip := range address.IPsIn(text) {
			held[ip.String()] = true
		}
	}
}
