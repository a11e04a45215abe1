//go:build !linux && !darwin

package caller

// process sees nothing here.
func process(int) (command []string, parent int) { return nil, 0 }
