package tofucrypt

import (
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tf-inventory/tf-inventory/internal/source/workdir"
)

// Keys are what a state may have been encrypted with.
type Keys struct {
	Passphrases []string
	AAD         [][]byte // the methods' additional authenticated data
}

// FindKeys looks in TF_INVENTORY_PASSPHRASE, in TF_ENCRYPTION, and in the
// encryption block of dir, which may be empty. Variables come from TF_VAR_NAME.
func FindKeys(dir string) (Keys, error) {
	var keys Keys
	keys.add(os.Getenv("TF_INVENTORY_PASSPHRASE"))
	if text := strings.TrimSpace(os.Getenv("TF_ENCRYPTION")); text != "" {
		body, err := workdir.Parse("TF_ENCRYPTION", []byte(text), text[0] == '{')
		if err != nil {
			return keys, err
		}
		keys.read(body)
	}
	if dir == "" {
		return keys, nil
	}
	settings, err := workdir.Settings(dir, "encryption")
	for _, body := range settings {
		for _, block := range workdir.Blocks(body, "encryption") {
			keys.read(block.Body)
		}
	}
	return keys, err
}

func (k *Keys) add(passphrase string) {
	if passphrase != "" && !slices.Contains(k.Passphrases, passphrase) {
		k.Passphrases = append(k.Passphrases, passphrase)
	}
}

func (k *Keys) read(body hcl.Body) {
	known := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(workdir.FromEnvironment())}}
	argument := func(block *hcl.Block, name string) any {
		attributes, _ := block.Body.JustAttributes()
		if attributes[name] == nil {
			return nil
		}
		value, _ := workdir.Constant(attributes[name].Expr, known)
		return value
	}
	for _, block := range workdir.Blocks(body, "key_provider", "type", "name") {
		passphrase, _ := argument(block, "passphrase").(string)
		k.add(passphrase)
	}
	for _, block := range workdir.Blocks(body, "method", "type", "name") {
		numbers, _ := argument(block, "aad").([]any)
		var aad []byte
		for _, item := range numbers {
			n, _ := item.(float64)
			aad = append(aad, byte(n))
		}
		if aad != nil {
			k.AAD = append(k.AAD, aad)
		}
	}
}
