package tfstate

import (
	"bytes"
	"errors"
	"regexp"
)

// headSize is how much of the input's start is kept to tell what it really is.
const headSize = 4096

const (
	wrapper = "a CI wrapper printed its own lines around the JSON; " +
		"set terraform_wrapper: false (tofu_wrapper for OpenTofu) in the set-up step"
	conflict = "it has git conflict markers; resolve the merge"
)

func encryptedBy(tool, command string) string {
	return "it is encrypted by " + tool + "; decrypt it into a pipe: " + command + " | tf-inventory -"
}

// diagnose replaces a syntax error's cause with what the file is, if that shows.
func diagnose(err error, head []byte) error {
	var syntax *syntaxError
	if !errors.As(err, &syntax) {
		return err
	}
	if len(head) < headSize && len(bytes.TrimSpace(head)) == 0 {
		return errors.New("it is empty; has Terraform applied anything yet?")
	}
	for _, sign := range []struct {
		in             []byte
		pattern, cause string
	}{
		{syntax.near, `^(<{7}|={7}|>{7})`, conflict},
		{syntax.near, `^(::(debug|set-output|error|warning)|##\[)`, wrapper},
		{head, `^\s*(\[command\]|::debug::|##\[)`, wrapper},
		{head, `^version https://git-lfs`, "it is a Git LFS pointer; run git lfs pull"},
		{head, `^PK\x03\x04`, "it is a binary plan or another zip file; pipe it: terraform show -json FILE | tf-inventory -"},
		{head, `^\s*\$ANSIBLE_VAULT`, encryptedBy("Ansible Vault", "ansible-vault view FILE")},
		{head, `^\x00GITCRYPT`, encryptedBy("git-crypt", "git-crypt smudge <FILE")},
		{head, `^# STRONGBOX`, encryptedBy("Strongbox", "strongbox -decrypt FILE")},
		{head, `^(age-encryption\.org|-----BEGIN AGE)`, encryptedBy("age", "age --decrypt FILE")},
		{head, `^[^{]*ENC\[AES256_GCM`, encryptedBy("SOPS", "sops decrypt FILE")},
		{head, `^\s*<[!?a-zA-Z]`, "it is a web page, perhaps a login page, and no state; check the address and the credentials"},
		{head, `(?m)^(# \S+:|\x1b\[\d+m.*)$`, "it is Terraform's output for people; add -json to the command"},
		{head, `(?m)^((resource|data|module|provider|variable|output) +"|(terraform|locals) *\{)`,
			"it is Terraform configuration (HCL), not state; give its directory as the source"},
		{head, `^\s*("?[\w-]+"? = |(tolist|tomap|toset)\(|\{\s+"[^"]*" = |\[\s+(\{\s+"[^"]*" = |("[^"]*",\s+)+\]))`,
			`it looks like "terraform output" without -json; add -json to the command`},
		{syntax.near, "^```", "it has a Markdown fence; remove that line"},
		{syntax.near, `^(//|/\*|#)`, "JSON has no comments; remove this one"},
		{syntax.near, `^[\]}]`, "not valid JSON: a comma or a bracket too many"},
	} {
		if regexp.MustCompile(sign.pattern).Match(sign.in) {
			syntax.cause = sign.cause
			break
		}
	}
	syntax.near = nil
	return syntax
}
