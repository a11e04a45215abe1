package secret

import (
	"strings"
	"testing"
)

func TestName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "password root_pass cipassword adminPass DB_PASSWD user-data userData api_key apiKey private_key_pem kubeconfig cloud-init tokens pass rootpass",
		false: "env bypass passthrough passive compass key_name public_key user name",
	} {
		for name := range strings.FieldsSeq(names) {
			if Name(name) != want {
				t.Errorf("Name(%q) is not %t", name, want)
			}
		}
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]bool{
		"postgres://app:p/w@db/app": true, "see redis://:pw@cache": true, "a https://x b amqp://u:p@h": true, "jdbc:mysql://h/d?password=x": true,
		"-----BEGIN OPENSSH PRIVATE KEY-----": true, "-----BEGIN CERTIFICATE-----": false,
		"API_TOKEN=x": true, "PORT=80": false, "PasswordAuthentication=no": false,
		"https://h:8443/users/@me": false, "ssh://git@h:22/repo": false, "me@example.com": false,
	} {
		if Text(text) != want {
			t.Errorf("Text(%q) is not %t", text, want)
		}
	}
}
