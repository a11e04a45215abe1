package sensitive

import (
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/address"
	"github.com/tf-inventory/tf-inventory/internal/secret"
	"github.com/tf-inventory/tf-inventory/internal/stack"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// Copies returns the texts whose unmarked copies stay out of an inventory.
//
// A wrong one would take a variable or a group from the plays. So it has only the values that are
// the reason for their mark, and not all that stands beside such a value in a map.
func Copies(stacks []stack.Stack) secret.Known {
	var known secret.Known
	for m := range markedIn(stacks) {
		if isOpenParameter(m.resource) {
			continue
		}
		isScalar := m.value.Kind() != tfstate.Object && m.value.Kind() != tfstate.List
		isCopied := m.resource != nil && m.resource.Type == "terraform_data" // into its output, without the marks
		countsWhole := isScalar || isCopied || secret.Name(m.name)
		eachText(m.name, m.value, func(name, text string) {
			isNamedSecret := secret.Name(name) && !isWord(text) && !address.IsIP(text)
			if isNamedSecret || (countsWhole && !mayBeName(text)) {
				known.Add(text)
			}
		})
	}
	return known
}

// isOpenParameter is for AWS, which marks the value of every parameter, even an image's id.
func isOpenParameter(r *tfstate.Resource) bool {
	return r != nil && r.Type == "aws_ssm_parameter" && r.Get("type").Text() != "SecureString"
}

// isWord is true of a password such as "postgres", which is also a role's name.
func isWord(text string) bool { return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz") == "" }

// mayBeName is true of an address, a region or a role, which a state has for many reasons.
func mayBeName(text string) bool {
	const longest = len("ap-northeast-1a")
	isPlain := strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	return address.IsIP(strings.Split(text, "/")[0]) || isPlain && (len(text) <= longest || strings.Contains(text, "."))
}
