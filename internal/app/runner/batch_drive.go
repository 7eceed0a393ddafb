package runner

import (
	"context"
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
	detached := context.WithoutCancel(ctx)
	tasks, cancelTasks := context.WithCancel(detached)
	defer cancelTasks()
	var performing sync.WaitGroup

	err = d.show(detached, nil, false)
	if err == nil {
		err = d.loop(ctx, func(pending *PendingTask) {
			performing.Go(func() { d.ended <- m.runner.perform(tasks, pending, w.Watcher) })
		})
	}
	if err != nil {
		why := interrupted
		if ctx.Err() == nil {
			why = stoppedBy(err)
		}
		_ = m.stop(detached, id, why) // unmarked, it counts as stopped all the same
		defer time.AfterFunc(interruptGrace, cancelTasks).Stop()
	}
	for len(d.running) > 0 {
		d.note(<-d.ended)
	}
	performing.Wait()
	if showErr := d.show(detached, nil, true); err == nil || ctx.Err() != nil {
		err = showErr
	}
	if err != nil {
		return nil, err
	}
	return m.Get(detached, id)
}

func (d *driver) loop(ctx context.Context, start func(*PendingTask)) error {
	detached := context.WithoutCancel(ctx)
	var last *task.Report
	for ctx.Err() == nil {
		b, pending, started, err := d.nextRow(detached)
		if started {
			d.running[pending.Stored.TaskID] = true
			start(pending)
		}
		if err == nil {
			err = d.show(detached, last, false) // after the start, so that printing costs the browser no time
		}
		last = nil
		switch {
		case err != nil || b.State != store.BatchRunning || b.Serviced:
			return err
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
			if err := d.batches.runner.ReapSilent(detached); err != nil {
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

func (d *driver) nextRow(ctx context.Context) (b store.Batch, pending *PendingTask, started bool, err error) {
	owner := d.batches.runner.leases.register()
	err = d.batches.history.Update(ctx, func(tx *store.Tx) error {
		if b, err = tx.LockBatch(ctx, d.id); err == nil && !b.Serviced && len(d.running) < MaxConcurrency {
			pending, started, err = startRow(ctx, tx, &b, d.recipe, owner)
		}
		return err
	})
	return b, pending, started && err == nil, err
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
		rows, err := d.batches.history.Rows(ctx, d.id, "", d.shown, page)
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

func (d *driver) showRow(ctx context.Context, row store.Row, report *task.Report) (err error) {
	if report == nil || report.TaskID != row.TaskID {
		if report, err = d.batches.history.Report(ctx, row.TaskID); err != nil {
			return store.MustExist(err)
		}
	}
	for i, path := range d.paths[row.TaskID] {
		report.Attachments()[i].Path = path
	}
	delete(d.paths, row.TaskID)
	return d.watcher.OnRow(report)
}
