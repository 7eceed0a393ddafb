package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/task"
)

// Schedule is a task to queue whenever a rule says so.
type Schedule struct {
	ID, Name, ScriptID, Script string
	Tool, Preset, Profile      string
	Rule, Zone                 string
	CreatedAt                  time.Time
	MaskedInput                json.RawMessage

	// NextRunAt is zero while the schedule is paused, and once it has finished.
	NextRunAt time.Time
	Paused    bool
	// Problem is why the last firing could queue no task.
	Problem    string
	LastTaskID string
	LastRunAt  time.Time
	// LastStatus is empty if the history does not hold that task.
	LastStatus          task.Status
	Missed, Skipped     int64
	MissedAt, SkippedAt time.Time
}

const selectSchedules = `SELECT id, name, script_id, script_name, tool, preset, profile, rule, zone, created_at, input,
	next_run_at, paused, problem, last_task_id, last_run_at, COALESCE((SELECT status FROM tasks WHERE tasks.id = last_task_id), ''),
	missed, skipped, missed_at, skipped_at FROM schedules `

func scheduleFields(s *Schedule) []any {
	return []any{
		&s.ID, &s.Name, &s.ScriptID, &s.Script, &s.Tool, &s.Preset, &s.Profile, &s.Rule, &s.Zone, asTime(&s.CreatedAt), asRaw(&s.MaskedInput),
		asTime(&s.NextRunAt), &s.Paused, &s.Problem, &s.LastTaskID, asTime(&s.LastRunAt), &s.LastStatus,
		&s.Missed, &s.Skipped, asTime(&s.MissedAt), asTime(&s.SkippedAt),
	}
}

// AddSchedule reports false, and adds nothing, if another schedule has the name.
func (q Queries) AddSchedule(ctx context.Context, s Schedule, params task.Params) (bool, error) {
	sealed, err := q.seal(ctx, "schedule "+s.ID, params, true)
	if err != nil {
		return false, err
	}
	n, err := q.exec(ctx, `INSERT INTO schedules (id, name, script_id, script_name, tool, preset, profile, rule, zone, created_at, next_run_at, input, terms)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING`,
		s.ID, s.Name, s.ScriptID, s.Script, s.Tool, s.Preset, s.Profile, s.Rule, s.Zone, s.CreatedAt, s.NextRunAt, s.MaskedInput, sealed)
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
