package store

import (
	"context"
	"time"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/task"
)

// ScheduleRun is a task or a batch that a schedule started.
type ScheduleRun struct {
	// ID is the task's or the batch's.
	ID         string    `json:"id"`
	ScheduleID string    `json:"scheduleId"`
	Batch      bool      `json:"batch"`
	CreatedAt  time.Time `json:"createdAt"`
	// Status is failed for a batch unless all its rows succeeded.
	Status task.Status `json:"status"`
	// Quiet says that the run notifies only if it fails, is the baseline, or has changes.
	Quiet bool `json:"onlyChanges"`
	// Outdated says that the schedule was set to other data while it ran, so it is no baseline.
	Outdated bool `json:"-"`
	// Compared is set once the fields below are known.
	Compared     bool                      `json:"compared"`
	Baseline     bool                      `json:"baseline" doc:"There was no earlier data to compare it with."`
	ChangeCount  int                       `json:"changeCount"`
	FirstChanges task.List[changes.Change] `json:"firstChanges"`
}

// statusOf gives the status of the task or the batch whose id is in a column. It is empty if there is none.
func statusOf(column string) string {
	const rows = `EXISTS (SELECT 1 FROM batch_rows r WHERE r.batch_id = batches.id AND r.state `
	return `COALESCE((SELECT status FROM tasks WHERE tasks.id = ` + column + `),
		(SELECT CASE WHEN state = 'running' OR ` + rows + `= 'active') THEN 'running' WHEN ` + rows + `<> 'succeeded') THEN 'failed' ELSE 'succeeded' END
			FROM batches WHERE batches.id = ` + column + `), '')`
}

var selectRuns = `SELECT id, schedule_id, is_batch, created_at, CASE WHEN compared THEN status ELSE ` + statusOf("schedule_runs.id") + ` END,
	quiet, outdated, compared, baseline, change_count, first_changes FROM schedule_runs `

func runFields(r *ScheduleRun) []any {
	return []any{&r.ID, &r.ScheduleID, &r.Batch, asTime(&r.CreatedAt), &r.Status, &r.Quiet, &r.Outdated, &r.Compared, &r.Baseline, &r.ChangeCount, asJSON(&r.FirstChanges)}
}

// AddScheduleRun notes a run that has just been queued.
func (tx *Tx) AddScheduleRun(ctx context.Context, r ScheduleRun) error {
	_, err := tx.exec(ctx, `INSERT INTO schedule_runs (id, schedule_id, is_batch, created_at, quiet) VALUES ($1, $2, $3, $4, $5)`, r.ID, r.ScheduleID, r.Batch, r.CreatedAt, r.Quiet)
	return err
}

// ScheduleRun returns the run that a task or a batch is.
func (q Queries) ScheduleRun(ctx context.Context, id string) (ScheduleRun, error) {
	return one(ctx, q, "run", id, runFields, selectRuns+`WHERE id = $1`, id)
}

// ScheduleRuns lists a schedule's runs from before an id, or from the newest.
func (q Queries) ScheduleRuns(ctx context.Context, scheduleID, before string, limit int) ([]ScheduleRun, error) {
	return all(ctx, q, runFields, selectRuns+`WHERE schedule_id = $1 AND (id < $2 OR $2 = '') ORDER BY id DESC LIMIT $3`, scheduleID, before, limit)
}

// UncomparedRuns lists the oldest run of each schedule that has yet to be compared.
func (q Queries) UncomparedRuns(ctx context.Context) ([]ScheduleRun, error) {
	return all(ctx, q, runFields, selectRuns+`WHERE id IN (SELECT min(id) FROM schedule_runs WHERE NOT compared GROUP BY schedule_id)`)
}

// SaveComparison reports false, and changes nothing, if the run has been compared or outdated since it was read.
func (tx *Tx) SaveComparison(ctx context.Context, r ScheduleRun, found []changes.Change, numbers []changes.Number) (bool, error) {
	const listed = 20
	args := []any{r.ID, r.Status, r.Baseline, len(found), r.Outdated}
	for _, value := range []any{found[:min(len(found), listed)], found, numbers} {
		encoded, err := plainjson.Marshal(value)
		if err != nil {
			return false, err
		}
		args = append(args, encoded)
	}
	n, err := tx.exec(ctx, `UPDATE schedule_runs SET compared = TRUE, status = $2, baseline = $3, change_count = $4, first_changes = $6, changes = $7, numbers = $8
		WHERE id = $1 AND NOT compared AND outdated = $5`, args...)
	return n == 1, err
}

// RunChanges lists all that changed in a run.
func (q Queries) RunChanges(ctx context.Context, id string) ([]changes.Change, error) {
	return one(ctx, q, "run", id, decoded[[]changes.Change], `SELECT changes FROM schedule_runs WHERE id = $1`, id)
}

// RunNumbers lists the numbers that were kept of a run.
func (q Queries) RunNumbers(ctx context.Context, id string) ([]changes.Number, error) {
	return one(ctx, q, "run", id, decoded[[]changes.Number], `SELECT numbers FROM schedule_runs WHERE id = $1`, id)
}

// Baseline returns the data with which a schedule's next run is compared.
func (q Queries) Baseline(ctx context.Context, scheduleID string) ([]changes.Result, error) {
	found, err := all(ctx, q, decoded[[]changes.Result], `SELECT results FROM schedule_baselines WHERE schedule_id = $1`, scheduleID)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// SaveBaseline replaces a schedule's baseline, which no pruning removes.
func (tx *Tx) SaveBaseline(ctx context.Context, scheduleID string, results []changes.Result) error {
	encoded, err := plainjson.Marshal(results)
	if err != nil {
		return err
	}
	_, err = tx.exec(ctx, `INSERT INTO schedule_baselines VALUES ($1, $2) ON CONFLICT (schedule_id) DO UPDATE SET results = excluded.results`, scheduleID, encoded)
	return err
}

// ResetBaseline makes the next run that a schedule starts its baseline.
func (tx *Tx) ResetBaseline(ctx context.Context, scheduleID string) error {
	if _, err := tx.exec(ctx, `UPDATE schedule_runs SET outdated = TRUE WHERE schedule_id = $1 AND NOT compared`, scheduleID); err != nil {
		return err
	}
	_, err := tx.exec(ctx, `DELETE FROM schedule_baselines WHERE schedule_id = $1`, scheduleID)
	return err
}

// RowData returns the data of the rows that [Queries.Rows] lists, by their numbers, where they have a result.
func (q Queries) RowData(ctx context.Context, batchID string, f RowFilter) (map[int][]byte, error) {
	type result struct {
		row    int
		taskID string
		data   []byte
	}
	clauses, args := f.clauses(batchID)
	results, err := all(ctx, q, func(r *result) []any { return []any{&r.row, &r.taskID, &r.data} },
		`SELECT number, task_id, data FROM (SELECT number, task_id`+clauses+`) page JOIN task_results USING (task_id)`, args...)
	data := make(map[int][]byte, len(results))
	for _, r := range results {
		if data[r.row], err = q.withParts(ctx, r.taskID, dataValue, r.data); err != nil {
			return nil, err
		}
	}
	return data, err
}

func decoded[T any](value *T) []any { return []any{asJSON(value)} }
