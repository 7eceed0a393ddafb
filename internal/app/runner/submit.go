package runner

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ErrQueueFull refuses a task while too many wait.
var ErrQueueFull = refusal.New("the queue is full: try again when some tasks have run, or raise the setting queue-limit")

// Submission asks the workers for one task of an installed script.
type Submission struct {
	// Script is an id or a name.
	Script string
	task.Params
	// Uploads are the files that the input names.
	Uploads Uploads `json:",omitempty"`
	Source  task.Source
	// Key, if set, makes a repeat of this submission return the first one's task.
	Key string
}

// Submit queues a task, and returns its report. Once it has returned, the task survives a crash.
func (r *Runner) Submit(ctx context.Context, s Submission) (*task.Report, error) {
	return r.submitOnce(ctx, s.Key, s, func() (Request, error) {
		program, err := r.scripts.Installed(ctx, s.Script)
		return Request{Program: program, Params: s.Params, Files: s.Uploads, Source: s.Source, Notify: s.Source != task.MCP}, err
	})
}

// SubmitAgain queues a new task like an ended one: see [Runner.Again]. key is as in [Submission].
// profile, if set, replaces the task's.
func (r *Runner) SubmitAgain(ctx context.Context, id, profile, key string) (*task.Report, error) {
	return r.submitOnce(ctx, key, strings.TrimSpace("retry "+id+" "+profile), func() (Request, error) {
		req, err := r.Again(ctx, id)
		switch {
		case err != nil:
			return req, err
		case req.Program.ID == "":
			return req, refusal.New("this task's script was run from a file, and the service runs only installed scripts: install it, or run it again where it was started")
		}
		req.Notify, req.Profile = true, cmp.Or(profile, req.Profile)
		return req, r.checkHostMap(req.Params)
	})
}

// submitOnce queues the task that request describes, unless the key has made one. asked is what a repeat must equal.
func (r *Runner) submitOnce(ctx context.Context, keyName string, asked any, request func() (Request, error)) (*task.Report, error) {
	key, err := r.onceKey(ctx, keyName, asked)
	if err != nil {
		return nil, err
	}
	// Asked first, since the script or the queue may refuse today what was accepted then.
	if id, err := key.earlier(ctx, r.store.Queries); id != "" || err != nil {
		return r.reportUnless(ctx, id, err)
	}
	req, err := request()
	if err != nil {
		return nil, err
	}
	pending, err := r.Accept(ctx, req)
	if err != nil {
		return nil, err
	}
	if err := r.backlog.reserve(ctx, r.store, r.config.QueueLimit); err != nil {
		return nil, err
	}
	earlier, err := key.update(ctx, r.store, store.Submission{TaskID: pending.Stored.TaskID}, func(tx *store.Tx) error { return r.Enqueue(ctx, tx, pending) })
	if earlier != "" || err != nil {
		return r.reportUnless(ctx, earlier, err)
	}
	return pending.Report(), nil
}

func (r *Runner) reportUnless(ctx context.Context, id string, err error) (*task.Report, error) {
	if err != nil {
		return nil, err
	}
	return r.Report(ctx, id)
}

// backlog counts the queued tasks once a second, and adds this process's own in between.
type backlog struct {
	mu        sync.Mutex
	queued    int
	countedAt time.Time
}

func (b *backlog) reserve(ctx context.Context, s *store.Store, limit int) (err error) {
	if limit == 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.countedAt) > time.Second {
		if b.queued, err = s.CountTasks(ctx, task.Queued); err != nil {
			return err
		}
		b.countedAt = time.Now()
	}
	if b.queued >= limit {
		return ErrQueueFull
	}
	b.queued++
	return nil
}
