package secret

import (
	"strings"
	"testing"

	"github.com/tf-inventory/tf-inventory/inventory"
)

func TestName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "password root_pass cipassword adminPass DB_PASSWD user-data userData api_key apiKey private_key_pem kubeconfig cloud-init tokens pass rootpass db_pwd root_pw psk dbPwd rootpwd preshared_key",
		false: "env bypass passthrough passive compass upward pwned key_name public_key user name",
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

func TestSecretsInsideLongerText(t *testing.T) {
	for text, want := range map[string]bool{
		"A=1\nDB_PASSWORD=x": true, "export API_KEY='x'": true, "Server=h;Password=x": true, "host=h password=x": true, "Uid=u;Pwd=x;": true,
		"db.password = x": true, "a: 1\n  admin_password: x": true, `{"token":"x"}`: true, "run --password x": true, "u:p@tcp(h:3306)/d": true,
		"Authorization: Bearer x": true, "AccountName=a;AccountKey=x": true, "https://h/?access_token=x": true, strings.Repeat("a ", 200) + "secret=x": true,

		"passive=yes bypass=no": false, "use_token=true": false, "PWD=/home/me": false, "password=": false, "password={{ vault }}": false,
		"arn:aws:secretsmanager:r:1:secret:name": false, "ask for the password: call us": false, "--ask-pass --check": false, "token_ttl=5": false,
	} {
		if Text(text) != want {
			t.Errorf("Text(%q) is not %t", text, want)
		}
	}
}

func TestCommandsAndURLs(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {
			`-o ProxyCommand="sshpass -p x ssh -W %h:%p gate"`, "-o ProxyCommand=sshpass -px ssh gate", "/usr/bin/mysqldump -uroot -px shop",
			"curl -u a:x http://h/", "curl --user 'a:x' h", "curl -H 'X-Api-Key: x' h", "redis-cli -a x", "docker login -u a -p x", "echo a:x | chpasswd",
			"https://x@host/repo.git", "https://a.blob.core.windows.net/c?sv=1&sig=x", "https://b.s3.amazonaws.com/k?X-Amz-Signature=x",
			"https://hooks.slack.com/services/T/B/x", "ghp_" + strings.Repeat("x", 36), "password=&x", "postgres://app:x@{{ host }}:{{ port }}/db",
			"password=x-{{ env }}", "password={{ given | default('x') }}",
		},
		false: {
			"ssh -p 2200 gate", "sshpass -f file ssh -p 22 gate", "sshpass -p {{ vault }} ssh gate", "mysql -uroot -p shop", "mysql -h mysql -P3306",
			"curl -u a http://h/", "curl -u a:{{ vault }} h", "https://git@host/repo.git", "https://{{ token }}@host/", "https://h/?to=me@example.com",
			"password=&user=a", "https://h:{{ port }}/users/@me", "Authorization: Bearer {{ vault }}", "ghp_",
		},
	} {
		for _, text := range texts {
			if Text(text) != want {
				t.Errorf("Text(%q) is not %t", text, want)
			}
		}
	}
}

func TestKnownTextsAreFoundAnywhere(t *testing.T) {
	known := Known{}
	known.Add("a/b+c=d")
	known.Add("admin")
	if !known.AreIn([]any{inventory.Map{{Key: "options", Value: "--join xa/b+c=dy"}}}) || known.AreIn("admin a/b+c=") {
		t.Error("only the long text counts, and only whole")
	}
}

func TestVariable(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  bool
	}{
		{"ansible_password", "x", true},
		{"ansible_become_pass", int64(1234), true},
		{"db", inventory.Map{{Key: "users", Value: []any{inventory.Map{{Key: "password", Value: "x"}}}}}, true},
		{"url", "postgres://u:p@h", true},
		{"aws_secret_key", "/x", true},
		{"ansible_password", inventory.Template("{{ vault_x }}"), false},
		{"url", inventory.Template("postgres://u:{{ p }}@h"), false},
		{"ansible_ssh_private_key_file", "key.pem", false},
		{"private_key", "~/.ssh/id", false},
		{"use_token", true, false},
		{"ansible_password", "&x", true},
		{"ansible_password", ";", true},
		{"ansible_password", "no x", true},
		{"db_password", inventory.Template("x-{{ env }}"), true},
		{"db_password", inventory.Template("{{ 'x' | password_hash }}"), true},
		{"db_password", inventory.Template("{{ a }}-{{ lookup('env', 'B') }}"), false},
		{"private_key", inventory.Template("{{ playbook_dir }}/id"), false},
		{"ansible_user", "x", false},
	} {
		if Variable(c.name, c.value) != c.want {
			t.Errorf("Variable(%s, %v) is not %t", c.name, c.value, c.want)
		}
	}
}

func TestAKeyIsSecretByItsKindOrItsLooks(t *testing.T) {
	const random = "q9Zk3VtX0bLm7RwYc2Hd8Q=="
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"tls_key", "x", true}, {"wg_privkey", "x", true}, {"gossipKey", "x", true}, {"license_key", "x", true}, {"bearer", "x", true},
		{"consul_key", random, true}, {"key", "0123456789abcdef0123", true},
		{"public_key", random, false}, {"ssh_key", "ssh-ed25519 " + random, false}, {"key", "envs/production/network2/state", false},
		{"key", "deploy-key-production-2", false}, {"key_name", random, false},
	} {
		if Field(c.name, c.text) != c.want {
			t.Errorf("Field(%q, %q) is not %t", c.name, c.text, c.want)
		}
	}
}
