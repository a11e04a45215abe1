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
)

// A Config is what some texts say. Its names and addresses are not checked.
type Config struct {
	Users []User // that have an SSH key
	// DefaultKeys are for the image's own account.
	DefaultKeys []string
	// DropsDefault is set if that account is not made.
	DropsDefault bool
	Addresses    []string // those of the interface with the default route first
}

// A User is an account with its public keys, of which there are none if they come from elsewhere.
type User struct {
	Name string
	Keys []string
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
	return &r.Config
}

type reader struct {
	Config
	budget int // the bytes that may still be unpacked
}

func (r *reader) read(data []byte, depth int) {
	data = bytes.TrimSpace(r.unwrap(data))
	switch {
	case len(data) == 0 || len(data) > maxSize || depth > maxLayers:
	case hasPrefixFold(data, "Content-Type:") || hasPrefixFold(data, "MIME-Version:"):
		r.readParts(data, depth)
	case data[0] == '{' && bytes.Contains(data, []byte(`"ignition"`)):
		r.readIgnition(data)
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
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/cloud-config") { // it needs no first line to say so
			r.readCloudInit(r.unwrap(content), true, depth+1)
		} else {
			r.read(content, depth+1)
		}
	}
}

// addUser merges the mentions of one account.
func (c *Config) addUser(name string, keys []string) {
	const mostUsers = 100 // which keeps the search short
	i := slices.IndexFunc(c.Users, func(u User) bool { return u.Name == name })
	switch {
	case i >= 0:
		c.Users[i].Keys = append(c.Users[i].Keys, keys...)
	case len(c.Users) < mostUsers:
		c.Users = append(c.Users, User{name, keys})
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

func (c *Config) addNetwork(n *network) {
	c.Addresses = append(c.Addresses, n.routed...)
	c.Addresses = append(c.Addresses, n.others...)
}
