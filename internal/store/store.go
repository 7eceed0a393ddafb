// Package store holds all SQL but that of the queue's tables. The same statements run on SQLite and PostgreSQL.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/feedwright/feedwright/internal/kit/linger"
)

// Config says where the database and its key are.
type Config struct {
	// Home is the data folder.
	Home string
	// Database is a postgres:// URL, or empty for SQLite in the data folder.
	Database string
	// SecretKey, if empty, is read from the data folder, and made there on first use.
	SecretKey string
	// ClockAhead, if set, is added to the clock of the database and of [Store.Now], so that tests can skip time.
	ClockAhead func() time.Duration
}

// Store is a database. It is safe for concurrent use, by several processes too.
type Store struct {
	Queries
	reader, writer *sql.DB
	// file is SQLite's. It is empty for PostgreSQL, and for a database in memory.
	file       string
	postgres   *pgx.ConnConfig
	keys       keys
	statements *statements
	clockAhead func() time.Duration
	// ownsSessions is set once no pooler was found to share PostgreSQL's sessions among its clients.
	ownsSessions atomic.Bool
	// refusedWrite is the latest write that the disk did not take.
	refusedWrite atomic.Pointer[refusedWrite]
}

// Open opens a database, and creates or upgrades its tables. An error is a [*Fault].
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{keys: keys{secret: config.SecretKey, home: config.Home}, clockAhead: config.ClockAhead}
	var err error
	if config.Database == "" {
		err = s.openSQLite(config.Home)
	} else {
		err = s.openPostgres(config.Database)
	}
	if err != nil {
		return nil, &Fault{err}
	}
	return s.start(ctx)
}

// OpenInMemory opens a database that ends with the process.
func OpenInMemory(ctx context.Context) (*Store, error) {
	db, err := sql.Open("sqlite", ":memory:?_pragma=foreign_keys(1)")
	if err != nil {
		return nil, &Fault{err}
	}
	db.SetMaxOpenConns(1) // each connection would have its own
	return (&Store{reader: db, writer: db, keys: keys{secret: "nothing is at rest"}}).start(ctx)
}

func (s *Store) start(ctx context.Context) (*Store, error) {
	s.Queries, s.statements = Queries{store: s, read: s.reader, write: s.writer}, newStatements()
	if err := s.migrate(ctx); err != nil {
		_ = s.Close()
		return nil, fault(ctx, fmt.Errorf("cannot open %s: %w", s, err))
	}
	return s, nil
}

func (s *Store) openSQLite(home string) (err error) {
	if home == "" {
		return settingError("home", "this account has no data directory")
	}
	s.file, err = filepath.Abs(filepath.Join(home, "feedwright.db"))
	if err = cmp.Or(err, os.MkdirAll(home, 0o700)); err != nil {
		return settingError("home", fmt.Sprintf("cannot use the data folder: %v", err))
	}
	// FULL, or after a power cut a row that had begun could look as if it never had.
	dsn := "file://" + (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.file), "/")}).EscapedPath() +
		"?_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)&_pragma=journal_size_limit(16777216)"
	if s.writer, err = sql.Open("sqlite", dsn+"&_txlock=immediate"); err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	if s.reader, err = sql.Open("sqlite", dsn+"&_pragma=query_only(1)"); err != nil {
		return errors.Join(err, s.writer.Close())
	}
	s.reader.SetMaxOpenConns(4)
	s.reader.SetMaxIdleConns(4)
	return nil
}

func (s *Store) openPostgres(address string) (err error) {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return settingError("database", "the database must be a postgres:// URL; leave it out to use SQLite in the data folder")
	}
	if s.postgres, err = pgx.ParseConfig(address); err != nil {
		return settingError("database", "the database's address must look like postgres://USER:PASSWORD@HOST:5432/NAME; percent-encode @ : / # in the password")
	}
	if s.postgres.ConnectTimeout == 0 {
		s.postgres.ConnectTimeout = 10 * time.Second
	}
	s.writer = stdlib.OpenDB(*s.postgres, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		err := s.startSession(ctx, conn)
		if err != nil {
			_ = conn.Close(ctx) // the driver would leave it open
		}
		return err
	}))
	s.writer.SetMaxOpenConns(10)
	s.writer.SetMaxIdleConns(10)
	s.writer.SetConnMaxIdleTime(5 * time.Minute)
	s.reader = s.writer
	return nil
}

func (s *Store) startSession(ctx context.Context, conn *pgx.Conn) error {
	if !s.ownsSessions.Load() {
		if err := checkOwnSession(ctx, conn); err != nil {
			return err
		}
		s.ownsSessions.Store(true)
	}
	// A process that freezes inside a transaction must not hold the others' rows for ever.
	// The statements are all short: compiling one would cost twenty times as much as running it.
	// They look for a few live rows among many that have ended. Only a plain index scan marks the dead entries
	// that it passes: any other would read each task that has run since the last vacuum, every time.
	_, err := conn.Exec(ctx, `SET idle_in_transaction_session_timeout = '20s'; SET jit = off;
		SET enable_bitmapscan = off; SET enable_seqscan = off`)
	return err
}

// String names the database, without its password.
func (s *Store) String() string {
	switch {
	case s.postgres != nil:
		return fmt.Sprintf("the PostgreSQL database %s on %s", s.postgres.Database, s.postgres.Host)
	case s.file != "":
		return s.file
	default:
		return "a database in memory"
	}
}

// Connection lends the database to the queue, which has tables of its own. The second result is nil for SQLite.
func (s *Store) Connection() (*sql.DB, *pgx.ConnConfig) { return s.writer, s.postgres }

// Now is this machine's time, by which the chores go.
func (s *Store) Now() time.Time {
	if s.clockAhead == nil {
		return time.Now()
	}
	return time.Now().Add(s.clockAhead())
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return fault(ctx, s.reader.PingContext(ctx)) }

// Tx is a transaction. SQLite has one writer, so inside one use only its own methods, and do nothing slow.
type Tx struct {
	Queries
	SQL *sql.Tx
}

// Update runs change in a transaction, which it commits if change returns nil. It runs change
// again if PostgreSQL rolled it back to undo a deadlock.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) (err error) {
	for range 5 {
		err = s.updateOnce(ctx, change)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != "40P01" {
			break
		}
	}
	return err
}

// commitGrace is how long a transaction outlives its context. If it ended at once, a caller could
// often not tell whether its commit had happened. If it never did, a server that hangs would block a stop.
const commitGrace = 2 * time.Second

func (s *Store) updateOnce(ctx context.Context, change func(*Tx) error) error {
	detached := context.WithoutCancel(ctx)
	lasting, cancel := linger.After(ctx, commitGrace)
	defer cancel()
	if s.postgres == nil {
		lasting = detached // SQLite limits its own waits, and a database in memory would end with its connection
	}
	tx, err := s.writer.BeginTx(lasting, nil)
	if err != nil {
		return s.failed(ctx, cmp.Or(ctx.Err(), err))
	}
	var db connection = tx
	if s.postgres == nil {
		db = compiledTx{tx, s.statements}
		defer s.statements.compileDue(detached, s.writer)
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after a commit, or with the connection
	if err := change(&Tx{Queries{store: s, read: db, write: db}, tx}); err != nil {
		return err
	}
	err = tx.Commit()
	if err != nil && lasting.Err() != nil {
		err = context.DeadlineExceeded // not Canceled, which would say that nothing was changed
	}
	return s.failed(detached, err)
}

// Lock keeps other transactions from taking the same name until this one ends. SQLite's are alone anyway.
func (tx *Tx) Lock(ctx context.Context, name string) error {
	if tx.store.postgres == nil {
		return nil
	}
	_, err := tx.exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || $1, 0))`, name)
	return err
}
