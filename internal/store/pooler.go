package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// errSharedSessions refuses what cannot be made safe: the lock around a migration, the time limit on
// a transaction, prepared statements and the queue's LISTEN all belong to a session.
var errSharedSessions = errors.New("its address is that of a connection pooler in transaction or statement mode, and Feedwright needs whole sessions: " +
	"give PostgreSQL's own address, or set pool_mode = session for this database in PgBouncer")

// checkOwnSession must come before anything that changes the session, which may be other programs' too.
func checkOwnSession(ctx context.Context, conn *pgx.Conn) error {
	own, err := serverProcess(ctx, conn)
	if err != nil || own == conn.PgConn().PID() { // a pooler announces a process id that it made up
		return err
	}
	// A full pool of sessions makes a second client wait, which shows nothing.
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	second, err := pgx.ConnectConfig(brief, conn.Config())
	if err == nil {
		defer second.Close(brief)
	}
	// In session mode each client keeps a process to itself. In a busy pool that can seem so by chance, but not for long.
	for round := range 12 {
		if second != nil && round%3 != 0 { // not each time, or two servers that take turns would seem so too
			if process, err := serverProcess(brief, second); err == nil && process == own {
				return errSharedSessions
			}
		}
		switch again, err := serverProcess(ctx, conn); {
		case err != nil:
			return err
		case again != own:
			return errSharedSessions
		}
	}
	return nil
}

// serverProcess prepares no statement, which would stay behind in a shared session.
func serverProcess(ctx context.Context, conn *pgx.Conn) (id uint32, err error) {
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&id)
	return id, err
}

// blamePooler explains a prepared statement that is there twice or is gone, as after a pooler's mode was changed.
func blamePooler(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && (failure.Code == "42P05" || failure.Code == "26000") {
		return fmt.Errorf("%w (%w)", err, errSharedSessions)
	}
	return err
}
