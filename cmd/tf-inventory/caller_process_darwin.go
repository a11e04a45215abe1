package main

import "golang.org/x/sys/unix"

// process returns a process's command line and its parent, as far as they can be seen.
func process(pid int) (command []string, parent int) {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		parent = int(info.Eproc.Ppid)
	}
	return parseProcArgs(raw), parent
}
