package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Text reports whether s holds a PEM private key, a URL with a password, or a
// secret's setting: in an env file, a connection string, YAML, JSON or a command line.
func Text(s string) bool {
	if !strings.ContainsAny(s, "=: ") {
		return false
	}
	isPrivateKey := strings.Contains(s, "PRIVATE KEY") && strings.Contains(s, "-----BEGIN")
	return isPrivateKey || holdsLogin(s) || holdsSetting(s)
}

// holdsLogin looks for USER:PASSWORD@ in a URL, or in the form of Go's MySQL driver.
func holdsLogin(s string) bool {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return unicode.IsSpace(r) || r == '"' }) {
		parts := strings.Split(word, "://")
		if !strings.Contains(word, "@tcp(") {
			parts = parts[1:]
		}
		if slices.ContainsFunc(parts, hasPassword) {
			return true
		}
	}
	return false
}

// hasPassword looks at what follows a URL's scheme.
func hasPassword(url string) bool {
	login, _, hasLogin := strings.Cut(url, "@")
	user, password, _ := strings.Cut(login, ":")
	port, _, hasPath := strings.Cut(password, "/")
	_, err := strconv.Atoi(port)
	isPortAndPath := hasPath && err == nil // as in host:8443/users/@me
	return hasLogin && password != "" && !strings.Contains(user, "/") && !isPortAndPath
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
	if name == "" || !isValue(value) {
		return false
	}
	switch separator {
	case ':':
		// Only a key, not a sentence or an ARN.
		startsLine := strings.HasSuffix(strings.TrimRight(lead, " \t-"), "\n") && strings.HasPrefix(after, " ")
		isQuoted := strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'")
		isHeader := strings.EqualFold(name, "authorization") && (strings.HasPrefix(value, "Bearer ") || strings.HasPrefix(value, "Basic "))
		return isHeader || (startsLine || isQuoted) && endsSecretly(name)
	case ' ':
		return strings.HasPrefix(name, "--") && !strings.HasPrefix(value, "-") && endsSecretly(name)
	}
	if strings.EqualFold(name, "pwd") {
		return !strings.HasPrefix(value, "/") // a shell's is a folder
	}
	isVariable := name == strings.ToUpper(name)
	return endsSecretly(name) || isVariable && Name(name)
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r)
}

// isValue tells a secret from a switch, a blank, or a reference to one.
func isValue(text string) bool {
	end := strings.IndexAny(text+" ", " \t\r\n;&,\"'")
	switch strings.ToLower(text[:end]) {
	case "", "yes", "no", "true", "false", "on", "off", "null", "none":
		return false
	}
	return !strings.HasPrefix(text, "{{")
}

// endsSecretly is a stricter Name, for free text: db.password is one, and PasswordAuthentication is none.
func endsSecretly(name string) bool {
	squeezed := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	isEnding := func(ending string) bool { return strings.HasSuffix(squeezed, ending) }
	if isEnding("pass") {
		return Name(name)
	}
	return slices.ContainsFunc(endings, isEnding)
}

var endings = []string{
	"password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "credentials",
	"privatekey", "apikey", "accesskey", "secretkey", "accountkey", "sharedaccesssignature",
}
