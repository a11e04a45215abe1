// Package trace holds the records that the stages keep of their decisions.
package trace

import "github.com/tf-inventory/tf-inventory/mapping"

// An Exclusion says why something is not a host. The zero value excludes nothing.
type Exclusion struct {
	Verdict mapping.Verdict
	Reason  string
}

// A Remark is a verdict on something in a state.
type Remark struct {
	Source  string
	Subject string // a Terraform address, or output.NAME
	Key     string // of the config, if the remark is on that
	Verdict mapping.Verdict
	Reason  string
}

// A Note says where one part of a host came from. It holds no secret.
type Note struct {
	About  mapping.Aspect
	Key    string // the group, variable or rule
	Reason string
}

// Blame returns err as an error in the rule at key.
func Blame(key string, err error) error { return &mapping.RuleError{Key: key, Err: err} }
