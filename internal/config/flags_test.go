package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func parseWith(t *testing.T, text string, env Environment, args ...string) (*Config, error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	AddFlags(flags)
	testenv.Check(t, flags.Parse(args))
	return Parse([]byte(header+text), "c.yml", env, FromFlags(flags))
}

func TestAFlagOverridesAVariableWhichOverridesTheFile(t *testing.T) {
	env := Environment{"TF_INVENTORY_BASTION": "variable", "TF_INVENTORY_FILTER": "variable", "TF_INVENTORY_POOLS": "", "TF_INVENTORY_MINE": "x"}
	c, err := parseWith(t, "bastion: file\nfilter: file\npools: warn", env, "--bastion=first", "--bastion=flag")
	testenv.Check(t, err)
	testenv.Equal(t, c.Rules.Bastion, "flag")
	testenv.Equal(t, c.Rules.Filter, "variable")
	testenv.Equal(t, c.Rules.Pools, "warn")
	testenv.Equal(t, c.Origins["bastion"], "{--bastion 0}")
	testenv.Equal(t, c.Origins["filter"], "{TF_INVENTORY_FILTER 0}")
	testenv.Equal(t, c.Origins["pools"], "{c.yml 4}")

	_, err = parseWith(t, "", Environment{"TF_INVENTORY_WORKSPAEC": "dev"})
	testenv.Has(t, err, "rename it to TF_INVENTORY_WORKSPACE")
	testenv.Equal(t, env.WithoutSettings(), "map[]")
}

func TestOnlySomeListsAreSplitAtCommas(t *testing.T) {
	c, err := parseWith(t, "", nil, "--address", "private, ,name", "--address=dns", "--hostnames=a,b", "--var=x=1,2", "--backend-config=k=a,b", "--filter=a,b")
	testenv.Check(t, err)
	testenv.Equal(t, fmt.Sprintf("%q", c.Rules.Address), `["private" "name" "dns"]`)
	testenv.Equal(t, fmt.Sprintf("%q", c.Rules.Hostnames), `["a,b"]`)
	testenv.Equal(t, fmt.Sprintf("%q", c.Options.BackendConfig), `["k=a,b"]`)
	testenv.Equal(t, c.Rules.Vars.Text("x"), "1,2")
	testenv.Equal(t, c.Rules.Filter, "a,b")
}

func TestValuesAsTyped(t *testing.T) {
	type values struct {
		strict, ignoreLocks  bool
		timeout, lockTimeout time.Duration
		maxSize              int64
	}
	for args, want := range map[string]values{
		"":                               {},
		"--strict --lock=0":              {strict: true, ignoreLocks: true},
		"--strict=1 --lock=Yes":          {strict: true},
		"--timeout=90 --lock-timeout=5M": {timeout: 90 * time.Second, lockTimeout: 5 * time.Minute},
		"--timeout=0 --lock-timeout=0":   {timeout: -1}, // no limit, and no wait
		"--max-size=1":                   {maxSize: 1},
		"--max-size=1.5KiB":              {maxSize: 1536},
		"--max-size=2gb":                 {maxSize: 2 << 30},
	} {
		c, err := parseWith(t, "", nil, strings.Fields(args)...)
		testenv.Check(t, err)
		got := values{c.Rules.Strict, c.Options.IgnoreLocks, c.Options.Timeout, c.Options.LockTimeout, c.Options.MaxSize}
		if got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", args, got, want)
		}
	}
}

func TestValuesThatAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"--max-size=0":        `--max-size: "0" is not a size`,
		"--max-size=4096mk":   "is not a size",
		"--max-size=1048576t": "is not a size",
		"--timeout=-1s":       `--timeout: "-1s" is not a time`,
		"--strict=maybe":      `--strict: "maybe" is not true or false`,
		"--var=a":             "expected NAME=VALUE",
		"--var==a":            "expected NAME=VALUE",
	} {
		_, err := parseWith(t, "", nil, strings.Fields(args)...)
		testenv.Has(t, err, want)
	}
}

func TestOnlyAFlagsWorkspaceOverridesASources(t *testing.T) {
	c, err := parseWith(t, "workspace: file", nil, "--workspace=flag")
	testenv.Check(t, err)
	testenv.Equal(t, c.Options.Workspace, "flag")
	testenv.Equal(t, c.Options.DefaultWorkspace, "file")
	for key, want := range map[string]string{"members": "members: only a file can set this key", "typo": "typo: there is no such key"} {
		_, err := Parse(nil, "", nil, []Override{{Key: key}})
		testenv.Equal(t, err, want)
	}
}

func TestLinesAsFlags(t *testing.T) {
	testenv.Equal(t, LinesAsFlags([]string{"pools: live", "outputs: [a, b]"}), "[--pools=live --output=a,b]")
	for _, line := range []string{"rename: {a: b}", "typo: 1", "["} {
		testenv.Equal(t, LinesAsFlags([]string{"pools: live", line}), "[]")
	}
}

func TestFlagsAreWrittenAsKeys(t *testing.T) {
	d := NewDocument(false)
	for _, o := range []Override{
		{Key: "sources", Values: []string{"app"}}, {Key: "backend_config", Values: []string{"key=a", "file"}}, {Key: "binary", Values: []string{"bin/tofu"}},
		{Key: "lock", Values: []string{"yes", "no"}}, {Key: "bastion", Values: []string{"a", "b"}}, {Key: "another tool's"},
	} {
		d.SetFlag(o, func(path string) string { return "../" + path })
	}
	testenv.Equal(t, d, "plugin: "+PluginName+"\nsources:\n  - ../app\nbackend_config: [\"key=a\", ../file]\nbinary: ../bin/tofu\nlock: false\nbastion: b\n")
}

func TestTheFilesOfCloudTerraform(t *testing.T) {
	const state = "plugin: cloud.terraform.terraform_state\nbackend_type: s3\ncache: false\nbinary_path: tofu\n"
	c, err := Parse([]byte(state+"hostnames: [id, {name: tag:Name, prefix: p}]\nprovider_mapping: [{provider_name: x, types: [a_vm]}]"), "c.yml", nil, nil)
	testenv.Check(t, err)
	testenv.Equal(t, c.Sources[0].Backend, "s3")
	testenv.Equal(t, c.Options.Binary, "tofu")
	for text, want := range map[string]string{
		"hostnames: [{prefix: p}]":       "c.yml:5: an entry of hostnames needs a name",
		"hostnames: [{nam: a}]":          `unknown key "nam"`,
		"provider_mapping: [{typs: []}]": `unknown key "typs"`,
	} {
		_, err := Parse([]byte(state+text), "c.yml", nil, nil)
		testenv.Has(t, err, want)
	}
	c, err = Parse([]byte("plugin: cloud.terraform.terraform_provider\nproject_path: [a, b]"), "c.yml", nil, nil)
	testenv.Check(t, err)
	testenv.Equal(t, len(c.Sources), "2")
}

func TestACloudPluginsOwnFile(t *testing.T) {
	// As in Ansible, the last of two equal keys counts.
	c, err := Parse([]byte("plugin: aws_ec2\nprofile: a\nprofile: b\nregions:\n- x\n- y\nfilters:\n  tag:A: b"), "c.yml", nil, nil)
	testenv.Check(t, err)
	testenv.Equal(t, c.Compat, "aws_ec2")
	testenv.Equal(t, c.Origins["regions.1"], "{c.yml 6}")
	testenv.Equal(t, c.Origins["filters.tag:A"], "{c.yml 8}")
}

func TestTheSchemaIsCurrent(t *testing.T) {
	testenv.Golden(t, filepath.Join(testenv.Root(), "tf-inventory.schema.json"), string(Schema()), false)
}
