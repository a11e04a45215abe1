package catalog

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"github.com/tf-inventory/tf-inventory/internal/ansible/static"
	"github.com/tf-inventory/tf-inventory/tfstate"
)

// This file finds the inventories that file resources hold. It reads them from the state, not from disk.

func isFile(resourceType string) bool {
	return resourceType == "local_file" || resourceType == "local_sensitive_file"
}

// ReadsOfFile reports whether an attribute is needed.
func ReadsOfFile(resourceType, attribute string) bool {
	return isFile(resourceType) && slices.Contains([]string{"filename", "content", "sensitive_content", "content_base64"}, attribute)
}

// RendersInventory reports whether a resource writes an inventory, by its path and its text.
func RendersInventory(r *tfstate.Resource) bool {
	if !isFile(r.Type) || r.Data {
		return false
	}
	name := r.Get("filename").Text()
	return static.IsNamedLike(name) && !isOtherKind(name) && static.LooksLike(FileContent(r))
}

// isOtherKind knows the files that lie beside an inventory, and may have sections or an ansible_host too.
func isOtherKind(name string) bool {
	dirs := strings.Split(path.Dir(name), "/")
	isVars := slices.Contains(dirs, "group_vars") || slices.Contains(dirs, "host_vars")
	return isVars || path.Base(name) == "ansible.cfg" || strings.Contains(path.Base(name), "known_hosts")
}

// FileContent returns what a file resource writes, or nothing for another resource.
func FileContent(r *tfstate.Resource) []byte {
	if !isFile(r.Type) {
		return nil
	}
	decoded, _ := base64.StdEncoding.DecodeString(r.Get("content_base64").Text())
	return []byte(cmp.Or(r.Get("content").Text(), r.Get("sensitive_content").Text(), string(decoded)))
}

// IsSensitiveFile reports whether Terraform hides the content.
func IsSensitiveFile(r *tfstate.Resource) bool {
	isContent := func(marked []string) bool {
		return len(marked) > 0 && (marked[0] == "content" || marked[0] == "content_base64")
	}
	return r.Type == "local_sensitive_file" || r.Get("sensitive_content").Text() != "" || slices.ContainsFunc(r.Sensitive, isContent)
}
