package child

import "os/exec"

// Windows sends Ctrl-C to every process of the console.

func isolate(*exec.Cmd) {}
func killAll(*exec.Cmd) {}
func hasTerminal() bool { return true }

// IsRunning is for Ansible, which does not run on Windows.
func IsRunning(int) bool { return false }
