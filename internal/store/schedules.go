package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/plainjson"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/task"
)

// Schedule is a task to queue whenever a rule says so.
type Schedule struct {
	ID, Name, ScriptID, Script string
	Tool, Preset, Profile      string
	Rule, Zone                 string
	CreatedAt                  time.Time
	MaskedInput                json.RawMessage
	ScheduleOptions

	// NextRunAt is zero while the schedule is paused, and once it has finished.
	NextRunAt time.Time
	Paused    bool
	// Problem is why the last firing could queue no task.
	Problem string
	// LastTaskID is a batch's id if LastIsBatch.
	LastTaskID  string
	LastIsBatch bool
	LastRunAt   time.Time
	// LastStatus is empty if the history does not hold that task.
	LastStatus          task.Status
	Missed, Skipped     int64
	MissedAt, SkippedAt time.Time
}

// ScheduleOptions say which rows a schedule runs, and what its notifications hold.
type ScheduleOptions struct {
	Sheet *ScheduleSheet `json:"sheet,omitempty"`
	// Attach is the format of the export that goes with a notification, or empty.
	Attach      sheet.Format `json:"attach,omitempty"`
	OnlyChanges bool         `json:"onlyChanges,omitempty"`
	changes.Rules
}

// ScheduleSheet says how a schedule's file is read and run.
type ScheduleSheet struct {
	File          string           `json:"file"`
	Rows          int              `json:"rows"`
	Field         string           `json:"field,omitempty"`
	Encoding      string           `json:"encoding,omitempty"`
	Worksheet     string           `json:"worksheet,omitempty"`
	HiddenRows    sheet.HiddenRows `json:"hiddenRows,omitempty"`
	ProfileColumn string           `json:"profileColumn,omitempty"`
	Typed         bool             `json:"typed,omitempty" doc:"The rows came as lines of text, and not as a file."`
	Concurrency   int              `json:"concurrency"`
	DelayMs       int64            `json:"delayMs"`
}

var selectSchedules = `SELECT id, name, script_id, script_name, tool, preset, profile, rule, zone, created_at, input,
	next_run_at, paused, problem, last_task_id, last_run_at, ` + statusOf("last_task_id") + `,
	missed, skipped, missed_at, skipped_at, options, EXISTS (SELECT 1 FROM batches WHERE batches.id = last_task_id) FROM schedules `

func scheduleFields(s *Schedule) []any {
	return []any{
		&s.ID, &s.Name, &s.ScriptID, &s.Script, &s.Tool, &s.Preset, &s.Profile, &s.Rule, &s.Zone, asTime(&s.CreatedAt), asRaw(&s.MaskedInput),
		asTime(&s.NextRunAt), &s.Paused, &s.Problem, &s.LastTaskID, asTime(&s.LastRunAt), &s.LastStatus,
		&s.Missed, &s.Skipped, asTime(&s.MissedAt), asTime(&s.SkippedAt), asJSON(&s.ScheduleOptions), &s.LastIsBatch,
	}
}

// PutSchedule adds a schedule, or replaces what the user gave of one that is locked. It reports false,
// and changes nothing, if another schedule has the name.
func (tx *Tx) PutSchedule(ctx context.Context, s Schedule, params task.Params) (bool, error) {
	if err := tx.Lock(ctx, "schedule name "+s.Name); err != nil {
		return false, err
	}
	if taken, err := scalar[bool](ctx, tx.Queries, `SELECT EXISTS (SELECT 1 FROM schedules WHERE name <> '' AND name = $1 AND id <> $2)`, s.Name, s.ID); taken || err != nil {
		return false, err
	}
	sealed, err := tx.seal(ctx, "schedule "+s.ID, params, true)
	if err != nil {
		return false, err
	}
	options, err := plainjson.Marshal(s.ScheduleOptions)
	if err != nil {
		return false, err
	}
	n, err := tx.exec(ctx, `INSERT INTO schedules (id, name, script_id, script_name, tool, preset, profile, rule, zone, created_at, next_run_at, input, terms, options)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) ON CONFLICT (id) DO UPDATE SET name = $2, script_id = $3, script_name = $4,
			tool = $5, preset = $6, profile = $7, rule = $8, zone = $9, next_run_at = $11, input = $12, terms = $13, options = $14, problem = ''`,
		s.ID, s.Name, s.ScriptID, s.Script, s.Tool, s.Preset, s.Profile, s.Rule, s.Zone, s.CreatedAt, s.NextRunAt, s.MaskedInput, sealed, options)
	return n == 1, err
}

// Schedules lists every schedule, the oldest first.
func (q Queries) Schedules(ctx context.Context) ([]Schedule, error) {
	return all(ctx, q, scheduleFields, selectSchedules+`ORDER BY id`)
}

// DueSchedules lists the schedules that have been due for longest.
func (q Queries) DueSchedules(ctx context.Context, now time.Time) ([]Schedule, error) {
	return all(ctx, q, scheduleFields, selectSchedules+`WHERE next_run_at > 0 AND next_run_at <= $1 ORDER BY next_run_at LIMIT 200`, now)
}

// Schedule returns the schedule with an id or, failing that, a name.
func (q Queries) Schedule(ctx context.Context, idOrName string) (Schedule, error) {
	return one(ctx, q, "schedule", idOrName, scheduleFields, selectSchedules+`WHERE id = $1 OR (name <> '' AND name = $1) ORDER BY id = $1 DESC`, idOrName)
}

// ScheduleParams returns what a schedule's tasks are given.
func (q Queries) ScheduleParams(ctx context.Context, id string) (params task.Params, err error) {
	sealed, err := one(ctx, q, "schedule", id, itself[[]byte], `SELECT terms FROM schedules WHERE id = $1`, id)
	if err != nil {
		return params, err
	}
	err = q.unseal(ctx, "schedule "+id, sealed, &params)
	return params, err
}

// ClaimFiring moves a schedule's next run on from due, and keeps other writers off its row. Of all
// who try for the same due time, it reports true to one.
func (tx *Tx) ClaimFiring(ctx context.Context, id string, due, next time.Time) (bool, error) {
	n, err := tx.exec(ctx, `UPDATE schedules SET next_run_at = $3 WHERE id = $1 AND next_run_at = $2`, id, due, next)
	return n == 1, err
}

// LockSchedule returns a schedule that nobody else can write meanwhile.
func (tx *Tx) LockSchedule(ctx context.Context, id string) (Schedule, error) {
	if _, err := tx.exec(ctx, `UPDATE schedules SET paused = paused WHERE id = $1`, id); err != nil {
		return Schedule{}, err
	}
	return tx.Schedule(ctx, id)
}

// SaveSchedule stores the state of a schedule that was read under the row's lock.
func (tx *Tx) SaveSchedule(ctx context.Context, s Schedule) error {
	return tx.execOn(ctx, "schedule", s.ID, `UPDATE schedules SET next_run_at = $2, paused = $3, problem = $4, last_task_id = $5, last_run_at = $6,
		missed = $7, missed_at = $8, skipped = $9, skipped_at = $10 WHERE id = $1`,
		s.ID, s.NextRunAt, s.Paused, s.Problem, s.LastTaskID, s.LastRunAt, s.Missed, s.MissedAt, s.Skipped, s.SkippedAt)
}

// RemoveSchedule leaves the schedule's tasks as they are.
func (q Queries) RemoveSchedule(ctx context.Context, id string) error {
	return q.execOn(ctx, "schedule", id, `DELETE FROM schedules WHERE id = $1`, id)
}
