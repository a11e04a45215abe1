package child

import "os/exec"

// Windows sends Ctrl-C to every process of the console.

func isolate(*exec.Cmd) {}
func killAll(*exec.Cmd) {}
