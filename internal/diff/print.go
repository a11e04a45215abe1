package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/plan"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Text returns the report for people.
func (r *Report) Text(colour bool) string {
	var b strings.Builder
	shown := shownChanges{}
	line := func(style, format string, args ...any) {
		b.WriteString(words.Paint(colour && style != "", style, words.Line(plan.ShowUnknown(fmt.Sprintf(format, args...)))) + "\n")
	}
	for _, h := range r.Hosts {
		switch h.Change {
		case Added:
			line(words.Green, "+ %s: added%s", h.Name, strings.TrimSuffix(", at "+h.Address, ", at "))
		case Removed:
			line(words.Red, "- %s: removed", h.Name)
		case Renamed:
			line(words.Yellow, "~ %s: renamed from %s", h.Name, h.OldName)
		default:
			line(words.Yellow, "~ %s: %s", h.Name, h.Change)
		}
		variables := collapsed(h.Variables)
		fresh := shown.fresh(variables)
		for _, v := range fresh {
			line("", "    %s: %s -> %s", v.Name, cmp.Or(string(v.Old), "(unset)"), cmp.Or(string(v.New), "(unset)"))
		}
		if len(fresh) < len(variables) {
			line("", "    and %s as on the hosts above", words.Count(len(variables)-len(fresh), "change"))
		}
		if len(h.Joined) > 0 {
			line("", "    joined: %s", strings.Join(h.Joined, ", "))
		}
		if len(h.Left) > 0 {
			line("", "    left: %s", strings.Join(h.Left, ", "))
		}
	}
	for _, f := range r.FirstHosts {
		line(words.Yellow, "! the first host of %s was %s and is %s", f.Group, f.Old, f.New)
	}
	for _, name := range r.Unknown {
		line("", "? output.%s is not wholly known until the plan is applied", name)
	}
	if r.Empty() {
		line("", "No differences.")
	} else if len(r.Hosts) > 0 {
		line(words.Bold, "%s.", r.totals())
	}
	return b.String()
}

func (r *Report) totals() string {
	counts := map[string]int{}
	for _, h := range r.Hosts {
		counts[h.Change]++
	}
	var totals []string
	for _, kind := range Kinds {
		if counts[kind] > 0 {
			totals = append(totals, fmt.Sprint(counts[kind], " ", kind))
		}
	}
	return strings.Join(totals, ", ")
}

// collapsed makes one change of those to the options for ssh, sftp and scp, where they are alike.
func collapsed(changes []Variable) []Variable {
	i := slices.IndexFunc(changes, func(v Variable) bool { return v.Name == "ansible_ssh_extra_args" })
	if i < 0 {
		return changes
	}
	ssh := changes[i]
	rest := slices.Clone(changes)
	rest[i].Name = "ansible_{ssh,sftp,scp}_extra_args"
	rest = slices.DeleteFunc(rest, func(v Variable) bool {
		return (v.Name == "ansible_sftp_extra_args" || v.Name == "ansible_scp_extra_args") && bytes.Equal(v.Old, ssh.Old) && bytes.Equal(v.New, ssh.New)
	})
	if len(rest) != len(changes)-2 {
		return changes
	}
	return rest
}

// shownChanges keeps a report short in which a large variable changes alike on every host.
type shownChanges map[string]Variable

// fresh returns the changes to print. Only those of a long list are left out for having been printed.
func (s shownChanges) fresh(changes []Variable) []Variable {
	const long = 4 << 10
	size := 0
	for _, v := range changes {
		size += len(v.Name) + len(v.Old) + len(v.New)
	}
	if size < long {
		return changes
	}
	var fresh []Variable
	for _, v := range changes {
		earlier := s[v.Name]
		if !bytes.Equal(earlier.Old, v.Old) || !bytes.Equal(earlier.New, v.New) {
			fresh = append(fresh, v)
			s[v.Name] = v
		}
	}
	return fresh
}

// JSON returns the report for programs.
func (r *Report) JSON() string { return plan.ShowUnknown(jsonvar.Report(r)) }

// NeedsPlay reports whether a playbook should run on a host, for a user who asked for these kinds of change, or for none.
func (h *Host) NeedsPlay(asked []string) bool {
	isOnlyRenamed := h.Change == Renamed && !h.differs()
	return slices.Contains(asked, h.Change) || (h.Change != Removed && !isOnlyRenamed)
}

// Limit returns the hosts that need a play, for its --limit. Never nothing: an empty limit means every host.
func (r *Report) Limit(asked []string) (string, error) {
	var names []string
	for _, h := range r.Hosts {
		if !h.NeedsPlay(asked) {
			continue
		}
		isPattern := strings.ContainsAny(h.Name, ", *?[") || strings.ContainsAny(h.Name[:1], "!&~@")
		if isPattern || plan.HasUnknown(h.Name) || h.Name != words.Line(h.Name) {
			return "", fmt.Errorf("--limit cannot name the host %q", plan.ShowUnknown(h.Name))
		}
		names = append(names, h.Name)
	}
	if len(names) == 1 && strings.Contains(names[0], ":") && !address.IsIP(names[0]) {
		return names[0] + ",\n", nil // without a comma, Ansible splits at colons
	}
	return cmp.Or(strings.Join(names, ","), "!all") + "\n", nil
}
