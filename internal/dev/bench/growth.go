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
	plainState = 0 // among shapes
	hugeOutput = 8
)

// lines writes a line for each of n hosts of a fleet. In format, %[1]s is the host's name and %[2]d its number.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", fleet.Shape{}.Name(i), i)
	}
	return text.String()
}

// project makes a folder with one file, and returns the command that runs in it.
func project(name, fileName, content, line string) []string {
	check(os.MkdirAll(filepath.Join(work, name, ".git"), 0o700))
	file(filepath.Join(name, fileName), content)
	return []string{"sh", "-c", fmt.Sprintf("cd %s && rm -f tf-inventory && exec %s %s", name, *binary, line)}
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
	} {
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
