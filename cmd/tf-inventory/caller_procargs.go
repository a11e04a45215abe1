package main

import (
	"encoding/binary"
	"strings"
)

// parseProcArgs reads macOS's kern.procargs2: the number of arguments, the program's path,
// padding, the arguments and the environment. It is built everywhere, so that it is tested.
func parseProcArgs(raw []byte) []string {
	if len(raw) < 4 {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(raw))
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(count, len(args))]
}
