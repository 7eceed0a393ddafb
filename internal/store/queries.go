package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Queries are the statements that a [Store] and a [Tx] both have.
type Queries struct {
	store       *Store
	read, write connection
}

type connection interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// prepare fills in {now}, the database's own clock, by which machines whose clocks differ agree on leases.
func (q Queries) prepare(query string, args []any) (string, []any) {
	now := `CAST(unixepoch('subsec') * 1000 AS INTEGER)`
	if q.store.postgres != nil {
		now = `CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)`
	}
	if ahead := q.store.clockAhead; ahead != nil {
		now = fmt.Sprintf("(%s + %d)", now, ahead().Milliseconds())
	}
	values := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			values[i] = strings.ToValidUTF8(strings.ReplaceAll(arg, "\x00", "\uFFFD"), "\uFFFD")
		case time.Time:
			values[i] = millis(arg)
		case json.RawMessage:
			values[i] = []byte(arg)
		default:
			values[i] = arg
		}
	}
	return strings.ReplaceAll(query, "{now}", now), values
}

// exec returns the number of rows that it changed.
func (q Queries) exec(ctx context.Context, query string, args ...any) (int, error) {
	query, args = q.prepare(query, args)
	result, err := q.write.ExecContext(ctx, query, args...)
	if err != nil {
		return 0, q.failed(ctx, err)
	}
	n, err := result.RowsAffected()
	return int(n), q.failed(ctx, err)
}

// execOn is exec for a statement that must find its one row.
func (q Queries) execOn(ctx context.Context, kind, name, query string, args ...any) error {
	n, err := q.exec(ctx, query, args...)
	if err == nil && n == 0 {
		return &NotFoundError{kind, name}
	}
	return err
}

func (q Queries) failed(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", q.store, blamePooler(err))
	if IsUnwritable(err) {
		q.store.refusedWrite.Store(&refusedWrite{err, q.store.Now()})
	}
	return fault(ctx, err)
}

// all returns every row. fields lists where a row's columns go. A statement other than SELECT may write.
func all[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) ([]T, error) {
	db := q.write
	if strings.HasPrefix(query, "SELECT") {
		db = q.read
	}
	query, args = q.prepare(query, args)
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, q.failed(ctx, err)
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, q.failed(ctx, err)
		}
		items = append(items, item)
	}
	if err := rows.Err(); err != nil {
		return nil, q.failed(ctx, err)
	}
	return items, nil
}

// one returns the row of the thing called name, or a [*NotFoundError].
func one[T any](ctx context.Context, q Queries, kind, name string, fields func(*T) []any, query string, args ...any) (item T, err error) {
	items, err := all(ctx, q, fields, query, args...)
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, &NotFoundError{kind, name}
	}
	return items[0], nil
}

// scalar returns the first row's only column, or zero if there is no row.
func scalar[T any](ctx context.Context, q Queries, query string, args ...any) (value T, err error) {
	values, err := all(ctx, q, itself[T], query, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

func itself[T any](value *T) []any { return []any{value} }

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

type scanner func(column any) error

func (s scanner) Scan(column any) error { return s(column) }

func asTime(into *time.Time) sql.Scanner {
	return scanner(func(column any) error {
		if ms, _ := column.(int64); ms != 0 {
			*into = time.UnixMilli(ms).UTC()
		}
		return nil
	})
}

// asJSON leaves into as it is for NULL.
func asJSON(into any) sql.Scanner {
	return scanner(func(column any) error {
		if encoded, _ := column.([]byte); len(encoded) > 0 {
			return json.Unmarshal(encoded, into)
		}
		return nil
	})
}

func asRaw(into *json.RawMessage) any { return (*[]byte)(into) }
