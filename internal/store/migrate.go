package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const formatTable = "feedwright_format"

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	names, err := fs.Glob(files, "*.sql")
	if err != nil {
		return err
	}
	if current, err := s.hasFormat(ctx, len(names)); current || err != nil {
		return err
	}
	return s.Exclusively(ctx, func() error {
		if current, err := s.hasFormat(ctx, len(names)); current || err != nil {
			return err
		}
		dialect := goose.DialectPostgres
		if s.postgres == nil {
			dialect = goose.DialectSQLite3
			if err := s.prepareFile(ctx); err != nil {
				return err
			}
		}
		provider, err := goose.NewProvider(dialect, s.writer, files, goose.WithTableName(formatTable))
		if err != nil {
			return err
		}
		// This can be repeated, and comes first so that a crash cannot leave it undone.
		if format, err := provider.GetDBVersion(ctx); err != nil {
			return err
		} else if format == 1 {
			if err := s.hideFormat1Secrets(ctx); err != nil {
				return err
			}
		}
		_, err = provider.Up(ctx)
		return err
	})
}

// hasFormat only reads, so a database from a newer release stays as it is.
func (s *Store) hasFormat(ctx context.Context, want int) (bool, error) {
	exists := `SELECT count(*) FROM sqlite_master WHERE name = '` + formatTable + `'`
	if s.postgres != nil {
		exists = `SELECT count(to_regclass('` + formatTable + `'))`
	}
	var tables, format int
	err := s.writer.QueryRowContext(ctx, exists).Scan(&tables)
	if err == nil && tables > 0 {
		err = s.writer.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+formatTable).Scan(&format)
	}
	if format > want {
		return false, fmt.Errorf("a newer Feedwright has brought it to format %d, and this one reads up to %d. Nothing was changed: upgrade Feedwright", format, want)
	}
	return format == want, err
}

func (s *Store) prepareFile(ctx context.Context) error {
	if s.file == "" {
		return nil
	}
	_ = os.Chmod(s.file, 0o600) // some file systems have no modes
	_, err := s.writer.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL`)
	return err
}

// Exclusively runs change, which alters tables, while no other process does.
func (s *Store) Exclusively(ctx context.Context, change func() error) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	switch {
	case s.postgres != nil:
		conn, err := s.writer.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		const key = `hashtextextended(current_schema() || ' tables', 0)`
		if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_lock(`+key+`)`); err != nil {
			return err
		}
		defer conn.ExecContext(context.WithoutCancel(ctx), `SELECT pg_advisory_unlock(`+key+`)`) //nolint:errcheck // a broken connection has let go too
	case s.file != "":
		lock := flock.New(s.file + ".lock")
		if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return err
		}
		defer lock.Close()
	}
	return change()
}
