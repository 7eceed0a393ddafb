package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements keeps SQLite's frequent statements compiled: compiling one costs more than running it.
// PostgreSQL's driver does this by itself.
type statements struct {
	mu       sync.Mutex
	compiled map[string]*sql.Stmt
	uses     map[string]int
	due      []string
}

func newStatements() *statements {
	return &statements{compiled: map[string]*sql.Stmt{}, uses: map[string]int{}}
}

// find returns nil until query has been used a few times, which spares a single command the work.
func (s *statements) find(query string) *sql.Stmt {
	const frequent = 3
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses[query]++; s.uses[query] == frequent {
		s.due = append(s.due, query)
	}
	return s.compiled[query]
}

// compileDue must be called outside a transaction, which holds the only connection.
func (s *statements) compileDue(ctx context.Context, db *sql.DB) {
	s.mu.Lock()
	due := s.due
	s.due = nil
	s.mu.Unlock()
	for _, query := range due {
		if stmt, err := db.PrepareContext(ctx, query); err == nil { //nolint:sqlclosecheck // it is closed with the database
			s.mu.Lock()
			s.compiled[query] = stmt
			s.mu.Unlock()
		}
	}
}

// compiledTx is a transaction that uses the compiled statements.
type compiledTx struct {
	*sql.Tx
	statements *statements
}

func (tx compiledTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	if stmt := tx.statements.find(query); stmt != nil {
		return tx.StmtContext(ctx, stmt).ExecContext(ctx, args...) //nolint:sqlclosecheck // it is closed with the transaction
	}
	return tx.Tx.ExecContext(ctx, query, args...)
}

func (tx compiledTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if stmt := tx.statements.find(query); stmt != nil {
		return tx.StmtContext(ctx, stmt).QueryContext(ctx, args...) //nolint:sqlclosecheck // it is closed with the transaction
	}
	return tx.Tx.QueryContext(ctx, query, args...)
}
