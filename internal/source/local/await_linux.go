package local

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// awaitWrite returns once no write call on a file is under way, and leaves the
// file at its start. A write stamps the file before it copies, and a plain read
// does not wait for it, so a writer that is held up shows a steady mixture.
// Looking for data does wait, as it needs the lock that the write holds.
func awaitWrite(f *os.File) {
	_, _ = f.Seek(0, unix.SEEK_DATA) // if the file system cannot, the other checks remain
	_, _ = f.Seek(0, io.SeekStart)
}
