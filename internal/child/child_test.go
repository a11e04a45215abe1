//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"os"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

func TestAnInterruptEndsTheDescendantsToo(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	cmd := Command(ctx, []string{"WORD=started"}, "/bin/sh", "-c", "sleep 600 & echo $WORD; wait")
	read, write, err := os.Pipe()
	testenv.Check(t, err)
	cmd.Stdout = write
	done := make(chan error)
	go func() { done <- Run(ctx, cmd) }()
	line, _ := bufio.NewReader(read).ReadString('\n')
	interrupt(io.EOF)
	testenv.Equal(t, line, "started\n")
	testenv.Equal(t, <-done, "EOF")
	write.Close()
	_, err = io.ReadAll(read) // it ends once the sleep has let go of the pipe
	testenv.Check(t, err)
}

func TestTempDirIsHeldUntilItIsRemoved(t *testing.T) {
	dir, remove, err := TempDir(t.TempDir())
	testenv.Check(t, err)
	testenv.Equal(t, holds.Load(), "1")
	remove()
	_, err = os.Stat(dir)
	testenv.Equal(t, holds.Load(), "0")
	testenv.Equal(t, os.IsNotExist(err), "true")
}
