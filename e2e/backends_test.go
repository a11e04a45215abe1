//go:build linux

package e2e

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// With hold set, an apply stops midway until the test lets it go on.
const slowConfig = `
variable "generation" { default = 1 }
variable "hold" { default = false }
variable "padding" { default = 0 }

resource "terraform_data" "node" {
  triggers_replace = var.generation
  input            = "${terraform.workspace}-${var.generation}"
  provisioner "local-exec" {
    command = var.hold ? "touch started; until [ -e release ]; do sleep 0.1; done" : "true"
  }
}

resource "terraform_data" "padding" {
  triggers_replace = [for i in range(var.padding) : join("", [for j in range(32) : base64sha512("${i} ${j}")])]
}

output "nodes" {
  value = { (terraform_data.node.output) = { host = "127.0.0.1", port = 22, ansible_connection = "local" } }
}
`

// TestBackends is one suite for every backend that Terraform can write to here.
func TestBackends(t *testing.T) {
	t.Parallel()
	type starter = func(*testing.T, *testenv.Shell) store
	with := func(f func(*testing.T, *testenv.Shell, string) store, more string) starter {
		return func(t *testing.T, sh *testenv.Shell) store { return f(t, sh, more) }
	}
	onDisk := func(*testing.T, *testenv.Shell) store { return store{kind: "local"} }
	for _, b := range []struct {
		name, program string
		start         starter
		vars          string
		more          func(*testenv.Shell, store)
	}{
		{name: "local", program: "terraform", start: onDisk},
		{name: "local by OpenTofu", program: "tofu", start: onDisk},
		{name: "s3 with a lock file", program: "terraform", start: with(startS3, "use_lockfile = true")},
		{name: "s3 with DynamoDB", program: "tofu", start: with(startS3, `dynamodb_table = "locks"`)},
		{name: "http", program: "terraform", start: startHTTP},
		{name: "gcs", program: "terraform", start: startGCS},
		{name: "azurerm", program: "terraform", start: startAzure, more: signInToAzure},
		{name: "pg", program: "terraform", start: startPostgres},
		{name: "consul in chunks", program: "tofu", start: with(startConsul, ""), vars: "300"},
		{name: "consul zipped and in chunks", program: "terraform", start: with(startConsul, "gzip = true"), vars: "300"},
	} {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t, b.program, "ansible")
			s := b.start(t, sh.In("../server"))
			sh = sh.With(s.env...).With("TF_VAR_padding=0" + b.vars)
			block := fmt.Sprintf("terraform {\n backend %q {\n%s\n }\n}\n", s.kind, s.arguments)
			sh.Write("backend.tf", block)
			sh.Write("main.tf", slowConfig)
			apply := b.program + " apply -auto-approve"
			sh.Run(b.program + " init && " + apply)
			current, all := "default", "default-1"
			if !s.oneWorkspace {
				sh.Run(b.program + " workspace new dev && " + apply)
				current, all = "dev", "default-1 dev-1"
			}

			// Terraform is off PATH for these, so the reads are native.
			native := sh.With("PATH=" + sh.In("../alone").Dir)
			testenv.Check(t, os.Symlink(binary, sh.Path("../alone/tf-inventory")))
			expectHosts(native, "tf-inventory", current+"-1")
			expectHosts(native, "tf-inventory --workspace default", "default-1")
			expectHosts(native, "tf-inventory --workspace '*'", all)
			native.Expect(1, "tf-inventory --workspace prod", "prod", "default", current)
			if s.url != "" {
				expectHosts(native, "tf-inventory --workspace '*' '"+s.url+"' .", all)
				readFreshCheckouts(native, s, block, all)
			}
			if s.wrong != nil {
				native.With(s.wrong...).Expect(1, "tf-inventory").Lacks(t, wrongSecret, "no state")
			}
			if b.more != nil {
				b.more(native, s)
			}

			expectHosts(sh, "tf-inventory --via-cli --workspace default", "default-1")
			sh.Expect(1, "tf-inventory --via-cli --workspace prod", "no state")
			expectHosts(sh, "tf-inventory --via-cli --workspace '*' --hosts-from outputs", all)
			if got := sh.Run(b.program + " workspace show"); got != current+"\n" {
				t.Errorf("the selected workspace became %q", got)
			}
			readDuringApply(sh, s, apply, current)
		})
	}
}

func readFreshCheckouts(sh *testenv.Shell, s store, block, all string) {
	fresh := sh.In("../fresh")
	fresh.Write("backend.tf", block)
	fresh.Write("terraform.tfstate", `{"leftover": {"host": "127.0.0.1"}}`)
	expectHosts(fresh, "tf-inventory --workspace '*'", all)

	fresh.Write("backend.tf", fmt.Sprintf("terraform {\n backend %q {}\n}\n", s.kind))
	fresh.Expect(1, "tf-inventory", "lacks")
	file := fresh.Write("team.tfbackend", s.arguments)
	expectHosts(fresh, "tf-inventory --backend-config team.tfbackend", "default-1")
	expectHosts(fresh.With("TF_BACKEND_CONFIG_FILE="+file), "tf-inventory", "default-1")

	withTerraform := fresh.With("PATH=" + sh.Bin + ":/usr/bin:/bin")
	expectHosts(withTerraform, "tf-inventory --via-cli --backend-config team.tfbackend --workspace '*'", all)
	if left := withTerraform.Run("ls -A . $TMPDIR"); strings.Contains(left, ".terraform") || strings.Contains(left, "tf-inventory-") {
		sh.T.Errorf("files were left behind:\n%s", left)
	}
}

func readDuringApply(sh *testenv.Shell, s store, apply, workspace string) {
	applied, _ := start(sh, apply+" -var generation=2 -var hold=true")
	testenv.Eventually(sh.T, "the apply", func() bool { return exists(sh.Path("started")) })
	sh.Expect(1, "tf-inventory", "is locked", "lock_timeout", "lock: false")
	sh.Expect(1, "tf-inventory --via-cli", "lock")
	sh.Expect(1, "tf-inventory wait --timeout 1s", "is locked")
	if !s.oneWorkspace {
		expectHosts(sh, "tf-inventory --workspace default", "default-1")
	}
	sh.With("TF_INVENTORY_LOCK=false").Expect(0, "ansible -i "+binary+" all --list-hosts", workspace+"-1")

	waited, _ := start(sh, "tf-inventory --lock-timeout 2m >waited.json")
	sh.Run("sleep 0.5; touch release")
	testenv.Check(sh.T, applied())
	testenv.Check(sh.T, waited())
	expectHosts(sh, "cat waited.json", workspace+"-2")
	sh.Run(apply + " -var generation=2") // no lock was left behind
}

func signInToAzure(sh *testenv.Shell, _ store) {
	sh = sh.With("ARM_ACCESS_KEY=", "ARM_TENANT_ID=tenant", "ARM_CLIENT_ID=app", "ARM_SUBSCRIPTION_ID=sub")
	const line = "tf-inventory --backend-config resource_group_name=rg"
	expectHosts(sh.With("ARM_CLIENT_SECRET=letmein1"), line, "dev-1")
	expectHosts(sh.With("ARM_USE_OIDC=true", "ACTIONS_ID_TOKEN_REQUEST_URL=https://cloud.test/actions?v=2", "ACTIONS_ID_TOKEN_REQUEST_TOKEN=job"), line, "dev-1")
	sh.With("ARM_CLIENT_SECRET="+wrongSecret).Expect(1, line, "signing in").Lacks(sh.T, wrongSecret)
	sh.With("ARM_SAS_TOKEN=sv=2022-11-02&sp=r&sig="+wrongSecret).Expect(1, "tf-inventory").Lacks(sh.T, wrongSecret, "sig=")
}

func TestPlanBlocksNothing(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "tofu")
	sh.Write("main.tf", slowConfig)
	sh.Run("tofu apply -auto-approve")
	// The console holds its lock for as long as its input stays open.
	start(sh, "sleep 100 | tofu console")
	testenv.Eventually(t, "the lock", func() bool { return exists(sh.Path(".terraform.tfstate.lock.info")) })
	sh.Expect(0, "tf-inventory", "default-1").Lacks(t, "warning")
	record := sh.Read(".terraform.tfstate.lock.info")
	sh.Write(".terraform.tfstate.lock.info", strings.Replace(record, "OperationTypeInvalid", "OperationTypePlan", 1))
	sh.Expect(0, "tf-inventory", "default-1")
	sh.Write(".terraform.tfstate.lock.info", strings.Replace(record, "OperationTypeInvalid", "OperationTypeApply", 1))
	sh.Expect(1, "tf-inventory", "is locked")
}

func TestTerragrunt(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "tofu", "terragrunt")
	sh.Write("../module/main.tf", slowConfig)
	sh.Write("terragrunt.hcl", `terraform { source = "../module" }`)
	sh.Run("terragrunt apply -auto-approve")
	expectHosts(sh, "tf-inventory", "default-1")
	expectHosts(sh, "tf-inventory --binary terragrunt --hosts-from outputs", "default-1")
}

func TestEncryptedState(t *testing.T) {
	t.Parallel()
	const passphrase = "correct horse battery staple"
	encryption := func(provider, keys string) string {
		return provider + "\nmethod \"aes_gcm\" \"m\" {\n keys = key_provider." + keys + "\n}\nstate {\n method = method.aes_gcm.m\n}\n"
	}
	pbkdf2 := func(value string) string {
		return encryption("key_provider \"pbkdf2\" \"k\" {\n passphrase = "+value+"\n}", "pbkdf2.k")
	}
	t.Run("pbkdf2", func(t *testing.T) {
		sh := newShell(t, "tofu")
		sh.Write("main.tf", slowConfig)
		setting := "TF_ENCRYPTION=" + pbkdf2(`"`+passphrase+`"`)
		sh.With(setting).Run("tofu apply -auto-approve && grep -q encrypted_data terraform.tfstate && rm ../bin/tofu")

		expectHosts(sh.With(setting), "tf-inventory", "default-1")
		expectHosts(sh.With("TF_INVENTORY_PASSPHRASE="+passphrase), "tf-inventory - <terraform.tfstate", "default-1")
		sh.With("TF_INVENTORY_PASSPHRASE="+wrongSecret).Expect(1, "tf-inventory", "passphrase is wrong").Lacks(t, wrongSecret)
		sh.Expect(1, "tf-inventory terraform.tfstate", "encrypted by OpenTofu", "TF_ENCRYPTION", "tf-inventory -")
		sh.Write("encryption.tf", "variable \"phrase\" {}\nterraform {\n encryption {\n"+pbkdf2("var.phrase")+"}\n}\n")
		expectHosts(sh.With("TF_VAR_phrase="+passphrase), "tf-inventory", "default-1")
	})
	t.Run("a new passphrase, with the old one as fallback", func(t *testing.T) {
		sh := newShell(t, "tofu")
		sh.Write("main.tf", slowConfig)
		old := pbkdf2(`"` + passphrase + `"`)
		sh.With("TF_ENCRYPTION=" + old).Run("tofu apply -auto-approve")
		rolled := strings.Replace(old, "method = method.aes_gcm.m", "method = method.aes_gcm.next\n fallback {\n method = method.aes_gcm.m\n }", 1) +
			"key_provider \"pbkdf2\" \"a\" {\n passphrase = \"another long passphrase\"\n}\nmethod \"aes_gcm\" \"next\" {\n keys = key_provider.pbkdf2.a\n}\n"
		sh = sh.With("TF_ENCRYPTION=" + rolled)
		expectHosts(sh, "tf-inventory", "default-1")
		sh.Run("tofu apply -auto-approve -var generation=2")
		expectHosts(sh, "tf-inventory", "default-2")
	})
	t.Run("another key provider", func(t *testing.T) {
		sh := newShell(t, "tofu")
		sh.Write("main.tf", slowConfig)
		const key = `"MDEyMzQ1Njc4OWFiY2RlZg=="`
		program := sh.Write("keys", "#!/bin/sh\necho '{\"magic\": \"OpenTofu-External-Key-Provider\", \"version\": 1}'\ncat >/dev/null\n"+
			`echo '{"keys": {"encryption_key": `+key+`, "decryption_key": `+key+`}, "meta": {"external_data": {}}}'`)
		sh = sh.With("TF_ENCRYPTION=" + encryption("key_provider \"external\" \"k\" {\n command = [\""+program+"\"]\n}", "external.k"))
		sh.Run("tofu apply -auto-approve && grep -q encrypted_data terraform.tfstate")
		expectHosts(sh, "tf-inventory", "default-1")
		expectHosts(sh, "tf-inventory terraform.tfstate", "default-1")
		sh.Expect(1, "rm ../bin/tofu && tf-inventory", "tofu is not on PATH")
	})
}

func TestATerragruntUnitIsNotReadDuringAnApply(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform", "terragrunt")
	s := startHTTP(t, sh)
	sh = sh.With(s.env...).With("TG_TF_PATH=terraform")
	sh.Write("module/main.tf", strings.Replace(slowConfig, "touch started; until [ -e release ]", "cd "+sh.Dir+"; touch started; until [ -e release ]", 1))
	sh.Write("unit/terragrunt.hcl", fmt.Sprintf(`terraform { source = "../module" }
remote_state {
  backend  = "http"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = {
%s
  }
}`, s.arguments))
	unit := sh.In("unit")
	unit.Run("terragrunt apply -auto-approve")
	applied, _ := start(unit, "terragrunt apply -auto-approve -var generation=2 -var hold=true")
	testenv.Eventually(t, "the apply", func() bool { return exists(sh.Path("started")) })
	sh.Expect(1, "tf-inventory unit", "is locked")
	sh.Run("touch release")
	testenv.Check(t, applied())
	expectHosts(sh, "tf-inventory unit", "default-2")
}

var applies = flag.Int("applies", 5, "how many applies to run beside a stream of reads")

// An apply that starts within the moment in which a reader has the lock fails, so that is counted and not ruled out.
func TestReadsBesideAppliesLeaveNoLock(t *testing.T) {
	t.Parallel()
	sh := newShell(t, "terraform")
	s := startHTTP(t, sh)
	sh = sh.With(s.env...)
	sh.Write("main.tf", fmt.Sprintf("terraform {\n backend \"http\" {\n%s\n }\n}\n", s.arguments)+slowConfig)
	sh.Run("terraform init && terraform apply -auto-approve")
	sh.Write("together.sh", "for i in $(seq 20); do (tf-inventory >/dev/null && echo ok) & done; wait")
	testenv.Equal(t, sh.Run("sh together.sh"), strings.Repeat("ok\n", 20))

	sh.Write("reads.sh", "until [ -e done ]; do tf-inventory >/dev/null 2>&1; echo $? >>reads; sleep 0.1; done")
	read, _ := start(sh, "sh reads.sh")
	failures := 0
	for i := range *applies {
		if sh.Try(fmt.Sprint("terraform apply -auto-approve -var generation=", i+2)).Code != 0 {
			failures++
		}
	}
	sh.Run("touch done")
	testenv.Check(t, read())
	t.Logf("%d of %d applies failed beside %d reads", failures, *applies, strings.Count(sh.Read("reads"), "\n"))
	sh.Run("terraform apply -auto-approve")
}
