//go:build unix

// Command bench measures whole runs of tf-inventory against its speed targets.
// Each figure is a ratio of medians from runs that take turns.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tf-inventory/tf-inventory/internal/dev/fleet"
)

var (
	binary    = flag.String("binary", "bin/tf-inventory", "the program to measure")
	peer      = flag.String("peer", "", "adammck/terraform-inventory, to compare with")
	earlier   = flag.String("earlier", "", "the absolute path of an earlier build, to compare start-up with")
	only      = flag.String("only", "", "the sections to run, by a part of their names")
	shapeName = flag.String("shape", "", "the shapes of growth to run, by a part of their names")
	rounds    = flag.Int("rounds", 11, "runs of each command")
)

type shape struct {
	name   string
	shape  fleet.Shape
	format fleet.Format
}

var shapes = []shape{
	{"state", fleet.Shape{}, fleet.V4},
	{"show -json", fleet.Shape{}, fleet.Show},
	{"one resource", fleet.Shape{OneResource: true}, fleet.V4},
	{"a resource each", fleet.Shape{ResourceEach: true}, fleet.V4},
	{"one name", fleet.Shape{SameName: true}, fleet.V4},
	{"a group each", fleet.Shape{GroupEach: true}, fleet.V4},
	{"version 3", fleet.Shape{}, fleet.V3},
	{"sorted keys", fleet.Shape{}, fleet.Sorted},
	{"one huge output", fleet.Shape{Output: true}, fleet.V4},
	{"a join each", fleet.Shape{JoinEach: true}, fleet.V4},
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

var work, self string

func main() {
	flag.Parse()
	// This program is also the floor, and the generator: a child's peak memory
	// starts at its parent's, so the parent must stay small.
	switch flag.Arg(0) {
	case "floor":
		if !gjson.ValidBytes(must(os.ReadFile(flag.Arg(1)))) {
			os.Exit(1)
		}
		return
	case "generate":
		s := shapes[must(strconv.Atoi(flag.Arg(1)))]
		f := must(os.Create(flag.Arg(3)))
		check(fleet.AWS(must(strconv.Atoi(flag.Arg(2))), s.shape).Write(f, s.format))
		check(f.Sync())
		return
	case "dial":
		readBanners(flag.Args()[1:])
		return
	case "plan":
		check(fleet.AWS(10_000, fleet.Shape{}).WritePlan(os.Stdout))
		return
	}
	self, work, *binary = must(os.Executable()), must(os.MkdirTemp("", "bench")), must(filepath.Abs(*binary))
	defer os.RemoveAll(work)
	fmt.Printf("%s/%s, %d cores, %s\n\n| Measure | Figures | Ratio | Target |\n|---|---|---|---|\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, section := range []struct {
		name string
		run  func()
	}{
		{"floor", floor}, {"rules", rules}, {"cloud", cloud}, {"values", values}, {"select", selection}, {"start", start},
		{"ansible", ansible}, {"plugin", plugin}, {"latency", latency}, {"wait", wait},
		// check reads every playbook nearby, so the plans come before the large projects.
		{"plans", plans}, {"pipeline", pipeline},
		{"growth", growth}, {"scale", scale},
	} {
		if *only == "" || strings.Contains(*only, section.name) {
			section.run()
		}
	}
}

// generate returns the file of a shape with n hosts.
func generate(index, n int) string {
	path := filepath.Join(work, fmt.Sprintf("%d-%d.json", index, n))
	if _, err := os.Stat(path); err != nil {
		check(exec.Command(self, "generate", strconv.Itoa(index), strconv.Itoa(n), path).Run())
		age(path)
	}
	return path
}

// age backdates a file, as a fresh one is read twice in case it is being written.
func age(path string) {
	old := time.Now().Add(-time.Minute)
	check(os.Chtimes(path, old, old))
}

func file(name, content string) string {
	path := filepath.Join(work, name)
	check(os.WriteFile(path, []byte(content), 0o700))
	return path
}

type cost struct{ ms, cpu, mb float64 }

// measure runs the commands in turn, and returns each one's medians.
func measure(n int, commands ...[]string) []cost {
	times, cpus, peaks := make([][]float64, len(commands)), make([][]float64, len(commands)), make([][]float64, len(commands))
	for range n {
		for i, command := range commands {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Dir = work
			begin := time.Now()
			if err := cmd.Run(); err != nil {
				log.Panicf("%v: %v", command, err)
			}
			times[i] = append(times[i], time.Since(begin).Seconds()*1000)
			cpus[i] = append(cpus[i], (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()*1000)
			peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			if runtime.GOOS == "linux" {
				peak *= 1024
			}
			peaks[i] = append(peaks[i], peak/1e6)
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		slices.Sort(times[i])
		slices.Sort(cpus[i])
		slices.Sort(peaks[i])
		costs[i] = cost{times[i][n/2], cpus[i][n/2], peaks[i][n/2]}
	}
	return costs
}

// row prints a over b.
func row(what string, a, b float64, unit string, target float64) {
	fmt.Printf("| %s | %.1f / %.1f %s | %.2f | %s |\n", what, a, b, unit, a/b, verdict(a/b, target))
}

// verdict states a target, of which a negative one is a least value.
func verdict(ratio, target float64) string {
	goal, met := fmt.Sprint("at most ", target), ratio <= target
	if target < 0 {
		goal, met = fmt.Sprint("at least ", -target), ratio >= -target
	}
	if !met {
		goal += ", MISSED"
	}
	return goal
}
