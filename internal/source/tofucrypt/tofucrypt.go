// Package tofucrypt decrypts states that OpenTofu encrypted with its pbkdf2
// key provider and its aes_gcm method.
package tofucrypt

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// The file chooses the cost of deriving its key. OpenTofu's default is 600,000.
const maxIterations = 10_000_000

// The reasons that only OpenTofu itself may get further.
var (
	ErrOtherProvider = errors.New("its key does not come from a passphrase alone")
	ErrNoPassphrase  = hint.Errorf("no passphrase is set").Hint("set TF_ENCRYPTION or TF_INVENTORY_PASSPHRASE")
)

// ErrTooCostly refuses a file that would keep any reader busy.
var ErrTooCostly = hint.Errorf("it asks for more than %d rounds of key derivation", maxIterations).Hint("if that is right, pipe it: tofu state pull | tf-inventory -")

type derivation struct {
	Salt       []byte
	Iterations int
	Hash       string `json:"hash_function"`
	KeyLength  int    `json:"key_length"`
}

// Decrypt returns the state in an envelope.
func Decrypt(envelope *tfstate.EncryptedError, keys Keys) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(envelope.Data.Text())
	if err != nil {
		return nil, errors.New("its encrypted_data is damaged")
	}
	var derivations []derivation
	hasOthers, cost := false, 0
	for _, meta := range envelope.Meta.All() { // the names may be aliases, so go by content
		var d derivation
		if text, _ := base64.StdEncoding.DecodeString(meta.Text()); json.Unmarshal(text, &d) != nil || d.Iterations <= 0 || len(d.Salt) == 0 {
			hasOthers = true
			continue
		}
		if cost += min(d.Iterations, maxIterations+1); cost > maxIterations || len(derivations) >= 16 {
			return nil, ErrTooCostly
		}
		derivations = append(derivations, d)
	}
	switch {
	case len(derivations) == 0:
		return nil, ErrOtherProvider
	case len(keys.Passphrases) == 0:
		return nil, ErrNoPassphrase
	}
	for _, d := range derivations {
		for _, passphrase := range keys.Passphrases {
			if plain, ok := d.open(data, passphrase, keys.AAD); ok {
				return plain, nil
			}
		}
	}
	if hasOthers {
		return nil, ErrOtherProvider
	}
	return nil, hint.Errorf("the passphrase is wrong, or the file is damaged").Hint("check TF_ENCRYPTION or TF_INVENTORY_PASSPHRASE")
}

func (d derivation) open(data []byte, passphrase string, aads [][]byte) ([]byte, bool) {
	newHash := map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New}[d.Hash]
	if newHash == nil || d.KeyLength > 32 {
		return nil, false
	}
	key, err := pbkdf2.Key(newHash, passphrase, d.Salt, d.Iterations, d.KeyLength)
	if err != nil {
		return nil, false
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, false
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block) // takes the nonce from the front of the data
	if err != nil {
		return nil, false
	}
	for _, aad := range append(aads, nil) {
		if plain, err := gcm.Open(nil, nil, data, aad); err == nil {
			return plain, true
		}
	}
	return nil, false
}
