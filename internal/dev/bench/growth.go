//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
)

const (
	plainState   = 0 // among shapes
	oneResource  = 2
	resourceEach = 3
	hugeOutput   = 8
)

// lines writes a line for each of n hosts of a fleet. In format, %[1]s is the host's name and %[2]d its number.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", fleet.Shape{}.Name(i), i)
	}
	return text.String()
}

// project makes a directory with one file, and returns the command that runs in it.
func project(name, fileName, content, line string) []string {
	check(os.MkdirAll(filepath.Join(work, name, ".git"), 0o700))
	file(filepath.Join(name, fileName), content)
	return []string{"sh", "-c", fmt.Sprintf("cd %s && rm -f tf-inventory && exec %s %s", name, *binary, line)}
}

func oldFile(name, content string) string {
	path := file(name, content)
	age(path)
	return path
}

// growth measures the jobs that are easy to make quadratic.
func growth() {
	withConfig := func(name string, n, shape int, text string) []string {
		return []string{*binary, file(fmt.Sprint(name, n, ".yml"), "plugin: tf-inventory\n"+text), generate(shape, n)}
	}
	for _, job := range []struct {
		name    string
		command func(n int) []string
	}{
		{"diff --output-vars all", func(n int) []string {
			return []string{*binary, "diff", "--output-vars", "all", generate(hugeOutput, n), generate(plainState, n)}
		}},
		{"members, a name for each host", func(n int) []string {
			return withConfig("members", n, plainState, "members:\n  listed:\n"+lines(n, "    - %[1]s # %[2]d"))
		}},
		{"compose over a large output", func(n int) []string {
			return withConfig("compose", n, hugeOutput, "compose:\n  mine: tf_outputs.nodes[inventory_hostname].shard\n")
		}},
		{"a key in vars for each host", func(n int) []string {
			return withConfig("vars", n, plainState, "vars:\n"+lines(n, "  v%[2]d: %[1]s"))
		}},
		{"explain --playbook, a play for each host", func(n int) []string {
			return project(fmt.Sprint("explain", n), "site.yml", lines(n, "- hosts: %[1]s # %[2]d"), "explain --playbook site.yml "+generate(plainState, n))
		}},
		{"init, a play without hosts for each host", func(n int) []string {
			return project(fmt.Sprint("init", n), "site.yml", lines(n, "- hosts: web_%[2]d # %[1]s"), "init "+generate(plainState, n))
		}},
		{"init --from, a group and a variable for each host", func(n int) []string {
			old := lines(n, "[g%[2]d]\n%[1]s.example.com shard=%[2]d") + "[every]\n" + lines(n, "%[1]s.example.com ansible_user=me # %[2]d")
			return project(fmt.Sprint("adopt", n), "hosts", old, "init --from hosts "+generate(plainState, n))
		}},
		{"init --from, hosts named by address that hold each other's", func(n int) []string {
			var old strings.Builder
			for i := range n {
				fmt.Fprintf(&old, "%s peer=%s\n", fleet.PrivateIP(i), fleet.PrivateIP((i+1)%n))
			}
			return project(fmt.Sprint("peers", n), "hosts", old.String(), "init --from hosts "+generate(plainState, n))
		}},
		{"init --from, an old inventory of one host in ten", func(n int) []string {
			var old strings.Builder
			for i := 0; i < n; i += 10 {
				fmt.Fprintf(&old, "old%d ansible_host=%s\n", i, fleet.PrivateIP(i))
			}
			return project(fmt.Sprint("few", n), "hosts", old.String(), "init --from hosts "+generate(resourceEach, n))
		}},
		{"state_vars, a reference for each host", func(n int) []string {
			return withConfig("references", n, oneResource, "state_vars:\n"+lines(n, "  v%[2]d: module.cell0000.aws_instance.node[%[2]d].ami # %[1]s"))
		}},
		{"members, a glob such as *-7 for each host", func(n int) []string {
			return withConfig("globs", n, plainState, "members:\n"+lines(n, "  g%[2]d: ['*-%06[2]d'] # %[1]s"))
		}},
		{"explain --playbook, a play such as a:&b for each host", func(n int) []string {
			return project(fmt.Sprint("both", n), "site.yml", lines(n, "- hosts: node:&%[1]s # %[2]d"), "explain --playbook site.yml "+generate(plainState, n))
		}},
		{"check, a play for every tenth host", func(n int) []string {
			plays := lines(n/10, "- hosts: node:!%[1]s # %[2]d") + "- hosts: type_aws_instance\n"
			return project(fmt.Sprint("check", n), "site.yml", plays, "check site.yml --config "+withConfig("check", n, plainState, "sources: ["+generate(plainState, n)+"]\n")[1])
		}},
		{"pools: state, a pool for each host", func(n int) []string {
			pools := lines(n, `aws_autoscaling_group.p%[2]d {"name": "%[1]s"}`+"\n"+
				`data.aws_instances.p%[2]d {"instance_tags": {"aws:autoscaling:groupName": "%[1]s"}, "ids": ["i-%[2]d"], "private_ips": ["fd00::%[2]x"]}`)
			return []string{*binary, "--pools", "state", oldFile(fmt.Sprint("pools", n), fleet.Lines(pools))}
		}},
		{"outputs, a name for each host", func(n int) []string {
			state := `{"version": 4, "resources": [], "outputs": {` + lines(n, `"o%[2]d": {"value": "%[1]s.example.com"},`) + `"last": {"value": 1}}}`
			return []string{*binary, file(fmt.Sprint("outputs", n, ".yml"), "plugin: tf-inventory\noutputs:\n"+lines(n, "  - o%[2]d # %[1]s")), oldFile(fmt.Sprint("outputs", n), state)}
		}},
		{"output_vars, a state without hosts for every tenth host", func(n int) []string {
			dir := fmt.Sprint("lenders", n)
			check(os.MkdirAll(filepath.Join(work, dir), 0o700))
			for i := range n / 10 {
				oldFile(fmt.Sprint(dir, "/host", i), fleet.Machines(fleet.Machine(fmt.Sprint("h", i), fmt.Sprint("i-", i), fleet.PrivateIP(i))))
				oldFile(fmt.Sprint(dir, "/lender", i), fmt.Sprintf(`{"version": 4, "resources": [], "outputs": {"o%d": {"value": 1}}}`, i))
			}
			return []string{*binary, "--output-vars", "o1", dir + "/*"}
		}},
	} {
		if !strings.Contains(job.name, *shapeName) {
			continue
		}
		c := measure(5, job.command(10_000), job.command(1000))
		row("10,000 hosts over 1,000, "+job.name+": time", c[0].ms, c[1].ms, "ms", 13)
		row("10,000 hosts over 1,000, "+job.name+": memory", c[0].mb, c[1].mb, "MB", 13)
	}
	path := generate(plainState, 10_000)
	c := measure(5, []string{*binary, "--format", "yaml", path}, []string{*binary, path})
	row("10,000 hosts: YAML's peak memory over JSON's", c[0].mb, c[1].mb, "MB", 2)
}

func values() {
	config := file("values.yml", `plugin: tf-inventory
state_vars:
  image: module.cell0000.aws_instance.node[0].ami
  disk: module.cell0001.aws_instance.node[1].root_block_device[0].iops
  name: module.cell0002.aws_route53_record.node[2].fqdn
  address: module.cell0003.aws_eip.node[0].public_ip
  whole: module.cell0004.aws_instance.node[4]
`)
	path := generate(plainState, 10_000)
	c := measure(2**rounds, []string{*binary, config, path}, []string{*binary, path})
	row("10,000 hosts: five references over none, time", c[0].ms, c[1].ms, "ms", 1.15)
	row("10,000 hosts: five references over none, memory", c[0].mb, c[1].mb, "MB", 1.15)
}

func selection() {
	state := string(must(os.ReadFile(generate(plainState, 10))))
	named := []string{*binary}
	for i := range 500 {
		dir := fmt.Sprintf("envs/e%d/part%d", i/5, i%5)
		check(os.MkdirAll(filepath.Join(work, dir), 0o700))
		age(file(dir+"/terraform.tfstate", state))
		if i/5 == 7 {
			named = append(named, dir)
		}
	}
	c := measure(5**rounds, []string{*binary, "envs/{env}/*", "--select", "env=e7"}, named)
	row("select of 5 among 500 states, over naming the 5", c[0].ms, c[1].ms, "ms", 2)
}
