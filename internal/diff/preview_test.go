package diff

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/config"
	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// planOf takes lines of "ACTIONS TYPE.NAME BEFORE [AFTER]", with JSON that has no spaces. The outputs stay as they are, as under -target.
func planOf(t *testing.T, outputs string, lines ...string) string {
	var prior, changes []any
	for _, line := range lines {
		words := strings.Fields(line)
		address, isData := strings.CutPrefix(words[1], "data.")
		kind, name, _ := strings.Cut(address, ".")
		header := func(key string, value any) fleet.Object {
			return fleet.Object{"address": words[1], "mode": map[bool]string{true: "data", false: "managed"}[isData], "type": kind, "name": name, key: value}
		}
		prior = append(prior, header("values", json.RawMessage(words[2])))
		if !isData {
			change := fleet.Object{"actions": strings.Split(words[0], ","), "before": json.RawMessage(words[2]), "after": json.RawMessage(words[len(words)-1])}
			changes = append(changes, header("change", change))
		}
	}
	values := fleet.Object{"outputs": json.RawMessage(outputs), "root_module": fleet.Object{"resources": prior}}
	text, err := json.Marshal(fleet.Object{
		"format_version": "1.2", "planned_values": fleet.Object{}, "resource_changes": changes,
		"prior_state": fleet.Object{"format_version": "1.0", "values": values},
	})
	testenv.Check(t, err)
	return string(text)
}

func runIn(t *testing.T, settings string, files map[string]string, job Job) (*Report, []string) {
	testenv.InTree(t, files)
	c, err := config.Parse([]byte("plugin: tf-inventory\n"+settings), "c.yml", nil, nil)
	testenv.Check(t, err)
	report, warnings, err := job.Run(t.Context(), c)
	testenv.Check(t, err)
	return report, warnings
}

func TestAHostOfAnOutputEndsWithTheResourceThatHasItsAddress(t *testing.T) {
	const holder = ` terraform_data.vm {"id":"1","input":{"ip":"10.0.0.1/24"}}`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"destroyed":               {[]string{"delete" + holder}, "[web:removed]"},
		"replaced":                {[]string{"delete,create" + holder}, "[web:replaced]"},
		"updated":                 {[]string{"update" + holder}, "[]"},
		"forgotten":               {[]string{"forget" + holder}, "[]"},
		"another survives":        {[]string{"delete" + holder, `no-op acme_box.b {"id":"2","addr":"10.0.0.1"}`}, "[]"},
		"only a record survives":  {[]string{"delete" + holder, `no-op aws_route53_record.b {"id":"2","records":["10.0.0.1"]}`}, "[web:removed]"},
		"only a trigger survives": {[]string{"delete" + holder, `no-op terraform_data.b {"id":"2","triggers_replace":"10.0.0.1"}`}, "[web:removed]"},
		"a record":                {[]string{`delete cloudflare_record.b {"id":"2","value":"10.0.0.1"}`}, "[]"},
		"a rule":                  {[]string{`delete aws_security_group_rule.b {"id":"2","cidr_blocks":["10.0.0.1/32"]}`}, "[]"},
		"an attachment":           {[]string{`delete aws_lb_target_group_attachment.b {"id":"2","target_id":"10.0.0.1"}`}, "[]"},
		"a file":                  {[]string{`delete,create local_file.b {"id":"2","content":"10.0.0.1"}`}, "[]"},
		"a trigger":               {[]string{`delete,create null_resource.b {"id":"2","triggers":{"ip":"10.0.0.1"}}`}, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := planOf(t, `{"web":{"value":{"ansible_host":"10.0.0.1"}}}`, c.lines...)
			report, _ := runIn(t, "", map[string]string{"p": plan}, Job{Old: "p"})
			testenv.Equal(t, kindsOf(report), c.want)
		})
	}
}

func TestAReinstallIsAReplacement(t *testing.T) {
	server := func(image, name, flavor string) string {
		return fmt.Sprintf(` {"id":"1","name":"web","access_ip_v4":"10.0.0.1","image_id":%q,"image_name":%q,"flavor_name":%q}`, image, name, flavor)
	}
	for after, want := range map[string]string{
		server("b", "old", "small"): "[web:replaced]",
		server("a", "new", "small"): "[web:replaced]", // the provider finds the id only during the apply
		server("a", "old", "large"): "[]",
	} {
		plan := planOf(t, "{}", "update openstack_compute_instance_v2.web"+server("a", "old", "small")+after)
		report, _ := runIn(t, "", map[string]string{"p": plan}, Job{Old: "p"})
		testenv.Equal(t, kindsOf(report), want)
	}
}

func TestAPoolLosesItsMembersOnlyIfNoneIsLeft(t *testing.T) {
	const members = `read data.aws_instances.all {"instance_tags":{"aws:autoscaling:groupName":"w"},"ids":["i-1","i-2"],"private_ips":["10.0.0.1","10.0.0.2"]}`
	pool := func(size int) string { return fmt.Sprintf(` {"id":"w","name":"w","desired_capacity":%d}`, size) }
	for change, want := range map[string]string{
		"update" + pool(0):        "[i-1:removed i-2:removed]",
		"delete" + pool(2):        "[i-1:removed i-2:removed]",
		"delete,create" + pool(2): "[i-1:removed i-2:removed]",
		"update" + pool(1):        "[], and a warning",
		"update" + pool(3):        "[]",
	} {
		actions, after, _ := strings.Cut(change, " ")
		plan := planOf(t, "{}", members, actions+" aws_autoscaling_group.w"+pool(2)+" "+after)
		report, warnings := runIn(t, "pools: state", map[string]string{"p": plan}, Job{Old: "p"})
		got := fmt.Sprint(kindsOf(report))
		if strings.Contains(fmt.Sprint(warnings), "the cloud chooses") {
			got += ", and a warning"
		}
		testenv.Equal(t, got, want)
	}
}

func TestEachPlanOfAFileGoesToItsOwnState(t *testing.T) {
	web, db := fleet.Machine("web", "i-1", "10.0.0.1"), fleet.Machine("db", "i-2", "10.0.0.2")
	files := map[string]string{
		"a/terraform.tfstate": fleet.Machines(web), "b/terraform.tfstate": fleet.Machines(db), "c/terraform.tfstate": fleet.Machines(),
		"plans": strings.Join([]string{
			fleet.Plan(fleet.Change{Actions: "delete", Name: "db", Before: db}),
			fleet.Plan(fleet.Change{Actions: "create", Name: "new", After: fleet.Machine("new", "?", "?")}),
			fleet.Plan(fleet.Change{Actions: "delete,create", Name: "web", Before: web, After: fleet.Machine("web", "?", "?")}),
		}, "\n"),
	}
	report, _ := runIn(t, "sources: [a, b, c]\nallow_empty: true", files, Job{Old: "plans", PlanFor: []string{"c"}})
	testenv.Equal(t, kindsOf(report), "[db:removed new:added web:replaced]")
	report, _ = runIn(t, "", files, Job{Old: "plans"})
	testenv.Equal(t, kindsOf(report), "[db:removed new:added web:replaced]")
}

func TestARecordsIDIsItsIdentity(t *testing.T) {
	report := Compare(parsed(t, "a id=1\nb id=2\nc id=3"), parsed(t, "a id=9\nd id=2\nc id=3"))
	testenv.Equal(t, kindsOf(report), "[a:replaced d:renamed]")
}
