package tofucrypt

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/tf-inventory/tf-inventory/internal/dev/testenv"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// The tests in e2e decrypt what OpenTofu itself wrote.

func sealed(t *testing.T, iterations int) *tfstate.EncryptedError {
	key, err := pbkdf2.Key(sha256.New, "right", []byte("salt"), 1, 32)
	testenv.Check(t, err)
	block, _ := aes.NewCipher(key)
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	meta, _ := json.Marshal(derivation{[]byte("salt"), iterations, "sha256", 32})
	text, _ := json.Marshal(map[string]any{"encryption_version": "v0", "meta": map[string]any{"k": meta}, "encrypted_data": gcm.Seal(nil, nil, []byte("plain"), nil)})
	var envelope *tfstate.EncryptedError
	if _, err := tfstate.Read(bytes.NewReader(text), nil); !errors.As(err, &envelope) {
		t.Fatal(err)
	}
	return envelope
}

func TestDecrypt(t *testing.T) {
	testenv.InTree(t, map[string]string{"main.tf": "terraform {\n encryption {\n key_provider \"pbkdf2\" \"k\" {\n passphrase = var.p\n}\n}\n}"})
	for passphrase, want := range map[string]string{"right": "plain<nil>", "wrong": "the passphrase is wrong", "": "no passphrase"} {
		t.Setenv("TF_VAR_p", passphrase)
		keys, err := FindKeys(".")
		testenv.Check(t, err)
		plain, err := Decrypt(sealed(t, 1), keys)
		testenv.Has(t, fmt.Sprint(string(plain), err), want)
	}
	_, err := Decrypt(sealed(t, maxIterations+1), Keys{})
	testenv.Equal(t, errors.Is(err, ErrTooCostly), "true")
}
