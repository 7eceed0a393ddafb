// Package storetest gives tests empty databases of both kinds.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/feedwright/feedwright/internal/store"
)

// Variable holds the URL of a PostgreSQL server on which tests may create schemas.
const Variable = "TEST_POSTGRES"

// Each runs test twice, in parallel: with a new SQLite database and with a new PostgreSQL one.
func Each(t *testing.T, test func(*testing.T, store.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{Home: t.TempDir()})
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, store.Config{Home: t.TempDir(), Database: Postgres(t)})
	})
}

// Postgres returns the URL of an empty schema, which is dropped after the test.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv(Variable)
	address, err := url.Parse(server)
	if server == "" || err != nil {
		t.Fatalf("%s must be the URL of a PostgreSQL server. 'make test' starts one; so does 'scripts/with-postgres.sh go test ./...'", Variable)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	run := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		conn, err := pgx.Connect(ctx, server)
		if err == nil {
			defer conn.Close(ctx)
			_, err = conn.Exec(ctx, statement)
		}
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Open opens a store, and closes it after the test.
func Open(t testing.TB, config store.Config) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}
