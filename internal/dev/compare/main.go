// Command compare runs two builds of tf-inventory on the same inputs, and prints where they differ.
//
// The inputs are generated projects, and whatever its arguments name: a file is
// read as a source, and a folder is a project. A project's file "args" may hold
// the arguments to run it with, one on each line.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	oldBinary = flag.String("old", "", "the released program")
	newBinary = flag.String("new", "", "the program under test")
	generated = flag.Int("generated", 500, "how many projects to generate")
)

var usualCommands = [][]string{{"--list"}, {"explain", "--all"}, {"--format", "ssh-config"}, {"explain", "--host", "web"}}

var fileSettings = [][]string{
	{},
	{"--attributes", "all", "--output-vars", "all", "--include-stopped", "--require-tags", ""},
	{"--address", "private,name", "--host-keys", "per_machine", "--hosts-from", "declared,resources,outputs"},
	{"--compat", "terraform-inventory"},
	{"--compat", "kubespray"},
	{"--compat", "sacloud"},
	{"--compat", "nbering"},
}

func main() {
	flag.Parse()
	c := comparison{old: absolute(*oldBinary), new: absolute(*newBinary)}
	for _, path := range flag.Args() {
		c.path(absolute(path))
	}
	work, err := os.MkdirTemp("", "compare")
	check(err)
	for seed := range *generated {
		dir := filepath.Join(work, fmt.Sprint(seed))
		check(writeProject(dir, uint64(seed)))
		c.path(dir)
	}
	fmt.Printf("%d runs, of which %d succeed and %d differ.\n", c.runs, c.successes, c.differences)
	if c.differences > 0 {
		log.Fatalf("the generated projects are kept in %s", work)
	}
	check(os.RemoveAll(work))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func absolute(path string) string {
	path, err := filepath.Abs(path)
	check(err)
	return path
}

type comparison struct {
	old, new                     string
	runs, successes, differences int
}

func (c *comparison) path(path string) {
	info, err := os.Stat(path)
	check(err)
	if !info.IsDir() {
		for _, settings := range fileSettings {
			c.run(filepath.Dir(path), append([]string{path}, settings...))
			c.run(filepath.Dir(path), append([]string{"explain", "--all", path}, settings...))
		}
		return
	}
	args, err := os.ReadFile(filepath.Join(path, "args"))
	if err == nil {
		c.run(path, strings.Split(strings.TrimSpace(string(args)), "\n"))
	}
	for _, command := range usualCommands {
		c.run(path, command)
	}
}

func (c *comparison) run(dir string, args []string) {
	was, succeeded := outcome(c.old, dir, args)
	is, _ := outcome(c.new, dir, args)
	c.runs++
	if succeeded {
		c.successes++
	}
	if was != is {
		c.differences++
		was, is = firstDifference(was, is)
		fmt.Printf("%s: %s\n  old: %q\n  new: %q\n", dir, strings.Join(args, " "), was, is)
	}
}

// outcome runs a program without Terraform, credentials or a way to a metadata service.
func outcome(binary, dir string, args []string) (text string, succeeded bool) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	cmd.Env = []string{"HOME=" + dir, "PATH=" + dir, "AWS_EC2_METADATA_DISABLED=true"}
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	return fmt.Sprintf("%v\n%s\n%s", err, &stdout, &stderr), err == nil
}

// firstDifference cuts both texts down to the place where they part.
func firstDifference(a, b string) (string, string) {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	from := max(at-60, 0)
	return a[from:min(at+120, len(a))], b[from:min(at+120, len(b))]
}
