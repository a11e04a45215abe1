//go:build !linux

package local

import "os"

// awaitWrite has a way to wait on Linux alone.
func awaitWrite(*os.File) {}
