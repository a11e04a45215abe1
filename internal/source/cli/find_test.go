package cli

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
)

// releaseServer is a mock of HashiCorp's, with a signing key of its own.
func releaseServer(t *testing.T, tamper bool) (server *httptest.Server, publicKey string) {
	signer, err := openpgp.NewEntity("releases", "", "", nil)
	testenv.Check(t, err)
	var key, archive, signature bytes.Buffer
	armored, _ := armor.Encode(&key, openpgp.PublicKeyType, nil)
	testenv.Check(t, signer.Serialize(armored))
	armored.Close()
	zipped := zip.NewWriter(&archive)
	program, _ := zipped.Create("terraform")
	fmt.Fprint(program, "the program")
	zipped.Close()
	name := fmt.Sprintf("terraform_1.2.3_%s_%s.zip", runtime.GOOS, runtime.GOARCH)
	sums := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive.Bytes()), name)
	testenv.Check(t, openpgp.DetachSign(&signature, signer, strings.NewReader(sums), nil))
	if tamper {
		archive.WriteString("more")
	}
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case strings.HasSuffix(path, "index.json"):
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"name": "terraform", "version": "1.2.3", "shasums": "terraform_1.2.3_SHA256SUMS", "shasums_signature": "terraform_1.2.3_SHA256SUMS.sig", "builds": [
				{"name": "terraform", "version": "1.2.3", "os": %q, "arch": %q, "filename": %q, "url": "http://%s/terraform/1.2.3/%[3]s"}]}`, runtime.GOOS, runtime.GOARCH, name, r.Host)
		case strings.HasSuffix(path, "SUMS"):
			fmt.Fprint(w, sums)
		case strings.HasSuffix(path, ".sig"):
			_, _ = w.Write(signature.Bytes())
		default:
			w.Header().Set("Content-Type", "application/zip")
			_, _ = w.Write(archive.Bytes())
		}
	}))
	t.Cleanup(server.Close)
	return server, key.String()
}

func TestInstall(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "PATH"} {
		t.Setenv(variable, t.TempDir())
	}
	find := func(install string, server *httptest.Server, key string) (string, error) {
		return (&Finder{Install: install, server: server.URL, publicKey: key}).Find(t.Context(), "terraform", "tofu")
	}
	bad, badKey := releaseServer(t, true)
	good, key := releaseServer(t, false)
	if _, err := find("", good, key); err == nil || !strings.Contains(err.Error(), "--install-terraform") {
		t.Errorf("without being asked: %v", err)
	}
	if _, err := find("1.2.3", bad, badKey); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a changed archive: %v", err)
	}
	if _, err := find("1.2.3", good, badKey); err == nil || !strings.Contains(err.Error(), "signature") {
		t.Errorf("another's signature: %v", err)
	}
	for range 2 { // the second time, with no server
		path, err := find("1.2.3", good, key)
		testenv.Check(t, err)
		if content, _ := os.ReadFile(path); string(content) != "the program" {
			t.Errorf("%s holds %q", path, content)
		}
		good.Close()
	}
}
