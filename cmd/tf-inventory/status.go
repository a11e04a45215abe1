package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// logInterval is how often a wait is reported where no line can be overwritten.
const logInterval = 10 * time.Second

var status struct {
	sync.Mutex
	line  string
	timer *time.Timer // it runs while there is a line
}

// showStatus says what the program waits for, until it is called with "". On a terminal it overwrites the last line.
func showStatus(line string) {
	status.Lock()
	defer status.Unlock()
	if line == "" && status.line == "" {
		return
	}
	status.line = line
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		fmt.Fprintf(os.Stderr, "\r%-*.*s\r", cmp.Or(width, 80)-1, cmp.Or(width, 80)-1, line)
		return
	}
	switch {
	case line == "":
		status.timer.Stop()
		status.timer = nil
	case status.timer == nil:
		status.timer = time.AfterFunc(logInterval, logStatus)
	}
}

func logStatus() {
	status.Lock()
	defer status.Unlock()
	if status.timer != nil {
		tell(status.line)
		status.timer.Reset(logInterval)
	}
}
