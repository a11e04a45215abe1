// Package cli reads state through terraform, tofu or terragrunt, for what is
// not read natively. It changes nothing in the user's directory.
package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/decode"
	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Terraform is a program and a directory to run it in.
type Terraform struct {
	Binary, Dir string
	Limit       int64 // of its output
	env         []string
}

// Run returns what a command prints, even if it fails. The workspace is chosen by TF_WORKSPACE,
// which leaves the user's selection alone.
func (t *Terraform) Run(ctx context.Context, workspace string, args ...string) ([]byte, error) {
	cmd := child.Command(ctx, append([]string{
		"TF_INPUT=0", "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1", "TG_NON_INTERACTIVE=true", "TG_TF_FORWARD_STDOUT=true",
		// A log would copy the state to disk, and common arguments do not fit every command.
		"TF_LOG=", "TF_LOG_CORE=", "TF_LOG_PROVIDER=", "TF_LOG_PATH=", "TF_CLI_ARGS=",
	}, t.env...), t.Binary, args...)
	// Terraform takes even an empty one for a name.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool { return strings.HasPrefix(variable, "TF_WORKSPACE=") })
	if workspace != "" {
		cmd.Env = append(cmd.Env, "TF_WORKSPACE="+workspace)
	}
	stdout, stderr := &capped{limit: t.Limit}, &capped{limit: 1 << 20}
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, stdout, stderr
	err := child.Run(ctx, cmd)
	switch {
	case stdout.full:
		return nil, &decode.TooLargeError{Limit: t.Limit}
	case err != nil:
		return stdout.text.Bytes(), fmt.Errorf("%s %s: %w%s", filepath.Base(t.Binary), args[0], err, headline(stderr.text.String()))
	}
	return stdout.text.Bytes(), nil
}

type capped struct {
	text  bytes.Buffer
	limit int64
	full  bool
}

func (c *capped) Write(p []byte) (int, error) {
	if c.full = c.full || int64(c.text.Len()+len(p)) > c.limit; c.full {
		return 0, io.ErrShortWrite
	}
	return c.text.Write(p)
}

var colours = words.LazyRegexp(`\x1b\[[\d;]*m`)

// headline returns the first line of Terraform's complaint. What follows may quote values.
func headline(stderr string) string {
	var first string
	for line := range strings.Lines(colours().ReplaceAllString(stderr, "")) {
		line = strings.Trim(line, "│╷╵ \t\r\n")
		if _, message, found := strings.Cut(line, "Error: "); found {
			first = message
			break
		}
		if first == "" && line != "" && !strings.Contains(line, "CLI configuration") {
			first = line
		}
	}
	if first == "" {
		return ""
	}
	return fmt.Sprintf(": %.300s", first)
}
