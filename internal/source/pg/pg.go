// Package pg reads Terraform's pg backend, with the driver that Terraform uses.
package pg

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/lib/pq"

	"github.com/tf-inventory/tf-inventory/internal/source/backend"
)

const arguments = "conn_str schema_name table_name index_name skip_schema_creation skip_table_creation skip_index_creation"

type table struct {
	db       *sql.DB
	name     string // quoted
	location string
}

// New returns the pg backend with these arguments.
func New(_ context.Context, args backend.Args) (backend.Backend, error) {
	if err := args.Only(arguments); err != nil {
		return nil, err
	}
	connection := args.String("conn_str", "PG_CONN_STR")
	if err := backend.Require("conn_str", connection+backend.Env("PGHOST", "PGDATABASE")); err != nil {
		return nil, err
	}
	config, err := pq.NewConfig(connection)
	if err != nil {
		return nil, errors.New("conn_str, or a PG variable, is not valid") // its error quotes the password
	}
	connector, err := pq.NewConnectorConfig(config)
	if err != nil {
		return nil, err
	}
	schema := cmp.Or(args.String("schema_name", "PG_SCHEMA_NAME"), "terraform_remote_state")
	name := cmp.Or(args.String("table_name", "PG_TABLE_NAME"), "states") // OpenTofu's
	t := &table{
		db:       sql.OpenDB(connector),
		name:     pq.QuoteIdentifier(schema) + "." + pq.QuoteIdentifier(name),
		location: fmt.Sprintf("postgres://%s:%d/%s/%s.%s/", config.Host, config.Port, config.Database, schema, name),
	}
	t.db.SetMaxOpenConns(4)
	return t, nil
}

func (t *table) Close() error                     { return t.db.Close() }
func (t *table) Location(workspace string) string { return t.location + workspace }

// row runs a query for one row. The driver waits for a silent server whatever
// the context says, so the wait is cut short here.
func row[T any](ctx context.Context, t *table, query string, args ...any) (T, error) {
	type answer struct {
		value T
		err   error
	}
	done := make(chan answer, 1)
	go func() {
		var a answer
		a.err = t.db.QueryRowContext(ctx, query, args...).Scan(&a.value)
		done <- a
	}()
	select {
	case a := <-done:
		return a.value, classify(a.err)
	case <-ctx.Done():
		return *new(T), ctx.Err()
	}
}

func (t *table) Workspaces(ctx context.Context) ([]string, error) {
	names, err := row[pq.StringArray](ctx, t, "SELECT array_agg(name) FROM "+t.name)
	if errors.Is(err, backend.ErrNoState) {
		err = nil
	}
	return names, err
}

func (t *table) Open(ctx context.Context, workspace string) (io.ReadCloser, error) {
	data, err := row[[]byte](ctx, t, "SELECT data FROM "+t.name+" WHERE name = $1", workspace)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

// Holder looks for an advisory lock on the row's id. It records no operation, so a plan blocks too.
func (t *table) Holder(ctx context.Context, workspace string) (*backend.Lock, error) {
	pid, err := row[int](ctx, t, `SELECT l.pid FROM pg_locks l JOIN `+t.name+` s
		ON l.classid::bigint = s.id >> 32 AND l.objid::bigint = s.id & 4294967295
		WHERE s.name = $1 AND l.locktype = 'advisory' AND l.objsubid = 1 AND l.granted
		AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())`, workspace)
	var refusal *pq.Error
	if errors.As(err, &refusal) && refusal.Code == "42501" { // no privilege
		return nil, backend.Status(http.StatusForbidden)
	}
	if err != nil {
		return nil, backend.UnlessAbsent(err)
	}
	return &backend.Lock{Who: fmt.Sprint("the database session ", pid)}, nil
}

func classify(err error) error {
	var server *pq.Error
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows), errors.As(err, &server) && server.Code == "42P01": // no such table
		return backend.ErrNoState
	// Too many connections, a restart, a broken connection.
	case errors.Is(err, driver.ErrBadConn), server != nil && (server.Code == "53300" || strings.HasPrefix(string(server.Code), "57P")):
		return &backend.TransientError{Err: err}
	}
	return backend.Network(err)
}
