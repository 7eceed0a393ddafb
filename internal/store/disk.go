package store

import (
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsUnwritable reports whether err says that the database's disk is full, broken or read-only.
func IsUnwritable(err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code() & 0xff // without the extended code
		return code == sqlite3.SQLITE_FULL || code == sqlite3.SQLITE_IOERR || code == sqlite3.SQLITE_READONLY
	}
	const diskFull, readOnly = "53100", "25006"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == diskFull || failure.Code == readOnly)
}

type refusedWrite struct {
	err error
	at  time.Time
}

// Unwritable returns the error of a write that the disk refused lately, or nil. A later write that
// succeeds does not clear it, since a full disk still takes small ones.
func (s *Store) Unwritable() error {
	const remembered = 15 * time.Second
	if last := s.refusedWrite.Load(); last != nil && s.Now().Sub(last.at) < remembered {
		return last.err
	}
	return nil
}
