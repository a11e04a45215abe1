//go:build !linux && !darwin

package main

// process sees nothing here.
func process(int) (command []string, parent int) { return nil, 0 }
