// Package remote reads Terraform's remote backend and cloud block: HCP
// Terraform, Terraform Enterprise, and services with the same API.
package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tf-inventory/tf-inventory/internal/hint"
	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

type organization struct {
	client *http.Client
	api    *url.URL
	header http.Header
	name   string

	// Which of its workspaces are ours: one by name, those with a prefix, or those with tags.
	only, prefix, project string
	tags                  map[string]string
	isCloud               bool

	mu      sync.Mutex
	listed  []string
	fetched sync.Map // each workspace's resource, by its name here
}

// NewRemote returns the remote backend with these arguments.
func NewRemote(ctx context.Context, args backend.Args) (backend.Backend, error) {
	chosen := args.Block("workspaces")
	o := &organization{name: args.String("organization"), only: chosen.String("name"), prefix: chosen.String("prefix")}
	if err := backend.Require("organization", o.name, "workspaces", o.only+o.prefix); err != nil {
		return nil, err
	}
	return o, o.connect(ctx, args, args.String("hostname"))
}

// NewCloud returns the backend of a cloud block with these arguments.
func NewCloud(ctx context.Context, args backend.Args) (backend.Backend, error) {
	chosen := args.Block("workspaces")
	o := &organization{
		name: args.String("organization", "TF_CLOUD_ORGANIZATION"), isCloud: true,
		only: chosen.String("name"), project: chosen.String("project", "TF_CLOUD_PROJECT"), tags: map[string]string{},
	}
	// The working directory's record wraps the tags with their type.
	name := "tags"
	if wrapped := chosen.Block(name); len(wrapped.Values) == 2 && wrapped.Values["type"] != nil && wrapped.String("value") == "" {
		chosen, name = wrapped, "value"
	}
	for _, tag := range chosen.Strings(name) {
		o.tags[tag] = ""
	}
	for key := range chosen.Block(name).Values {
		o.tags[key] = chosen.Block(name).String(key)
	}
	if err := backend.Require("organization", o.name); err != nil {
		return nil, err
	}
	return o, o.connect(ctx, args, args.String("hostname", "TF_CLOUD_HOSTNAME"))
}

func (o *organization) connect(ctx context.Context, args backend.Args, host string) (err error) {
	if err := args.Only("hostname organization token workspaces"); err != nil {
		return err
	}
	host = strings.ToLower(cmp.Or(host, "app.terraform.io"))
	token := args.String("token")
	if token == "" {
		if token, err = findToken(host, args.IsTofu); err != nil {
			return err
		}
	}
	o.header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"application/vnd.api+json"}}
	if o.client, err = backend.NewClient(backend.TLS{}, func(inner http.RoundTripper) http.RoundTripper { return paced{inner} }); err != nil {
		return err
	}
	discovery := &url.URL{Scheme: "https", Host: host, Path: "/.well-known/terraform.json"}
	services, err := backend.Decode[map[string]any](backend.Get(ctx, o.client, discovery.String(), o.header))
	if err != nil && !errors.Is(err, backend.ErrNoState) {
		return err
	}
	offered := backend.Args{Values: services}
	base := cmp.Or(offered.String("tfe.v2"), offered.String("tfe.v2.1"), offered.String("state.v2"))
	if o.api, err = discovery.Parse(base); err != nil || base == "" || o.api.Scheme != "https" {
		return hint.Errorf("%s does not offer Terraform's remote API", host).Hint(`check "hostname"`)
	}
	return nil
}

// DefaultWorkspace is the one workspace of a cloud block that names it.
func (o *organization) DefaultWorkspace() string {
	if o.isCloud && o.only != "" {
		return o.only
	}
	return backend.Default
}

func (o *organization) remoteName(workspace string) string {
	if o.only != "" && workspace == backend.Default {
		return o.only
	}
	return o.prefix + workspace
}

func (o *organization) Location(workspace string) string {
	return "remote://" + o.api.Host + "/" + o.name + "/" + o.remoteName(workspace)
}

// A resource is an object of the API, with the fields that matter here of any type.
type resource struct {
	ID, Type   string
	Attributes struct {
		Name, Username string
		Locked         bool
		DownloadURL    string `json:"hosted-state-download-url"`
		ExecutionMode  string `json:"execution-mode"`
		Permissions    struct {
			ReadsState *bool `json:"can-read-state-versions"`
		}
		Sensitive bool
		Value     json.RawMessage
	}
	Relationships map[string]struct{ Data any }
}

type document[T any] struct {
	Data     T
	Included []resource
	Meta     struct {
		Pagination struct {
			NextPage int `json:"next-page"`
		}
	}
}

func get[T any](ctx context.Context, o *organization, query url.Values, path ...string) (document[T], error) {
	address := o.api.JoinPath(path...)
	address.RawQuery = query.Encode()
	return backend.Decode[document[T]](backend.Get(ctx, o.client, address.String(), o.header))
}

// getAll returns the resources of every page of a listing.
func (o *organization) getAll(ctx context.Context, query url.Values, path ...string) ([]resource, error) {
	var all []resource
	var pages backend.Pages
	for {
		page, err := get[[]resource](ctx, o, query, path...)
		if err != nil {
			return nil, err
		}
		all = append(all, page.Data...)
		if page.Meta.Pagination.NextPage == 0 {
			return all, nil
		}
		query.Set("page[number]", strconv.Itoa(page.Meta.Pagination.NextPage))
		if err := pages.Next(query.Get("page[number]"), len(page.Data)); err != nil {
			return nil, err
		}
	}
}

func (o *organization) listQuery(ctx context.Context) (url.Values, error) {
	query := url.Values{"page[size]": {"100"}}
	if name := o.only + o.prefix; name != "" {
		query.Set("search[name]", name)
	}
	keys := slices.Sorted(maps.Keys(o.tags))
	for i, key := range keys {
		query.Set("search[tags]", strings.Join(keys, ","))
		if o.tags[key] != "" {
			query.Set(fmt.Sprintf("filter[tagged][%d][key]", i), key)
			query.Set(fmt.Sprintf("filter[tagged][%d][value]", i), o.tags[key])
		}
	}
	if o.project == "" || o.only != "" {
		return query, nil
	}
	projects, err := get[[]resource](ctx, o, url.Values{"filter[names]": {o.project}}, "organizations", o.name, "projects")
	for _, p := range projects.Data {
		if p.Attributes.Name == o.project {
			query.Set("filter[project][id]", p.ID)
			return query, nil
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("there is no project %s", o.project))
}

// Workspaces asks once: with tags, every read needs the list.
func (o *organization) Workspaces(ctx context.Context) (_ []string, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.listed == nil {
		o.listed, err = o.list(ctx)
	}
	return o.listed, err
}

func (o *organization) list(ctx context.Context) ([]string, error) {
	query, err := o.listQuery(ctx)
	if err != nil {
		return nil, err
	}
	workspaces, err := o.getAll(ctx, query, "organizations", o.name, "workspaces")
	if errors.Is(err, backend.ErrNoState) { // the API's answer to a token without access, too
		return nil, fmt.Errorf("there is no organization %s, or the token may not read it", o.name)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, w := range workspaces {
		if name, ours := strings.CutPrefix(w.Attributes.Name, o.prefix); ours && o.only == "" {
			names = append(names, name)
		} else if name == o.only {
			names = append(names, o.DefaultWorkspace())
		}
	}
	if len(names) == 0 { // the list leaves out what the token may not read
		return nil, backend.ErrHidden
	}
	return names, nil
}

func (o *organization) workspace(ctx context.Context, workspace string, query url.Values) (document[resource], error) {
	if o.only != "" && o.remoteName(workspace) != o.only {
		return document[resource]{}, backend.ErrNoState
	}
	w, err := get[resource](ctx, o, query, "organizations", o.name, "workspaces", url.PathEscape(o.remoteName(workspace)))
	if err == nil {
		o.fetched.Store(workspace, w.Data)
	}
	return w, backend.OrHidden(err)
}

// known returns a workspace as it was last fetched, as for its lock.
func (o *organization) known(workspace string) (resource, bool) {
	stored, _ := o.fetched.Load(workspace)
	w, isKnown := stored.(resource)
	return w, isKnown
}

func (o *organization) ownWorkspace(ctx context.Context, workspace string) (resource, error) {
	if len(o.tags) > 0 { // a workspace without the tags is someone else's
		ours, err := o.Workspaces(ctx)
		if err != nil || !slices.Contains(ours, workspace) {
			return resource{}, cmp.Or(err, backend.ErrHidden)
		}
	}
	w, isKnown := o.known(workspace)
	if isKnown {
		return w, nil
	}
	fetched, err := o.workspace(ctx, workspace, nil)
	return fetched.Data, err
}

func (o *organization) RunsLocally(workspace string) bool {
	w, _ := o.known(workspace)
	return w.Attributes.ExecutionMode == "local"
}

func (o *organization) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	w, err := o.ownWorkspace(ctx, workspace)
	if err != nil {
		return nil, err
	}
	version, err := get[resource](ctx, o, nil, "workspaces", w.ID, "current-state-version")
	// The API answers alike for what is absent and what is forbidden.
	allowed := w.Attributes.Permissions.ReadsState
	if errors.Is(err, backend.ErrNoState) && allowed != nil && !*allowed {
		return nil, hint.Errorf("the token may not read its state").
			Hint(`grant the permission to read state versions (can-read-state-versions), or set "hosts_from: [outputs]"`)
	}
	if allowed == nil {
		err = backend.OrHidden(err)
	}
	if err != nil {
		return nil, err
	}
	download, err := o.api.Parse(version.Data.Attributes.DownloadURL)
	if err != nil || version.Data.Attributes.DownloadURL == "" {
		// A state that was just uploaded has no URL for a moment.
		return nil, &backend.TransientError{Patience: 10 * time.Second, Err: hint.Errorf("the state cannot be downloaded").
			Hint("grant the token the permission to read state versions")}
	}
	if download.Scheme != "https" {
		return nil, errors.New("refusing to download the state over plain HTTP")
	}
	header := o.header
	if download.Host != o.api.Host && !strings.HasSuffix(download.Host, "."+o.api.Host) {
		header = nil // the URL is signed
	}
	return backend.Get(ctx, o.client, download.String(), header)
}

func (o *organization) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	w, err := o.workspace(ctx, workspace, url.Values{"include": {"locked_by"}})
	if err != nil || !w.Data.Attributes.Locked {
		return nil, backend.UnlessAbsent(err)
	}
	holder, _ := w.Data.Relationships["locked-by"].Data.(map[string]any)
	id, _ := holder["id"].(string)
	lock := &backend.Lock{Who: id}
	for _, included := range w.Included {
		if included.ID == id {
			lock.Who = cmp.Or(included.Attributes.Username, included.Attributes.Name, id)
		}
	}
	return lock, nil
}
