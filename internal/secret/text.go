package secret

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tf-inventory/tf-inventory/internal/words"
)

// Text reports whether s holds a private key, a token, a URL that grants access, a command that passes
// a password, or a secret's setting: in an env file, a connection string, YAML, JSON or a command line.
func Text(s string) bool {
	if !strings.ContainsAny(s, "=: ") {
		return isToken(s)
	}
	if strings.Contains(s, "PRIVATE KEY") && strings.Contains(s, "-----BEGIN") {
		return true
	}
	s = withoutTemplates(s)
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '\'' })
	return slices.ContainsFunc(words, grantsAccess) || passesPassword(words) || holdsSetting(s)
}

// hole stands for a template, which fetches its value from elsewhere.
const hole = "\x00"

var (
	templatePattern = words.LazyRegexp(`(?s)\{\{.*?\}\}|\{%.*?%\}`)
	// The text that a template starts with or falls back on is the user's own.
	ownTextPattern = words.LazyRegexp(`(?:^\{\{-?|\b(?:default|d)\(|\belse\b|\bor\b)\s*['"]([^'"]+)`)
)

// withoutTemplates leaves what the user wrote out, with a hole for each template.
func withoutTemplates(s string) string {
	if !strings.Contains(s, "{{") && !strings.Contains(s, "{%") {
		return s
	}
	return templatePattern().ReplaceAllStringFunc(s, func(template string) string {
		if own := ownTextPattern().FindStringSubmatch(template); own != nil {
			return own[1]
		}
		return hole
	})
}

// isValue tells a secret from a switch, a blank, or a reference to one.
func isValue(text string) bool {
	switch strings.ToLower(text) {
	case "", "yes", "no", "true", "false", "on", "off", "null", "none":
		return false
	}
	isWordy := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !strings.Contains(text, hole) || strings.ContainsFunc(text, isWordy)
}

// tokenPrefixes are how services mark their tokens, and crypt its hashes.
var tokenPrefixes = []string{
	"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "glrt-", "xoxb-", "xoxp-", "hvs.", "dop_v1_", "tskey-",
	"AGE-SECRET-KEY-", "SWMTKN-", "eyJhbGci", "$6$", "$5$", "$y$", "$2a$", "$2b$", "$2y$",
}

func isToken(word string) bool {
	const shortest = 24
	if len(word) < shortest {
		return false
	}
	hasPrefix := slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
	return hasPrefix || strings.Contains(word, ".atlasv1.")
}

// grantsAccess looks at a word for a token, a login in a URL or in the form of Go's MySQL driver, and a signed URL.
func grantsAccess(word string) bool {
	if isToken(word[strings.LastIndexByte(word, '=')+1:]) || (strings.Contains(word, "@tcp(") && hasLogin("", word)) {
		return true
	}
	parts := strings.Split(word, "://")
	for i := 1; i < len(parts); i++ {
		if hasLogin(parts[i-1], parts[i]) || isWebhook(parts[i]) {
			return true
		}
	}
	return isSigned(strings.ToLower(word))
}

// hasLogin looks at what follows a URL's scheme. Over HTTP, a token goes in the user's place.
func hasLogin(scheme, rest string) bool {
	login, _, found := strings.Cut(rest, "@")
	user, password, hasPassword := strings.Cut(login, ":")
	if !found || strings.ContainsAny(user, "/?#") {
		return false
	}
	if !hasPassword || password == "" {
		isHTTP := strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https")
		return isHTTP && user != "git" && isValue(user)
	}
	port, _, hasPath := strings.Cut(password, "/")
	_, err := strconv.Atoi(port)
	isPortAndPath := hasPath && (err == nil || port == hole) // as in host:8443/users/@me
	return !isPortAndPath && (password != hole || isToken(user))
}

func isWebhook(rest string) bool {
	starts := []string{"hooks.slack.com/", "discord.com/api/webhooks/"}
	isKnown := slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(rest, start) })
	return (isKnown || strings.Contains(rest, ".webhook.office.com/")) && !strings.HasSuffix(rest, hole)
}

// isSigned knows the parameters of Azure's, AWS's and Google's signed URLs.
func isSigned(word string) bool {
	return slices.ContainsFunc([]string{"?sig=", "&sig=", "signature="}, func(parameter string) bool {
		_, signature, found := strings.Cut(word, parameter)
		return found && strings.ContainsAny(word, "?&") && isValue(firstValue(signature))
	})
}

// passwordOptions gives the short option by which a program takes a password.
var passwordOptions = map[string]string{
	"sshpass": "-p", "mongo": "-p", "mongosh": "-p", "mongodump": "-p", "mongorestore": "-p", "login": "-p",
	"redis-cli": "-a", "valkey-cli": "-a", "ipmitool": "-P", "sqlcmd": "-P", "ldapsearch": "-w", "ldapadd": "-w", "ldapmodify": "-w",
}

// passesPassword looks at the words of a command line.
func passesPassword(words []string) bool {
	program := ""
	for i, word := range words {
		name := path.Base(word[strings.LastIndexByte(word, '=')+1:]) // as in ProxyCommand=sshpass
		isMySQL := strings.HasPrefix(name, "mysql") || strings.HasPrefix(name, "mariadb")
		switch {
		case name == "chpasswd" && slices.Contains(words[:i], "echo"):
			return true
		case isMySQL && program != "mysql":
			program = "mysql"
		case passwordOptions[name] != "" || name == "curl" || name == "ssh":
			program = name
		case isPasswordOption(program, word, words[min(i+1, len(words)-1)]):
			return true
		}
	}
	return false
}

func isPasswordOption(program, word, next string) bool {
	// An option's value is attached to it, or is the next word.
	valueOf := func(option string) string {
		value, isOption := strings.CutPrefix(word, option)
		switch {
		case !isOption || option == "":
			return ""
		case value == "" && next != word:
			return next
		}
		return value
	}
	switch program {
	case "mysql": // a bare -p prompts
		return word != "-p" && isValue(valueOf("-p"))
	case "curl":
		_, password, _ := strings.Cut(valueOf("-u")+valueOf("-U")+valueOf("--user")+valueOf("--proxy-user"), ":")
		return isValue(password)
	}
	return isValue(valueOf(passwordOptions[program]))
}

// longestName bounds how far back a name is looked for, which keeps the search linear.
const longestName = 80

func holdsSetting(s string) bool {
	for i := range len(s) {
		if s[i] != '=' && s[i] != ':' && s[i] != ' ' {
			continue
		}
		before := s[max(i-longestName, 0):i]
		if i <= longestName {
			before = "\n" + before
		}
		if isSecretSetting(before, s[i], s[i+1:min(i+longestName, len(s))]) {
			return true
		}
	}
	return false
}

// isSecretSetting looks at the text on both sides of a separator.
func isSecretSetting(before string, separator byte, after string) bool {
	named := strings.TrimRight(before, " \t\"'")
	lead := strings.TrimRightFunc(named, isNameRune)
	name := named[len(lead):]
	value := strings.TrimLeft(after, " \t\"'")
	if name == "" || !isValue(firstValue(value)) {
		return false
	}
	switch separator {
	case ':':
		// Only a key, not a sentence or an ARN.
		startsLine := strings.HasSuffix(strings.TrimRight(lead, " \t-"), "\n") && strings.HasPrefix(after, " ")
		isQuoted := strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
		isHeader := (strings.HasSuffix(lead, `"`) || strings.HasSuffix(lead, "'")) && strings.HasPrefix(after, " ")
		if strings.EqualFold(name, "authorization") {
			_, credentials, _ := strings.Cut(value, " ")
			return isValue(firstValue(credentials))
		}
		return (startsLine || isQuoted || isHeader) && endsSecretly(name)
	case ' ':
		return strings.HasPrefix(name, "--") && !strings.HasPrefix(value, "-") && endsSecretly(name)
	}
	if strings.EqualFold(name, "pwd") || name == "OLDPWD" {
		return !strings.HasPrefix(value, "/") // a shell's is a directory
	}
	isVariable := name == strings.ToUpper(name)
	return endsSecretly(name) || (isVariable && Name(name))
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
}

// firstValue cuts text where the next setting starts. A delimiter that no setting follows is part of the value.
func firstValue(text string) string {
	word := text[:strings.IndexAny(text+" ", " \t\r\n\"'")]
	end := strings.IndexAny(word, ";&,")
	if end < 0 || (end == 0 && len(word) > 1 && !strings.Contains(word, "=")) {
		return word
	}
	return word[:end]
}
