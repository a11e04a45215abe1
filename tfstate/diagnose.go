package tfstate

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/hint"
)

// headSize is how much of the input's start is kept to tell what it really is.
const headSize = 4096

const (
	wrapper = "a CI wrapper printed its own lines around the JSON" + hint.Next +
		"set terraform_wrapper: false (tofu_wrapper for OpenTofu) in the set-up step"
	conflict = "it has git conflict markers" + hint.Next + "resolve the merge"
)

func encryptedBy(tool, command string) string {
	return "it is encrypted by " + tool + hint.Next + "decrypt it into a pipe: " + command + " | tf-inventory -"
}

// diagnose replaces a syntax error's cause with what the file is, if that shows.
func diagnose(err error, head []byte) error {
	var syntax *syntaxError
	if !errors.As(err, &syntax) {
		return err
	}
	if len(head) < headSize && len(bytes.TrimSpace(head)) == 0 {
		return hint.Errorf("it is empty").Hint("run terraform apply first")
	}
	for _, sign := range signs() {
		if (sign.where == atStart && sign.pattern.Match(head)) || (sign.where == culprit && sign.pattern.Match(syntax.near)) {
			syntax.cause = sign.cause
			break
		}
	}
	if syntax.cause == moreAfterEnd {
		syntax.cause = whatFollows(syntax.near)
	}
	syntax.near = nil
	return syntax
}

const cleanOutput = "save only standard output, without 2>&1, and turn off the messages of any wrapper. Or give the Terraform directory as the source"

// whatFollows names the text after the end of a document.
func whatFollows(text []byte) string {
	switch {
	case text[0] == '{' || text[0] == '[' && !logLine().Match(text):
		return moreAfterEnd
	case bytes.Contains(text, []byte("╷")) || bytes.Contains(text, []byte("Warning")):
		return "a warning of Terraform's follows the JSON" + hint.Next +
			"remove the warning's cause, as Terraform 1.15.1 prints warnings to standard output. Otherwise, " + cleanOutput
	}
	return "text that is not JSON, such as a log line, follows the JSON" + hint.Next + cleanOutput
}

var logLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\[([A-Za-z]+\]|\d+[-:/])`) })

// A sign is text that shows what a file is.
type sign struct {
	where   int
	pattern *regexp.Regexp
	cause   string
}

const (
	atStart = iota
	culprit
)

var signs = sync.OnceValue(func() []sign {
	re := regexp.MustCompile
	return []sign{
		{culprit, re(`^(<{7}|={7}|>{7})`), conflict},
		{culprit, re(`^(::(debug|set-output|error|warning)|##\[)`), wrapper},
		{atStart, re(`^\s*(\[command\]|::debug::|##\[)`), wrapper},
		{atStart, re(`^version https://git-lfs`), "it is a Git LFS pointer" + hint.Next + "run git lfs pull"},
		{atStart, re(`^PK\x03\x04`), "it is a binary plan or another zip file" + hint.Next + "pipe it: terraform show -json FILE | tf-inventory -"},
		{atStart, re(`^\s*\$ANSIBLE_VAULT`), encryptedBy("Ansible Vault", "ansible-vault view FILE")},
		{atStart, re(`^\x00*(.\x00+){3}`), "it is UTF-32, or UTF-16 without a byte order mark" + hint.Next + "save it as UTF-8"},
		{atStart, re(`^\x00GITCRYPT`), encryptedBy("git-crypt", "git-crypt smudge <FILE")},
		{atStart, re(`^# STRONGBOX`), encryptedBy("Strongbox", "strongbox -decrypt FILE")},
		{atStart, re(`^(age-encryption\.org|-----BEGIN AGE)`), encryptedBy("age", "age --decrypt FILE")},
		{atStart, re(`^[^{]*ENC\[AES256_GCM`), encryptedBy("SOPS", "sops decrypt FILE")},
		{atStart, re(`^\s*<[!?a-zA-Z]`), "it is a web page, perhaps a login page, and not a state" + hint.Next + "check the address and the credentials"},
		{atStart, re(`^\s*\{\s*"@(level|message|module)"`), "it is the log that plan -json or apply -json prints, and not a plan" + hint.Next +
			"run terraform plan -out tfplan, and save the output of terraform show -json tfplan"},
		{atStart, re(`^[^\n{]*STDOUT[^\n{]*\{`), "Terragrunt has put its log's prefix before each line" + hint.Next + "set TG_TF_FORWARD_STDOUT=true"},
		{culprit, re("^```"), "it has a Markdown fence" + hint.Next + "remove that line"},
		{atStart, re(`^\s*([^\s{["/#]|\[[A-Za-z]+\]|\[\d+[-:/])(?s:.*)\n(\x1b\[0m)?(\{\s*"[^"\n]*"\s*:|\[\s*["{])`),
			"a log line or a warning comes before the JSON, as Terragrunt and version managers print them" + hint.Next + cleanOutput},
		{atStart, re(`(?m)^(# \S+:|\x1b\[\d+m.*)$`), "it is Terraform's human-readable output" + hint.Next + "add -json to the command"},
		{atStart, re(`(?m)^((resource|data|module|provider|variable|output) +"|(terraform|locals) *\{)`),
			"it is Terraform configuration (HCL), not state" + hint.Next + "give its directory as the source"},
		{atStart, re(`^\s*("?[\w-]+"? = |(tolist|tomap|toset)\(|\{\s+"[^"]*" = |\[\s+(\{\s+"[^"]*" = |("[^"]*",\s+)+\]))`),
			`it looks like "terraform output" without -json` + hint.Next + `add -json to the command`},
		{culprit, re(`^(//|/\*|#)`), "JSON has no comments" + hint.Next + "remove this one"},
		{culprit, re(`^[\]}]`), "not valid JSON: unexpected comma or bracket"},
	}
})
