package app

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
	app     *App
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

// DriveBatch runs a batch until it has finished or stopped. When ctx ends, it stops the batch.
func (a *App) DriveBatch(ctx context.Context, id string, w BatchWatcher) (*Batch, error) {
	b, err := a.history.Batch(ctx, id)
	if err != nil {
		return nil, err
	}
	d := &driver{
		app: a, id: id, watcher: w, ended: make(chan *task.Report, MaxConcurrency),
		running: map[string]bool{}, paths: map[string][]string{},
	}
	if d.recipe, err = a.recipeOf(ctx, b); err != nil {
		return nil, err
	}
	calm := context.WithoutCancel(ctx)
	tasks, cancelTasks := context.WithCancel(calm)
	defer cancelTasks()
	var performing sync.WaitGroup

	err = d.show(calm, nil, false)
	if err == nil {
		err = d.loop(ctx, func(j *job) { performing.Go(func() { d.ended <- a.perform(tasks, j, w.Watcher) }) })
	}
	if err != nil {
		reason := "it was interrupted"
		if ctx.Err() == nil {
			reason = err.Error()
		}
		_, _ = a.StopBatch(calm, id, reason) // unmarked, it counts as stopped all the same
		defer time.AfterFunc(interruptGrace, cancelTasks).Stop()
	}
	for len(d.running) > 0 {
		d.note(<-d.ended)
	}
	performing.Wait()
	if showErr := d.show(calm, nil, true); err == nil || ctx.Err() != nil {
		err = showErr
	}
	if err != nil {
		return nil, err
	}
	return a.Batch(calm, id)
}

func (d *driver) loop(ctx context.Context, start func(*job)) error {
	calm := context.WithoutCancel(ctx)
	var last *task.Report
	for ctx.Err() == nil {
		b, j, admitted, err := d.admit(calm)
		if admitted {
			d.running[j.TaskID] = true
			start(j)
		}
		if err == nil {
			err = d.show(calm, last, false) // after the start, so that printing costs the browser no time
		}
		last = nil
		switch {
		case err != nil || b.State != store.BatchRunning || b.Serviced:
			return err
		case admitted && len(d.running) < b.Concurrency:
			continue
		}
		// Another process may stop the batch, or hold some of its rows.
		wait := time.Second
		if until := time.Until(b.NextAt); until > 0 && len(d.running) < b.Concurrency {
			wait = min(wait, until)
			d.watcher.OnWait(b.NextAt)
		} else if len(d.running) == 0 {
			wait /= 10
			if err := d.app.reap(calm); err != nil {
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

func (d *driver) admit(ctx context.Context) (b store.Batch, j *job, admitted bool, err error) {
	owner := d.app.keeper.enrol()
	err = d.app.history.Update(ctx, func(tx *store.Tx) error {
		if b, err = tx.LockBatch(ctx, d.id); err == nil && !b.Serviced && len(d.running) < MaxConcurrency {
			j, admitted, err = admit(ctx, tx, &b, d.recipe, owner)
		}
		return err
	})
	return b, j, admitted && err == nil, err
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
		rows, err := d.app.history.Rows(ctx, d.id, "", d.shown, page)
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
		if report, err = d.app.history.Report(ctx, row.TaskID); err != nil {
			return err
		}
	}
	for i, path := range d.paths[row.TaskID] {
		report.Attachments()[i].Path = path
	}
	delete(d.paths, row.TaskID)
	return d.watcher.OnRow(report)
}
