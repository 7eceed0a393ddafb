package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/kit/clip"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/sheet"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// NoProfileColumn, as a [File.ProfileColumn], says that no column chooses the profile, whatever it holds.
const NoProfileColumn = "none"

var errOwnProfiles = refusal.New("each row names its own profile, so do not choose one for the whole batch")

// chooseProfiles gives each row the profile that its cell names. Without a heading, it refuses a column that seems meant for that.
func (r *Runner) chooseProfiles(ctx context.Context, d *draft, heading string) error {
	names, err := r.store.ProfileNames(ctx)
	if err != nil {
		return err
	}
	if heading == "" {
		return refuseProfileColumn(d, names)
	}
	column := indexOfName(d.Header, heading)
	switch {
	case column < 0 && heading == NoProfileColumn:
		return nil
	case column < 0:
		return refusal.Settingf("profile-column", "cannot tell which column is %q: choose from %s", heading, strings.Join(d.Header, ", "))
	case d.plan.Profile != "":
		return errOwnProfiles
	}
	profiles := map[string]string{}
	var bad BadRows
	for _, row := range d.rows {
		text := row.Cells[column].Text
		if i := indexOfName(names, text); i >= 0 {
			profiles[text] = names[i]
		} else if strings.TrimSpace(text) == "" {
			bad.add(row.Number, refusal.Errorf("the column %q is empty: enter a profile's name", d.Header[column]))
		} else {
			bad.add(row.Number, refusal.Errorf("no profile is named %q: correct the name, or add the profile", clip.Ellipsis(text, 100)))
		}
	}
	if bad.Count > 0 {
		return &bad
	}
	d.plan.ProfileColumn, d.plan.Profiles = column, profiles
	d.ProfileColumn = d.Header[column]
	d.UnusedColumns = slices.DeleteFunc(d.UnusedColumns, func(unused string) bool { return unused == d.ProfileColumn })
	return r.noteTodays(ctx, &d.plan)
}

// noteTodays gives each shop's rows the date in that shop's zone.
func (r *Runner) noteTodays(ctx context.Context, plan *store.Plan) error {
	plan.Todays = map[string]time.Time{}
	for _, name := range plan.Profiles {
		zone, err := r.zoneOf(ctx, plan.Timezone, name)
		if err != nil {
			return err
		}
		plan.Todays[name] = plan.Today.In(zone)
	}
	return nil
}

// indexOfName finds the one name that a person's text means, or gives -1. Letter case counts only where it tells names apart.
func indexOfName(names []string, text string) int {
	text = sheet.Trim(text)
	for _, matches := range []func(string) bool{
		func(name string) bool { return name == text },
		func(name string) bool { return strings.EqualFold(name, text) },
	} {
		if i := slices.IndexFunc(names, matches); i >= 0 && !slices.ContainsFunc(names[i+1:], matches) {
			return i
		}
	}
	return -1
}

// refuseProfileColumn keeps the rows of several shops from all running as one.
func refuseProfileColumn(d *draft, names []string) error {
	for column, heading := range d.Header {
		if d.Fields[column] != "" && d.declaresFields {
			continue
		}
		var filled, named, asChosen int
		for _, row := range d.rows {
			if row.Cells[column].Text == "" {
				continue
			}
			filled++
			if i := indexOfName(names, row.Cells[column].Text); i >= 0 {
				named++
				if names[i] == d.plan.Profile {
					asChosen++
				}
			}
		}
		saysSo := strings.EqualFold(heading, "profile") || heading == "浏览器身份"
		if named > 0 && asChosen < filled && (saysSo || 2*named >= filled) {
			return refusal.Settingf("profile-column", "the column %q holds the names of profiles: choose it as the profile column, or give none to only copy it", heading)
		}
	}
	return nil
}

// nextRow finds the first pending row that may start. One that names a paused profile may not.
func nextRow(ctx context.Context, q store.Queries, batchID string, plan store.Plan) ([]store.Row, error) {
	filter := store.RowFilter{States: []task.Status{store.RowPending}, Limit: 1}
	if len(plan.Profiles) == 0 {
		return q.Rows(ctx, batchID, filter)
	}
	number, err := q.FirstUnpausedRow(ctx, batchID)
	if err != nil || number == 0 {
		return nil, err
	}
	filter.After = number - 1
	return q.Rows(ctx, batchID, filter)
}

// stopIfOnlyPausedRows ends a command's run once every row that is left waits for a login.
func (r *Runner) stopIfOnlyPausedRows(ctx context.Context, tx *store.Tx, b *store.Batch, plan store.Plan) error {
	if len(plan.Profiles) == 0 || b.State != store.BatchRunning {
		return nil
	}
	if active, _, err := tx.Unfinished(ctx, b.ID); err != nil || active > 0 {
		return err
	}
	why, stuck, err := onlyPausedRows(ctx, tx.Queries, b.ID)
	if err != nil || !stuck {
		return err
	}
	b.State, b.Stop = store.BatchStopped, why
	return r.saveBatch(ctx, tx, *b)
}

// stopPausedRun does the same for a schedule's batch in which no row is busy. If it waited, as a service's
// other batches do, one shop's login would hold back the other shops' changes, and their next runs.
func (m *Batches) stopPausedRun(ctx context.Context, id string) error {
	if _, err := m.store.ScheduleRun(ctx, id); store.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	why, stuck, err := onlyPausedRows(ctx, m.store.Queries, id)
	if err != nil || !stuck {
		return err
	}
	return m.stop(ctx, id, why)
}

// onlyPausedRows reports whether some rows wait for a paused profile, and no other row is pending.
func onlyPausedRows(ctx context.Context, q store.Queries, batchID string) (why store.Stop, stuck bool, err error) {
	if number, err := q.FirstUnpausedRow(ctx, batchID); err != nil || number > 0 {
		return why, false, err
	}
	paused, err := q.PausedProfilesOf(ctx, batchID)
	reason := fmt.Sprintf("the rows that are left have a paused profile (%s): log in again, and then resume the batch", strings.Join(paused, ", "))
	return store.Stop{Cause: StopFailures, Reason: reason}, len(paused) > 0, err
}
