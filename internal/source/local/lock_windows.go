package local

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// isLocked tries to read: on Windows a lock keeps readers out.
func isLocked(path string) bool {
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		_, err = f.Read(make([]byte, 1))
	}
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
