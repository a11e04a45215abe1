//go:build unix

package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

func floor() {
	for i, target := range []float64{1.35, 2.5} {
		path, name := generate(i, 10_000), "10,000 hosts, "+shapes[i].name
		c := measure(*rounds, []string{*binary, path}, []string{self, "floor", path})
		row(name+": tf-inventory over the baseline", c[0].ms, c[1].ms, "ms", target)
		if i == 0 {
			row(name+": peak memory over the file", c[0].mb, float64(must(os.Stat(path)).Size())/1e6, "MB", 1.2)
		}
		if python, err := exec.LookPath("python3"); err == nil {
			// The real interpreter, in case that is a version manager's slow script.
			python = strings.TrimSpace(string(must(exec.Command(python, "-c", "import sys; print(sys.executable)").Output())))
			c = measure(5, []string{*binary, path}, []string{python, "-c", "import json, os, sys; kept = json.load(open(sys.argv[1])); os._exit(0)", path})
			row(name+": Python's json.load over tf-inventory", c[1].ms, c[0].ms, "ms", -5)
		}
		if *peer != "" && i == 1 {
			c = measure(3, []string{*binary, path}, []string{must(filepath.Abs(*peer)), "--list", path})
			row(name+": terraform-inventory over tf-inventory", c[1].ms, c[0].ms, "ms", -20)
		}
	}
}

func rules() {
	config := file("rules.yml", `plugin: tf-inventory
hostnames: ["tags.Name | lower"]
filter: instance_state == 'running'
compose:
  ip: private_ip
  size: instance_type.split('.') | last
  shard: tags.Name | regex_replace('^[a-z]+-0*', '') | int % 16
groups:
  prod: tags.Env == 'prod'
  front: tags.Role in ['web', 'edge'] and tags.Env != 'dev'
  first: tags.Team is match('team-1$')
keyed_groups:
  - {key: tags.Role, prefix: role}
  - {key: "availability_zone[-1]", prefix: az}
`)
	path := generate(0, 10_000)
	c := measure(*rounds, []string{*binary, config, path}, []string{*binary, path})
	row("10,000 hosts: ten rules over none", c[0].ms, c[1].ms, "ms", 3)
}

func cloud() {
	path := generate(0, 10_000)
	c := measure(*rounds, []string{*binary, "--compat", "aws_ec2", "--hostnames", "tag:Name", path}, []string{*binary, path})
	row("10,000 hosts: aws_ec2's variables over a plain listing", c[0].ms, c[1].ms, "ms", 3)
}

func start() {
	if *earlier == "" {
		return
	}
	c := measure(20**rounds, []string{*binary, generate(0, 10)}, []string{*earlier, generate(0, 10)})
	row("10 hosts: tf-inventory over an earlier build", c[0].ms, c[1].ms, "ms", 1.1)
}

func ansible() {
	program, err := exec.LookPath("ansible")
	if err != nil {
		fmt.Println("| Ansible | not installed | | |")
		return
	}
	path := generate(0, 10_000)
	saved := filepath.Join(work, "saved.json")
	check(exec.Command(*binary, "--out", saved, path).Run())
	ours := file("ours", fmt.Sprintf("#!%s\nplugin: tf-inventory\nsources: [%q]\n", *binary, path))
	c := measure(5,
		[]string{program, "all", "--list-hosts", "-i", ours},
		[]string{program, "all", "--list-hosts", "-i", file("cat", "#!/bin/sh\nexec cat "+saved+"\n")})
	row("10,000 hosts: ansible --list-hosts, tf-inventory over a saved file", c[0].ms, c[1].ms, "ms", 1.1)
}

// plugin measures each release of Ansible that make tools installs.
func plugin() {
	path := generate(0, 10_000)
	home := filepath.Join(work, "ansible")
	check(exec.Command(*binary, "install-plugin", home).Run())
	check(exec.Command(*binary, "--format", "ini", "--out", filepath.Join(work, "static"), path).Run())
	config := fmt.Sprintf("plugin: tf-inventory\nsources: [%q]\n", path)
	script := file("script", "#!"+*binary+"\n"+config)
	check(os.Chmod(file("plugin.yml", config), 0o600))
	for _, release := range []string{"env", "oldest"} {
		program, err := exec.LookPath(must(filepath.Abs(".tools/" + release + "/bin/ansible")))
		if err != nil {
			fmt.Println("| Ansible | run make tools | | |")
			return
		}
		with := func(inventory string) []string {
			settings := []string{"ANSIBLE_HOME=" + home, "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED=true", "PATH=" + filepath.Dir(*binary) + ":" + os.Getenv("PATH")}
			return slices.Concat([]string{"env"}, settings, []string{program, "all", "--list-hosts", "-i", inventory})
		}
		if release == "oldest" {
			c := measure(5, with("plugin.yml"), with(script))
			row("10,000 hosts, ansible-core 2.14: the script over the plugin", c[1].ms, c[0].ms, "ms", -1)
			continue
		}
		c := measure(5, with("plugin.yml"), with(script), with("static"))
		row("10,000 hosts, the newest Ansible: the script over the plugin", c[1].ms, c[0].ms, "ms", -1.5)
		row("10,000 hosts, the newest Ansible: a static INI file over the plugin", c[2].ms, c[0].ms, "ms", -4)
	}
}

func latency() {
	state := must(os.ReadFile(generate(0, 10)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		_, _ = w.Write(state)
	}))
	defer server.Close()
	many := []string{*binary}
	for i := range 50 {
		many = append(many, fmt.Sprint(server.URL, "/state", i))
	}
	c := measure(5, many, many[:2])
	row("Behind 100 ms of latency: 50 states over one", c[0].ms, c[1].ms, "ms", 5)
}

func wait() {
	dial := []string{self, "dial"}
	var records []string
	for i := range 1000 {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				fmt.Fprint(conn, "SSH-2.0-bench\r\n")
				conn.Close()
			}
		}()
		dial = append(dial, listener.Addr().String())
		records = append(records, fmt.Sprintf(`"h%d": {"host": "127.0.0.1", "port": %d}`, i, listener.Addr().(*net.TCPAddr).Port))
	}
	c := measure(*rounds, []string{*binary, "wait", oldFile("hosts.json", "{"+strings.Join(records, ",")+"}")}, dial)
	row("wait for 1,000 loopback hosts, over a plain Go program that reads their banners", c[0].ms, c[1].ms, "ms", 5)
}

func readBanners(addresses []string) {
	var group sync.WaitGroup
	for _, address := range addresses {
		group.Go(func() {
			conn := must(net.Dial("tcp", address))
			must(conn.Read(make([]byte, 64)))
			conn.Close()
		})
	}
	group.Wait()
}

func scale() {
	for i, s := range shapes {
		large := generate(i, 100_000)
		c := measure(5, []string{*binary, large}, []string{*binary, generate(i, 10_000)})
		check(os.Remove(large))
		row("100,000 hosts over 10,000, "+s.name+": time", c[0].ms, c[1].ms, "ms", 13)
		row("100,000 hosts over 10,000, "+s.name+": memory", c[0].mb, c[1].mb, "MB", 13)
	}
}
