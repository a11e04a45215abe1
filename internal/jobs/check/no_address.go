package check

import (
	"fmt"

	"github.com/tf-inventory/tf-inventory/internal/finding"
	"github.com/tf-inventory/tf-inventory/internal/yamlfile"
)

// hostsWithoutAddress finds the hosts that fall back on their names, although their types should have an address.
func hostsWithoutAddress(in *inspection) []finding.Finding {
	var findings []finding.Finding
	for _, host := range in.Unaddressed {
		machine := in.Profiles[host].Subject
		if !in.unknowns.subjects[machine] {
			findings = append(findings, finding.Finding{
				Subject: host,
				Message: "the state has no address for " + machine + ", so Ansible connects to its name",
				Remedy:  fmt.Sprintf(`once the machine is up, run terraform apply -refresh-only, or if the name resolves, set "host_vars: {%s: {ansible_host: %[1]s}}"`, yamlfile.FlowText(host)),
			})
		}
	}
	return findings
}
