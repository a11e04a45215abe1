package main

import (
	"fmt"
	"os"
	"strings"
)

// process returns a process's command line and its parent, as far as they can be seen.
func process(pid int) (command []string, parent int) {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(rest, &parent)
	return strings.Split(string(line), "\x00"), parent
}
