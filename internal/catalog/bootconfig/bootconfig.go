// Package bootconfig reads accounts and static addresses from what a machine is given
// at its first boot: cloud-init's user data and network config, and Ignition.
//
// These texts are full of secrets, and anyone may have written them. Nothing else comes out,
// not even an error: a text that is malformed or too large says nothing.
package bootconfig

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A Config is what some texts say. Its names and addresses are not checked.
type Config struct {
	Users []User // that have an SSH key
	// DefaultKeys are for the image's own account.
	DefaultKeys []string
	// DropsDefault is set if that account is not made.
	DropsDefault bool
	// IsIncomplete is set if a part is elsewhere, so that there may be other users.
	IsIncomplete bool

	// Those of the interface with the default route come first.
	configured []string // by a network config
	written    []string // in files that are written at boot
}

// Addresses returns the static addresses. cloud-init takes no network config from user data.
func (c *Config) Addresses(isUserData bool) []string {
	if isUserData {
		return c.written
	}
	return slices.Concat(c.configured, c.written)
}

// A User is an account with its public keys, of which there are none if they come from elsewhere.
type User struct {
	Name      string
	Keys      []string
	IsDefault bool // it is the image's own account under this name, and gets the cloud's keys too
}

const (
	maxSize   = 1 << 20 // of a text, and of all that is unpacked from it together
	maxLayers = 8       // of encodings and parts within parts
)

// Read returns what a text says, in any of the usual encodings.
func Read(text string) *Config {
	r := &reader{budget: maxSize}
	if len(text) <= 2*maxSize { // base64 is larger than what it holds
		r.read([]byte(text), 0)
	}
	r.readUserData()
	return &r.Config
}

type reader struct {
	Config
	budget int // the bytes that may still be unpacked

	userData *yaml.Node // the parts so far, merged
	appends  bool       // the current part asks that its lists are added to the earlier ones
}

func (r *reader) read(data []byte, depth int) {
	data = bytes.TrimSpace(r.unwrap(data))
	if len(data) == 0 || len(data) > maxSize || depth > maxLayers {
		return
	}
	switch {
	case hasPrefixFold(data, "Content-Type:") || hasPrefixFold(data, "MIME-Version:"):
		r.readParts(data, depth)
	case data[0] == '{' && bytes.Contains(data, []byte(`"ignition"`)):
		r.readIgnition(data)
	case hasPrefixFold(data, "#include"):
		r.IsIncomplete = true
	case !bytes.HasPrefix(data, []byte("#!")):
		r.readCloudInit(data, isCloudConfig(data), depth)
	}
}

func hasPrefixFold(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && strings.EqualFold(string(data[:len(prefix)]), prefix)
}

// unwrap takes off base64 and gzip, as often as they are there.
func (r *reader) unwrap(data []byte) []byte {
	for range maxLayers {
		if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
			data = r.gunzip(data)
			continue
		}
		decoded, err := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(data))
		if err != nil || len(decoded) == 0 {
			return data
		}
		data = decoded
	}
	return nil
}

func (r *reader) gunzip(data []byte) []byte {
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(io.LimitReader(packed, int64(r.budget)+1))
	fits := len(plain) <= r.budget
	r.budget = max(r.budget-len(plain), 0)
	if err != nil || !fits {
		return nil
	}
	return plain
}

// readParts reads a MIME message, as the cloudinit provider writes one.
func (r *reader) readParts(data []byte, depth int) {
	lines := bufio.NewReader(bytes.NewReader(data))
	header, _ := textproto.NewReader(lines).ReadMIMEHeader()
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	parts := multipart.NewReader(lines, parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if err != nil {
			return
		}
		content, _ := io.ReadAll(part)
		r.appends = strings.Contains(part.Header.Get("X-Merge-Type")+part.Header.Get("Merge-Type"), "append")
		switch kind := part.Header.Get("Content-Type"); { // with a type, it needs no first line to say what it is
		case strings.HasPrefix(kind, "text/cloud-config"):
			r.readCloudInit(r.unwrap(content), true, depth+1)
		case strings.HasPrefix(kind, "text/x-include"):
			r.IsIncomplete = true
		default:
			r.read(content, depth+1)
		}
	}
}

// addUser merges the mentions of one account.
func (c *Config) addUser(user User) {
	const mostUsers = 100 // which keeps the search short
	i := slices.IndexFunc(c.Users, func(u User) bool { return u.Name == user.Name })
	switch {
	case i >= 0:
		c.Users[i].Keys = append(c.Users[i].Keys, user.Keys...)
		c.Users[i].IsDefault = c.Users[i].IsDefault || user.IsDefault
	case len(c.Users) < mostUsers:
		c.Users = append(c.Users, user)
	}
}

// A network collects addresses, to put those that have a gateway first.
type network struct{ routed, others []string }

func (n *network) add(hasGateway bool, addresses ...string) {
	if hasGateway {
		n.routed = append(n.routed, addresses...)
	} else {
		n.others = append(n.others, addresses...)
	}
}

func (n *network) addresses() []string { return slices.Concat(n.routed, n.others) }
