package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// A row's state is one of these two, or the status with which its task ended.
const (
	RowPending task.Status = "pending"
	RowActive  task.Status = "active"
)

// Row is a row of a batch.
type Row struct {
	sheet.Row
	State  task.Status
	TaskID string

	sealed []byte
}

// AddRows adds rows to a batch. If secret is set, they are encrypted.
func (tx *Tx) AddRows(ctx context.Context, batchID string, rows []sheet.Row, secret bool) error {
	var values []string
	var args []any
	for i, row := range rows {
		cells, err := tx.seal(ctx, "batch "+batchID, row.Cells, secret)
		if err != nil {
			return err
		}
		args = append(args, batchID, row.Number, cells)
		values = append(values, fmt.Sprintf("($%d, $%d, $%d)", len(args)-2, len(args)-1, len(args)))
		if len(values) == 20 || i == len(rows)-1 {
			if _, err := tx.exec(ctx, `INSERT INTO batch_rows (batch_id, number, cells) VALUES `+strings.Join(values, ","), args...); err != nil {
				return err
			}
			values, args = values[:0], args[:0]
		}
	}
	return nil
}

// Rows lists a batch's rows after a number, in order: those in a state, or all for "".
func (q Queries) Rows(ctx context.Context, batchID string, state task.Status, after, limit int) ([]Row, error) {
	condition, args := "", []any{batchID, after, limit}
	if state != "" {
		condition, args = "AND state = $4", append(args, state)
	}
	rows, err := all(ctx, q, func(r *Row) []any { return []any{&r.Number, &r.State, &r.TaskID, &r.sealed} },
		`SELECT number, state, task_id, cells FROM batch_rows WHERE batch_id = $1 AND number > $2 `+condition+` ORDER BY number LIMIT $3`, args...)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		if err := q.unseal(ctx, "batch "+batchID, rows[i].sealed, &rows[i].Cells); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Unfinished returns how many of a batch's rows have a task that has not ended, and whether any have none.
func (q Queries) Unfinished(ctx context.Context, batchID string) (active int, pending bool, err error) {
	_, err = all(ctx, q, func(*struct{}) []any { return []any{&active, &pending} }, `SELECT
		(SELECT count(*) FROM batch_rows WHERE batch_id = $1 AND state = 'active'),
		EXISTS (SELECT 1 FROM batch_rows WHERE batch_id = $1 AND state = 'pending')`, batchID)
	return active, pending, err
}

// MarkRow gives a row the state and the task of t.
func (tx *Tx) MarkRow(ctx context.Context, state task.Status, t task.Summary) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = $3, task_id = $4, error_code = $5, warnings = $6 WHERE batch_id = $1 AND number = $2`,
		t.BatchID, t.Row, state, t.TaskID, t.ErrorCode, t.Warnings)
	return err
}

// ReopenRows makes a batch's failed and cancelled rows pending again.
func (tx *Tx) ReopenRows(ctx context.Context, batchID string) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = 'pending', task_id = '', error_code = '', warnings = 0
		WHERE batch_id = $1 AND state IN ('failed', 'cancelled')`, batchID)
	return err
}

// RowCount counts the rows that have one state and error code.
type RowCount struct {
	State          task.Status
	ErrorCode      script.Code
	Rows, Warnings int
}

// CountRows counts a batch's rows.
func (q Queries) CountRows(ctx context.Context, batchID string) ([]RowCount, error) {
	return all(ctx, q, func(c *RowCount) []any { return []any{&c.State, &c.ErrorCode, &c.Rows, &c.Warnings} },
		`SELECT state, error_code, count(*), sum(warnings) FROM batch_rows WHERE batch_id = $1 GROUP BY state, error_code`, batchID)
}
