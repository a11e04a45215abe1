// Package mapping has the rules by which Terraform states become an Ansible inventory,
// and the result and the errors of applying them. The module's root package applies them.
package mapping
