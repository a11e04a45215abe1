package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// stdout reports its errors: a full disk or a closed pipe must not pass for success.
type stdout struct{}

func (stdout) Write(result []byte) (int, error) {
	n, err := os.Stdout.Write(result)
	if err != nil {
		return n, fmt.Errorf("writing the result: %w", err)
	}
	return n, nil
}

func write(result string) error {
	_, err := io.WriteString(stdout{}, result)
	return err
}

// writeVerdict makes the exit code 2 if the result has differences or findings.
func writeVerdict(result string, hasAny bool) error {
	if err := write(result); err != nil || !hasAny {
		return err
	}
	return &child.ExitError{Code: 2}
}

func tell(text string) { fmt.Fprintln(os.Stderr, "tf-inventory:", words.Lines(text)) }

func warn(warnings []string) {
	for _, warning := range warnings {
		tell("warning: " + words.Line(warning))
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func colour() bool {
	return isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
