package console

import (
	"cmp"
	"slices"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/schedules"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	// homeRows is the length of each list on the home page.
	homeRows  = 5
	chartDays = 14
	// stillNews is how long a stopped batch asks for attention.
	stillNews = 7 * 24 * time.Hour
)

type homePage struct {
	HasScripts      bool
	Running, Queued int
	Today           runner.Day
	Chart           chart

	RunningTasks, FailedTasks      []task.Summary
	RunningBatches, StoppedBatches []*runner.Batch
	NextRuns, BrokenSchedules      []schedules.Schedule
	Pauses                         []store.Pause
	FailingChannels                []channels.Channel
	Workers                        []store.Worker
}

// NoWorker reports whether tasks would wait for ever.
func (p *homePage) NoWorker() bool {
	return !slices.ContainsFunc(p.Workers, func(w store.Worker) bool { return w.Alive && w.Concurrency > 0 })
}

func (p *homePage) NeedsPerson() bool {
	return len(p.Pauses)+len(p.StoppedBatches)+len(p.BrokenSchedules)+len(p.FailingChannels) > 0 || p.NoWorker() ||
		slices.ContainsFunc(p.Workers, store.Worker.FailsTasks)
}

func (c *Console) showHome(r *request) error {
	var p homePage
	for _, gather := range []func(*request, *homePage) error{c.gatherTasks, c.gatherBatches, c.gatherSchedules, c.gatherSetUp} {
		if err := gather(r, &p); err != nil {
			return err
		}
	}
	return r.render("home", r.t("Home"), &p)
}

func (c *Console) gatherTasks(r *request, p *homePage) error {
	ctx := r.Context()
	days, errs := chartDays, [5]error{}
	if r.inPage() { // polling leaves the chart alone
		days = 1
	}
	var history []runner.Day
	history, errs[0] = c.app.Runner.Days(ctx, days, r.zone())
	p.Today, p.Chart = history[days-1], newChart(history)
	p.RunningTasks, errs[1] = c.summaries(r, store.TaskFilter{Status: task.Running, Limit: homeRows})
	p.FailedTasks, errs[2] = c.summaries(r, store.TaskFilter{Status: task.Failed, Since: time.Now().Add(-stillNews), Limit: homeRows})
	p.Running, errs[3] = c.app.Runner.CountTasks(ctx, task.Running)
	p.Queued, errs[4] = c.app.Runner.CountTasks(ctx, task.Queued)
	return cmp.Or(errs[:]...)
}

func (c *Console) gatherBatches(r *request, p *homePage) error {
	batches, err := c.app.Batches.Unfinished(r.Context(), time.Now().Add(-stillNews))
	r.localiseBatches(batches)
	for _, b := range batches {
		if b.State == store.BatchRunning {
			p.RunningBatches = append(p.RunningBatches, b)
		} else if b.State == store.BatchStopped && b.Cause != runner.StopByHand {
			p.StoppedBatches = append(p.StoppedBatches, b)
		}
	}
	return err
}

func (c *Console) gatherSchedules(r *request, p *homePage) error {
	all, err := c.schedules(r)
	for _, s := range all {
		if s.State == schedules.ScheduleBroken {
			p.BrokenSchedules = append(p.BrokenSchedules, s)
		} else if s.State == schedules.ScheduleActive && len(s.NextRuns) > 0 {
			p.NextRuns = append(p.NextRuns, s)
		}
	}
	slices.SortFunc(p.NextRuns, func(a, b schedules.Schedule) int { return a.NextRuns[0].Compare(b.NextRuns[0]) })
	p.NextRuns = p.NextRuns[:min(len(p.NextRuns), homeRows)]
	return err
}

func (c *Console) gatherSetUp(r *request, p *homePage) error {
	ctx := r.Context()
	scripts, scriptsErr := c.app.Scripts.List(ctx)
	p.HasScripts = len(scripts) > 0
	all, channelsErr := c.app.Channels.List(ctx)
	p.FailingChannels = slices.DeleteFunc(all, func(c channels.Channel) bool { return c.Failure == "" })
	var pausesErr, workersErr error
	p.Pauses, pausesErr = c.app.Logins.Pauses(ctx)
	p.Workers, workersErr = c.app.Runner.Workers(ctx)
	return cmp.Or(scriptsErr, channelsErr, pausesErr, workersErr)
}
