package secret

import (
	"slices"
	"strings"
	"unicode"
)

// stems give a name away wherever they stand in it, with separators removed.
var stems = []string{
	"password", "passwd", "passphrase", "secret", "token", "credential", "privatekey", "apikey", "accesskey",
	"accountkey", "sharedkey", "authkey", "encryptionkey", "masterkey", "sharedaccesssignature",
	"privkey", "tlskey", "sslkey", "gossipkey", "licensekey", "licencekey", "signingkey", "encryptkey", "unsealkey", "joinkey",
	"activationkey", "productkey", "clientkey", "hmackey", "jwtkey", "bearer",
}

// payloads are the names of whole files that hold secrets.
var payloads = []string{"kubeconfig", "userdata", "cloudinit", "cloudconfig", "customdata", "startupscript"}

// Name reports whether a field of this name holds a secret, in any case or
// spelling: db_password, apiKey, user-data, root_pw.
func Name(name string) bool {
	var space [64]byte
	letters, hasShortWord := squeeze(space[:0], name)
	if hasShortWord || len(letters) < len("token") {
		return hasShortWord
	}
	text := string(letters)
	isIn := func(stem string) bool { return strings.Contains(text, stem) }
	return slices.ContainsFunc(stems, isIn) || slices.ContainsFunc(payloads, isIn) || endsInPass(text)
}

// Field reports whether a field is secret by its name, or is some key whose text is random.
// A key may as well be the name of a key pair or of an object, or a public key, none of which is.
func Field(name, text string) bool {
	if Name(name) {
		return true
	}
	if len(text) < len("0123456789abcdef") {
		return false
	}
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "key") && !strings.Contains(name, "pub") && isRandom(text)
}

// isRandom knows hex and base64 by a long run that has a digit, and is no path.
func isRandom(text string) bool {
	if strings.ContainsAny(text, " .:") {
		return false
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(run) >= len("0123456789abcdef") && strings.ContainsAny(run, "0123456789") && (strings.ToLower(run) != run || !strings.Contains(run, "/")) {
			return true
		}
	}
	return false
}

// endsSecretly is a stricter Name, for free text: db.password is one, and PasswordAuthentication is none.
func endsSecretly(name string) bool {
	letters, _ := squeeze(nil, name)
	text := strings.TrimSuffix(string(letters), "s")
	lastWord := name[strings.LastIndexAny(name, "_-.")+1:]
	isEnding := func(stem string) bool { return strings.HasSuffix(text, stem) }
	return slices.ContainsFunc(stems, isEnding) || isEnding("secretkey") || endsInPass(string(letters)) || isShortWord(strings.ToLower(lastWord))
}

// squeeze appends a name's letters in lower case, and says if one of its words is a short word for a secret.
func squeeze(letters []byte, name string) (_ []byte, hasShortWord bool) {
	start := 0 // of the current word
	var previous rune
	for _, r := range name {
		isLetter := r < unicode.MaxASCII && unicode.IsLetter(r)
		if !isLetter || (unicode.IsUpper(r) && unicode.IsLower(previous)) {
			hasShortWord = hasShortWord || isShortWord(string(letters[start:]))
			start = len(letters)
		}
		if isLetter {
			letters = append(letters, byte(unicode.ToLower(r)))
		}
		previous = r
	}
	return letters, hasShortWord || isShortWord(string(letters[start:]))
}

// isShortWord knows what counts only as a word of its own: not bypass, not passthrough.
func isShortWord(word string) bool {
	return word == "pass" || word == "pwd" || word == "pw" || word == "psk"
}

func endsInPass(letters string) bool {
	isOtherWord := strings.HasSuffix(letters, "bypass") || strings.HasSuffix(letters, "compass")
	return strings.HasSuffix(letters, "pwd") || (strings.HasSuffix(letters, "pass") && !isOtherWord)
}
