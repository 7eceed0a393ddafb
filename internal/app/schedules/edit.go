package schedules

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules/timetable"
	"github.com/feedwright/feedwright/internal/kit/changes"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ErrScheduleExists refuses a second schedule with the same name.
var ErrScheduleExists = refusal.New("another schedule has this name: choose a different one, or remove that schedule")

// ScheduleRequest asks for a task or a batch of an installed script to be queued at set times.
type ScheduleRequest struct {
	// Script is an id or a name.
	Script string
	task.Params
	// Files has the files that the input names. They are read once, and kept with the schedule, as is Sheet.
	Files runner.FileSource
	Sheet *Sheet
	// Name, if set, can be used in place of the schedule's id.
	Name string
	// Cron is a rule that repeats, and At a date and time. Exactly one is set.
	Cron, At string
	// Timezone is an IANA name. Default: this machine's zone.
	Timezone string
	// Attach, if set, is the format of the export that goes with each notification.
	Attach sheet.Format
	// OnlyChanges notifies only of the first run, of failures, and of data that differs by the Rules.
	OnlyChanges bool
	changes.Rules
}

// draft is a schedule that has been checked.
type draft struct {
	store.Schedule
	rule   timetable.Rule
	params task.Params
	files  []store.InputFile
	secret bool
}

// Add stores a schedule, if its task could run now.
func (m *Manager) Add(ctx context.Context, req ScheduleRequest) (Schedule, error) {
	return m.addSchedule(ctx, req, task.Now())
}

func (m *Manager) addSchedule(ctx context.Context, req ScheduleRequest, at time.Time) (Schedule, error) {
	d, err := m.draftSchedule(ctx, req)
	if err != nil {
		return Schedule{}, err
	}
	d.ID, d.CreatedAt = task.NewID(), at
	if d.NextRunAt, err = firstRun(d.rule, at); err != nil {
		return Schedule{}, err
	}
	if err := m.store.Update(ctx, func(tx *store.Tx) error { return d.put(ctx, tx) }); err != nil {
		return Schedule{}, err
	}
	return m.viewSchedule(ctx, d.Schedule)
}

// Request returns what would add a schedule as it is now. Its input is not masked.
func (m *Manager) Request(ctx context.Context, idOrName string) (ScheduleRequest, error) {
	s, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return ScheduleRequest{}, err
	}
	return m.requestOf(ctx, s)
}

func (m *Manager) requestOf(ctx context.Context, s store.Schedule) (req ScheduleRequest, err error) {
	req = ScheduleRequest{
		Script: s.ScriptID, Files: m.runner.KeptFiles(s.ID), Name: s.Name, Cron: s.Rule, Timezone: s.Zone,
		Attach: s.Attach, OnlyChanges: s.OnlyChanges, Rules: s.Rules,
	}
	if req.Params, err = m.store.ScheduleParams(ctx, s.ID); err != nil || s.Sheet == nil {
		return req, err
	}
	req.Sheet, err = m.keptSheet(ctx, s)
	return req, err
}

// Set lets edit change a schedule's request, and checks it as Add does. The schedule keeps its runs,
// and its next run unless the rule or the zone changes. It keeps its baseline unless it is asked for other data.
func (m *Manager) Set(ctx context.Context, idOrName string, edit func(*ScheduleRequest) error) (Schedule, error) {
	old, err := m.store.Schedule(ctx, idOrName)
	if err != nil {
		return Schedule{}, err
	}
	req, err := m.requestOf(ctx, old)
	if err != nil {
		return Schedule{}, err
	}
	oldParams := req.Params
	if err := edit(&req); err != nil {
		return Schedule{}, err
	}
	d, err := m.draftSchedule(ctx, req)
	if err != nil {
		return Schedule{}, err
	}
	otherData := (old.Sheet == nil) != (d.Sheet == nil) || old.ScriptID != d.ScriptID || !reflect.DeepEqual(subject(oldParams), subject(d.params))
	if err := m.store.Update(ctx, func(tx *store.Tx) error { return d.replace(ctx, tx, old.ID, otherData) }); err != nil {
		return Schedule{}, err
	}
	return m.Get(ctx, old.ID)
}

func (d *draft) replace(ctx context.Context, tx *store.Tx, id string, otherData bool) error {
	old, err := tx.LockSchedule(ctx, id)
	if err != nil {
		return err
	}
	d.ID, d.CreatedAt, d.NextRunAt = old.ID, old.CreatedAt, old.NextRunAt
	if d.Rule != old.Rule || d.Zone != old.Zone {
		if rule, err := timetable.Parse(old.Rule, old.Zone); err == nil && neverRan(old, rule) { // it is shown as finished, and not as paused
			old.Paused = false
			if err := tx.SaveSchedule(ctx, old); err != nil {
				return err
			}
		}
		if d.NextRunAt, err = firstRun(d.rule, task.Now()); err != nil {
			return err
		}
	}
	if old.Paused {
		d.NextRunAt = time.Time{}
	}
	if otherData {
		if err := tx.ResetBaseline(ctx, id); err != nil {
			return err
		}
	}
	if err := tx.RemoveInputFiles(ctx, id); err != nil {
		return err
	}
	return d.put(ctx, tx)
}

func (d *draft) put(ctx context.Context, tx *store.Tx) error {
	stored, err := tx.PutSchedule(ctx, d.Schedule, d.params)
	if err != nil {
		return err
	}
	if !stored {
		return ErrScheduleExists
	}
	return tx.AddInputFiles(ctx, d.ID, d.files, d.secret)
}

// subject is the part of the params that says what a run's data is about.
func subject(p task.Params) []any {
	input, _ := changes.Rules{}.Decode(p.Input) // an input that is left out is nil
	if fields, ok := input.(map[string]any); ok && len(fields) == 0 {
		input = nil
	}
	return []any{p.Tool, input, p.Preset, p.Profile, p.URL}
}

func (req *ScheduleRequest) tidy() error {
	if err := names.Check("schedule", req.Name); req.Name != "" && err != nil {
		return err
	}
	if (req.Cron == "") == (req.At == "") {
		return refusal.Settingf("cron", "a schedule needs either a rule that repeats or one time")
	}
	if req.At != "" {
		req.Cron = timetable.OneOff + req.At
	}
	if !slices.Contains([]sheet.Format{"", "xlsx", "csv"}, req.Attach) {
		return refusal.Settingf("attach", "%q cannot be attached: choose xlsx or csv", req.Attach)
	}
	req.Key = strings.TrimSpace(req.Key)
	var ignore []string
	for _, field := range req.Ignore {
		if field = strings.TrimSpace(field); field != "" {
			ignore = append(ignore, field)
		}
	}
	if req.Ignore = ignore; slices.Contains(ignore, req.Key) {
		return refusal.Settingf("ignore", "%q pairs the records, so it cannot be ignored", req.Key)
	}
	return nil
}

func (m *Manager) draftSchedule(ctx context.Context, req ScheduleRequest) (*draft, error) {
	if err := req.tidy(); err != nil {
		return nil, err
	}
	rule, err := timetable.Parse(req.Cron, req.Timezone)
	if err != nil {
		return nil, err
	}
	program, err := m.scripts.Installed(ctx, req.Script)
	if err != nil {
		return nil, err
	}
	tool, err := program.Tool(req.Tool)
	if err != nil {
		return nil, err
	}
	req.Tool = tool.Name // an update may add a second tool
	d := &draft{rule: rule, params: req.Params, Schedule: store.Schedule{
		Name: req.Name, ScriptID: program.ID, Script: program.Name, Tool: req.Tool, Preset: req.Preset, Profile: req.Profile,
		Rule: rule.String(), Zone: rule.Zone().String(),
		ScheduleOptions: store.ScheduleOptions{Attach: req.Attach, OnlyChanges: req.OnlyChanges, Rules: req.Rules},
	}}
	if req.Sheet != nil {
		d.secret = true // any cell may be
		d.files, err = m.acceptSheet(ctx, &d.Schedule, program, req)
		return d, err
	}
	pending, err := m.acceptScheduled(ctx, program, req.Params, req.Files)
	if err != nil {
		return nil, err
	}
	d.MaskedInput, d.files, d.secret = pending.StandingInput(), pending.Stored.Files, pending.Stored.Secret
	return d, nil
}
