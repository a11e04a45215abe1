package ssh

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

const a, b, c = "tf-aaaaaaaaaaaaaaaaaaaa", "tf-bbbbbbbbbbbbbbbbbbbb", "tf-cccccccccccccccccccc"

func hashed(name string) string {
	mac := hmac.New(sha1.New, []byte("salt"))
	mac.Write([]byte(name))
	return "|1|c2FsdA==|" + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func TestAKnownKeyIsNeverReplaced(t *testing.T) {
	keys := HostKeys{a: {"ssh-ed25519 OLD"}}
	text := a + " ssh-ed25519 NEW\n# note\n" + hashed(b) + " ssh-rsa BBB comment\r\n" + c + ",10.0.0.1 ssh-rsa CCC\n" + c + " ssh-rsa CCC\nother ssh-rsa DDD\n"
	keys.Learn([]byte(text), []string{c, b, a})
	testenv.Equal(t, string(keys.KnownHosts()), a+" ssh-ed25519 OLD\n"+b+" ssh-rsa BBB\n"+c+" ssh-rsa CCC\n")
	testenv.Equal(t, keys.Only([]string{b, "gone"}), "map["+b+":[ssh-rsa BBB]]")
}

func TestAJumpIsRedirectedToo(t *testing.T) {
	listing := []byte(`-o HostKeyAlias=` + a + ` -o ProxyCommand="ssh -o HostKeyAlias=` + b + ` gate"`)
	testenv.Equal(t, KeyAliases(listing), "["+a+" "+b+"]")
	testenv.Equal(t, string(RedirectKnownHosts(listing, "/f", func(alias string) bool { return alias == b })),
		`-o HostKeyAlias=`+a+` -o ProxyCommand="ssh -o HostKeyAlias=`+b+` -o HashKnownHosts=no -o UserKnownHostsFile=/f gate"`)
}

func TestARecordCannotAddALine(t *testing.T) {
	valid := []bool{HostKeys{a: {"ssh-rsa AAA"}}.AreValid(), HostKeys{a: {"ssh-rsa AAA\n* ssh-rsa BBB"}}.AreValid(), HostKeys{"*": {"ssh-rsa AAA"}}.AreValid()}
	testenv.Equal(t, valid, "[true false false]")
}
