//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestDrift(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newSSHShell(t, "terraform", prefix+"ansible-playbook")
			server := newSSHD(sh, "server").start()
			applyExample(sh, "terraform", server, nil)
			sh.Write("watched.tf", `resource "terraform_data" "watched" {
				for_each = toset(["<!channel>"])
				input = file("${terraform.workspace}.setting")
			}`)
			sh.Write("group_vars/all.yml", "greeting: Hi")
			sh.Run(`for w in dev default; do echo old >$w.setting; terraform workspace select -or-create $w && terraform apply -auto-approve || exit; done
				tf-inventory init && ansible-playbook -i tf-inventory site.yml`)
			posts := make(chan string, 10)
			hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				var message struct{ Text string }
				_ = json.NewDecoder(r.Body).Decode(&message)
				posts <- message.Text
			}))
			defer hook.Close()
			sh = sh.With("TF_INVENTORY_WEBHOOK_URL=" + hook.URL + "/hook-token")
			const check = "tf-inventory drift --playbook site.yml"
			sh.Expect(0, check, "No drift")

			sh.Write("dev.setting", "a-new-value")
			sh.Write("node1.txt", "edited by hand")
			const snapshot = "find . $TMPDIR -type f | sort | xargs cksum"
			before := sh.Run(snapshot)
			sh.Expect(0, "tf-inventory drift", "No drift")
			sh.Expect(2, check+" --workspace dev", `(dev): terraform_data.watched["<!channel>"]: update (input)`, "site.yml: node1: Leave a note").Lacks(t, "a-new-value")
			if post := <-posts; !strings.Contains(post, "&lt;!channel&gt;") || !strings.Contains(post, "Leave a note") || strings.Contains(post, "a-new-value") {
				t.Errorf("the first post is %q", post)
			}
			var report struct {
				Drift     bool
				Resources []struct{ Workspace, Action string }
			}
			if text := sh.Expect(2, "tf-inventory drift --workspace '*' --format json").Stdout; json.Unmarshal([]byte(text), &report) != nil ||
				fmt.Sprint(report) != "{true [{dev update}]}" {
				t.Errorf("the report is %s", text)
			}
			if after := sh.Run(snapshot); after != before {
				t.Errorf("drift changed files:\n%s\nbecame\n%s", before, after)
			}

			server.stop()
			sh.Expect(1, check, "node1 is unreachable")
			sh.Expect(1, "tf-inventory drift --playbook missing.yml", "checking missing.yml")
			sh.Expect(1, "tf-inventory drift terraform.tfstate", "only a Terraform directory")
			hook.Close()
			sh.Expect(1, "tf-inventory drift --workspace dev", "webhook").Lacks(t, "hook-token")
		})
	}
}

func TestDriftNamesTasksAsWritten(t *testing.T) {
	t.Parallel()
	for name, prefix := range ansibles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, "terraform", prefix+"ansible-playbook")
			sh.Copy("examples/main.tf", "main.tf")
			sh.Copy("examples/outputs.tf", "outputs.tf")
			sh.Write("site.yml", `- hosts: all
  gather_facts: false
  vars: {word: hunter22}
  tasks:
    - {name: "Set {{ word }}", ansible.builtin.debug: {}, changed_when: true, no_log: true}
`)
			sh.Run("terraform apply -auto-approve")
			sh.Expect(2, "tf-inventory drift --playbook site.yml", "Set {{ word }}").Lacks(t, "hunter22")
		})
	}
}
