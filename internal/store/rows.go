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
	State task.Status
	// TaskID is its latest attempt. A pending row has one only while it waits for a retry.
	TaskID string
	// ErrorCode is that of its last attempt that has ended.
	ErrorCode script.Code
	// Profile is the one that the row names, if any.
	Profile string

	sealed []byte
}

// AddRows adds rows to a batch. If secret is set, they are encrypted.
func (tx *Tx) AddRows(ctx context.Context, batchID string, plan Plan, rows []sheet.Row, secret bool) error {
	var values []string
	var args []any
	for i, row := range rows {
		cells, err := tx.seal(ctx, "batch "+batchID, row.Cells, secret)
		if err != nil {
			return err
		}
		args = append(args, batchID, row.Number, cells, plan.ProfileOf(row))
		values = append(values, fmt.Sprintf("($%d, $%d, $%d, $%d)", len(args)-3, len(args)-2, len(args)-1, len(args)))
		if len(values) == 20 || i == len(rows)-1 {
			if _, err := tx.exec(ctx, `INSERT INTO batch_rows (batch_id, number, cells, profile) VALUES `+strings.Join(values, ","), args...); err != nil {
				return err
			}
			values, args = values[:0], args[:0]
		}
	}
	return nil
}

// RowFilter chooses one page of a batch's rows. An empty field chooses all.
type RowFilter struct {
	States    []task.Status
	ErrorCode script.Code
	// After is the number of the last row on the previous page.
	After, Limit int
}

// clauses follow a SELECT from batch_rows. The batch's id is $1.
func (f RowFilter) clauses(batchID string) (string, []any) {
	condition, args := "batch_id = $1 AND number > $2", []any{batchID, f.After, f.Limit}
	var states []string
	for _, state := range f.States {
		args = append(args, string(state))
		states = append(states, fmt.Sprintf("$%d", len(args)))
	}
	if len(states) > 0 {
		condition += " AND state IN (" + strings.Join(states, ", ") + ")"
	}
	if f.ErrorCode != "" {
		args = append(args, string(f.ErrorCode))
		condition += fmt.Sprintf(" AND state = 'failed' AND error_code = $%d", len(args))
	}
	return ` FROM batch_rows WHERE ` + condition + ` ORDER BY number LIMIT $3`, args
}

// Attempts lists the tasks of the rows that [Queries.Rows] lists, the oldest first.
func (q Queries) Attempts(ctx context.Context, batchID string, f RowFilter) ([]task.Summary, error) {
	clauses, args := f.clauses(batchID)
	return all(ctx, q, summaryFields, `SELECT `+summaryColumns+` FROM tasks
		WHERE batch_id <> '' AND batch_id = $1 AND batch_row IN (SELECT number`+clauses+`) ORDER BY batch_row, id`, args...)
}

// RowState returns a row without its cells.
func (q Queries) RowState(ctx context.Context, batchID string, number int) (Row, error) {
	return one(ctx, q, "batch", batchID, func(r *Row) []any { return []any{&r.Number, &r.State, &r.TaskID, &r.ErrorCode, &r.Profile} },
		`SELECT number, state, task_id, error_code, profile FROM batch_rows WHERE batch_id = $1 AND number = $2`, batchID, number)
}

// Rows lists a batch's rows in the file's order.
func (q Queries) Rows(ctx context.Context, batchID string, f RowFilter) ([]Row, error) {
	clauses, args := f.clauses(batchID)
	rows, err := all(ctx, q, func(r *Row) []any { return []any{&r.Number, &r.State, &r.TaskID, &r.ErrorCode, &r.Profile, &r.sealed} },
		`SELECT number, state, task_id, error_code, profile, cells`+clauses, args...)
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

// BusyRows counts the active rows that take up a batch's concurrency: not those that name a paused profile and wait for it.
func (q Queries) BusyRows(ctx context.Context, batchID string) (int, error) {
	return scalar[int](ctx, q, `SELECT count(*) FROM batch_rows r WHERE batch_id = $1 AND state = 'active' AND (r.profile = ''
		OR NOT EXISTS (SELECT 1 FROM tasks WHERE id = r.task_id AND status || '' = 'queued' AND NOT `+notPaused+`))`, batchID)
}

// FirstUnpausedRow returns the number of the first pending row that names a profile which is not paused, or 0.
// It jumps through the index from one profile to the next, and so reads none of the rows that wait.
func (q Queries) FirstUnpausedRow(ctx context.Context, batchID string) (int, error) {
	const named = ` FROM batch_rows WHERE batch_id = $1 AND profile <> ''`
	return scalar[int](ctx, q, `WITH RECURSIVE used(name) AS (SELECT min(profile) FROM batch_rows WHERE batch_id = $1 AND profile <> ''
			UNION ALL
			SELECT (SELECT min(profile)`+named+` AND profile > used.name) FROM used WHERE name IS NOT NULL)
		SELECT coalesce(min((SELECT min(number)`+named+` AND profile = used.name AND state = 'pending')), 0)
		FROM used WHERE name NOT IN (SELECT name FROM profiles WHERE paused <> '')`, batchID)
}

// StartRow makes t its row's active attempt.
func (tx *Tx) StartRow(ctx context.Context, t task.Summary) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = 'active', earlier_task_id = task_id, task_id = $3 WHERE batch_id = $1 AND number = $2`,
		t.BatchID, t.Row, t.TaskID)
	return err
}

// ReturnRow undoes StartRow for a task that never began, and leaves the row pending.
func (tx *Tx) ReturnRow(ctx context.Context, t task.Summary) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = 'pending', task_id = earlier_task_id WHERE batch_id = $1 AND number = $2`, t.BatchID, t.Row)
	return err
}

// EndRow gives a row the outcome of its task.
func (tx *Tx) EndRow(ctx context.Context, t task.Summary) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = $3, task_id = $4, error_code = $5, warnings = $6 WHERE batch_id = $1 AND number = $2`,
		t.BatchID, t.Row, t.Status, t.TaskID, t.ErrorCode, t.Warnings)
	return err
}

// ReopenRows makes a batch's rows in a state pending again. Each keeps its last attempt.
func (tx *Tx) ReopenRows(ctx context.Context, batchID string, state task.Status) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = 'pending' WHERE batch_id = $1 AND state = $2`, batchID, state)
	return err
}

// CloseReopenedRows undoes ReopenRows for the rows that have not been started since.
func (tx *Tx) CloseReopenedRows(ctx context.Context, batchID string) error {
	_, err := tx.exec(ctx, `UPDATE batch_rows SET state = (SELECT status FROM tasks WHERE id = task_id)
		WHERE batch_id = $1 AND state = 'pending' AND task_id <> ''`, batchID)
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
