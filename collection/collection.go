// Package collection holds the Ansible collection tf_inventory.core, for the binary to install.
package collection

import "embed"

// Files are the collection's.
//
//go:embed galaxy.yml README.md meta/runtime.yml plugins/*/*.py
var Files embed.FS
