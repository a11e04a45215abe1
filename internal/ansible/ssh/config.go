// Package ssh asks ssh what its config files make of a connection.
//
// Only ssh interprets them. As each question starts a process, the files are read just far enough to know which hosts must get the same answer.
package ssh

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tf-inventory/tf-inventory/internal/ansible/connection"
	"github.com/tf-inventory/tf-inventory/internal/child"
	"github.com/tf-inventory/tf-inventory/internal/jsonvar"
	"github.com/tf-inventory/tf-inventory/internal/shell"
)

// Settings are what ssh -G prints, by keyword in lower case. They are nil if there is no ssh, or it refuses the options.
type Settings map[string]string

// A Resolver gives the settings of some keywords. It is safe for concurrent use.
type Resolver struct {
	keywords []string
	slots    chan struct{}
	configs  sync.Map // by the options: a function that returns their blocks
	answers  sync.Map // by the options and the blocks that apply: a function that returns the answer
}

// New takes keywords in lower case.
func New(keywords ...string) *Resolver {
	return &Resolver{keywords: keywords, slots: make(chan struct{}, runtime.NumCPU())}
}

// An answer is what ssh says of one address.
type answer struct {
	address  string
	settings Settings
	files    []string
}

// Resolve returns the settings for a connection's address, user and Args. It leaves out the hostname if that is the address.
func (r *Resolver) Resolve(ctx context.Context, c connection.Connection) Settings {
	options := optionsOf(c)
	key := strings.Join(options, "\x00")
	ask := func() answer { return r.ask(ctx, options, c.Address) }
	config := once(&r.configs, key, func() config { return readConfig(ask().files, r.keywords) })
	shared := once(&r.answers, key+"\x00"+config.classOf(c.Address), ask)
	if shared.settings["hostname"] != "" && shared.address != c.Address { // it may be made from the address
		return ask().settings
	}
	return shared.settings
}

func once[T any](cache *sync.Map, key string, compute func() T) T {
	stored, _ := cache.LoadOrStore(key, sync.OnceValue(compute))
	return stored.(func() T)()
}

// optionsOf leaves out what differs between hosts and changes no other setting.
func optionsOf(c connection.Connection) []string {
	var options []string
	if c.User != "" && !jsonvar.LooksLikeTemplate(c.User) {
		options = append(options, "-l", c.User)
	}
	if jsonvar.LooksLikeTemplate(strings.Join(c.Args, " ")) { // only Ansible can make sense of them
		return options
	}
	for _, o := range connection.ParseOptions(c.Args) {
		if !o.Is("HostKeyAlias") {
			options = append(options, o.Words...)
		}
	}
	return options
}

func (r *Resolver) ask(ctx context.Context, options []string, address string) answer {
	r.slots <- struct{}{}
	defer func() { <-r.slots }()
	cmd := child.Command(ctx, nil, "ssh", slices.Concat([]string{"-G", "-v"}, options, []string{"--", address})...)
	var printed, logged strings.Builder
	cmd.Stdout, cmd.Stderr = &printed, &logged
	a := answer{address: address}
	if child.Run(ctx, cmd) != nil {
		return a
	}
	a.settings = Settings{}
	for line := range strings.Lines(printed.String()) {
		keyword, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if slices.Contains(r.keywords, keyword) && (keyword != "hostname" || !strings.EqualFold(value, address)) {
			a.settings[keyword] = value
		}
	}
	for line := range strings.Lines(logged.String()) {
		if path, isFile := strings.CutPrefix(strings.TrimSpace(line), "debug1: Reading configuration data "); isFile {
			a.files = append(a.files, path)
		}
	}
	return a
}

// StrictChecker returns a function that says whether the user demands that a connection's host key is known already.
func StrictChecker(ctx context.Context) func(connection.Connection) bool {
	const keyword = "stricthostkeychecking"
	r := New(keyword)
	return func(c connection.Connection) bool {
		// The first that the options give is final.
		var given string
		for _, o := range connection.ParseOptions(c.Args) {
			if o.Is(keyword) {
				given = cmp.Or(given, strings.ToLower(o.Value))
			}
		}
		if given == "" {
			given = r.Resolve(ctx, c)[keyword]
		}
		return given == "yes" || given == "true"
	}
}

// KnownHostsFiles returns those in which ssh looks for the user's host keys.
func KnownHostsFiles(ctx context.Context, c connection.Connection) []string {
	const keyword = "userknownhostsfile"
	return shell.Split(New(keyword).ask(ctx, optionsOf(c), c.Address).settings[keyword])
}
