package runner

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// interruptGrace is how long an interrupted batch lets its running rows finish: a cancelled row may have done half its work.
const interruptGrace = 3 * time.Second

// BatchWatcher is whoever runs a batch in this process.
type BatchWatcher struct {
	Watcher
	// OnRow gets each ended row, earlier runs' too, in the file's order. An error from it stops the batch.
	OnRow func(*task.Report) error
	// OnEnd is told at once of each task that ends here.
	OnEnd func(*task.Report)
	// OnWait is told that the next row starts no sooner than at.
	OnWait func(at time.Time)
}

// driver runs a batch's rows in this process.
type driver struct {
	batches *Batches
	id      string
	recipe  recipe
	watcher BatchWatcher
	ended   chan *task.Report
	// running holds the ids of the tasks begun here whose reports have not yet come through ended.
	running map[string]bool

	// shown is the number of the last row that OnRow has had. Until its turn, only the paths of a later one are kept.
	shown int
	paths map[string][]string
}

// Drive runs a batch until it has finished or stopped. When ctx ends, it stops the batch.
func (m *Batches) Drive(ctx context.Context, id string, w BatchWatcher) (*Batch, error) {
	b, err := m.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	d := &driver{
		batches: m, id: id, watcher: w, ended: make(chan *task.Report, MaxConcurrency),
		running: map[string]bool{}, paths: map[string][]string{},
	}
	if d.recipe, err = m.runner.recipeOf(ctx, b); err != nil {
		return nil, err
	}
	err = d.run(ctx)
	if store.IsTemporary(err) {
		return nil, fmt.Errorf("batch %s stopped because its database failed. Resume it when that is fixed: %w", id, err)
	} else if err != nil {
		return nil, err
	}
	var ended *Batch
	err = m.runner.throughOutage(ctx, func(ctx context.Context) (err error) {
		ended, err = m.Get(ctx, id)
		return err
	})
	return ended, err
}

// run returns when the tasks that it began have ended. The end of ctx is no error.
func (d *driver) run(ctx context.Context) error {
	r := d.batches.runner
	tasks, cancelTasks := context.WithCancel(context.WithoutCancel(ctx))
	defer cancelTasks()
	var performing sync.WaitGroup
	err := d.loop(ctx, func(pending *PendingTask) {
		performing.Go(func() { d.ended <- r.perform(tasks, pending, d.watcher.Watcher) })
	})

	ending, hurry := context.WithCancel(ctx)
	defer hurry()
	if err != nil {
		why := stoppedBy(err)
		if ctx.Err() != nil {
			why = interrupted
		}
		hurry() // the database has had its time
		// A batch that cannot be marked counts as stopped all the same.
		_ = r.throughOutage(ending, func(ctx context.Context) error { return d.batches.stop(ctx, d.id, why) })
		defer time.AfterFunc(interruptGrace, cancelTasks).Stop()
	}
	for len(d.running) > 0 {
		d.note(<-d.ended)
	}
	performing.Wait()
	if showErr := d.show(ending, nil, true); err == nil || ctx.Err() != nil {
		return showErr
	}
	return err
}

func (d *driver) loop(ctx context.Context, start func(*PendingTask)) error {
	if err := d.show(ctx, nil, false); err != nil {
		return err
	}
	r := d.batches.runner
	var last *task.Report
	for ctx.Err() == nil {
		b, pending, err := d.nextRow(ctx)
		if err != nil {
			return err
		}
		started := pending != nil
		if started {
			d.running[pending.Stored.TaskID] = true
			start(pending)
		}
		if err := d.show(ctx, last, false); err != nil { // after the start, so that printing costs the browser no time
			return err
		}
		last = nil
		switch {
		case b.State != store.BatchRunning || b.Serviced:
			return nil
		case started && len(d.running) < b.Concurrency:
			continue
		}
		// Another process may stop the batch, or hold some of its rows.
		wait := time.Second
		if until := time.Until(b.NextAt); until > 0 && len(d.running) < b.Concurrency {
			wait = min(wait, until)
			d.watcher.OnWait(b.NextAt)
		} else if len(d.running) == 0 {
			wait /= 10
			if err := r.throughOutage(ctx, func(ctx context.Context) error { return r.reapExpired(ctx, store.Scope{BatchID: d.id}) }); err != nil {
				return err
			}
		}
		select {
		case last = <-d.ended:
			d.note(last)
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// nextRow returns the batch as it stands, and the task of its next row if that may start now.
func (d *driver) nextRow(ctx context.Context) (b store.Batch, pending *PendingTask, err error) {
	r := d.batches.runner
	owner := r.leases.register()
	start := func(ctx context.Context, tx *store.Tx) (err error) {
		if b, err = tx.LockBatch(ctx, d.id); err != nil {
			return err
		}
		if pending != nil { // an earlier try may have been committed, though its answer was lost
			stored, err := tx.TaskSummary(ctx, pending.Stored.TaskID)
			if err != nil && !store.IsNotFound(err) {
				return err
			}
			if stored.Status == task.Running {
				return tx.RenewLease(ctx, stored.TaskID, owner)
			}
			pending = nil
		}
		if b.Serviced || len(d.running) >= MaxConcurrency {
			return nil
		}
		if pending, _, err = startRow(ctx, tx, &b, d.recipe, owner); err != nil || pending != nil {
			return err
		}
		return r.stopIfOnlyPausedRows(ctx, tx, &b, d.recipe.plan)
	}
	err = r.throughOutage(ctx, func(ctx context.Context) error {
		return r.history.Update(ctx, func(tx *store.Tx) error { return start(ctx, tx) })
	})
	return b, pending, err
}

func (d *driver) note(report *task.Report) {
	delete(d.running, report.TaskID)
	for _, f := range report.Attachments() {
		d.paths[report.TaskID] = append(d.paths[report.TaskID], f.Path)
	}
	d.watcher.OnEnd(report)
}

// show passes on the ended rows up to the first that has not ended or, at the end, all. fresh may be one of them.
func (d *driver) show(ctx context.Context, fresh *task.Report, final bool) error {
	for page := 2; ; page = 200 {
		var rows []store.Row
		err := d.batches.runner.throughOutage(ctx, func(ctx context.Context) (err error) {
			rows, err = d.batches.history.Rows(ctx, d.id, store.RowFilter{After: d.shown, Limit: page})
			return err
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			// The database knows of a row's end first, but only its report has the paths of its files.
			if row.State != store.RowPending && row.State != store.RowActive && !d.running[row.TaskID] {
				if err := d.showRow(ctx, row, fresh); err != nil {
					return err
				}
			} else if !final {
				return nil
			}
			d.shown = row.Number
		}
	}
}

func (d *driver) showRow(ctx context.Context, row store.Row, report *task.Report) error {
	if report == nil || report.TaskID != row.TaskID {
		err := d.batches.runner.throughOutage(ctx, func(ctx context.Context) (err error) {
			report, err = d.batches.history.Report(ctx, row.TaskID)
			return err
		})
		if err != nil {
			return store.MustExist(err)
		}
	}
	for i, path := range d.paths[row.TaskID] {
		report.Attachments()[i].Path = path
	}
	delete(d.paths, row.TaskID)
	return d.watcher.OnRow(report)
}
