package app

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// ErrQueueFull refuses a task while too many wait.
var ErrQueueFull = errors.New("the queue is full: try again when some tasks have run, or raise the setting queue-limit")

// ErrKeyReused refuses a request whose idempotency key came with a different request before.
var ErrKeyReused = errors.New("this idempotency key was used for a different request: give each request its own")

// Submission asks the workers for one task of an installed script.
type Submission struct {
	// Script is an id or a name.
	Script string
	task.Terms
	Source task.Source
	// Key, if set, makes a repeat of this submission return the first one's task.
	Key string
}

// Submit queues a task, and returns its report. Once it has returned, the task survives a crash.
func (a *App) Submit(ctx context.Context, s Submission) (*task.Report, error) {
	fingerprint, err := a.fingerprint(ctx, s)
	if err != nil {
		return nil, err
	}
	// Asked first, since the script or the queue may refuse today what was accepted then.
	if id, err := submittedBefore(ctx, a.store.Queries, s.Key, fingerprint); id != "" || err != nil {
		return a.reportUnless(ctx, id, err)
	}
	program, err := a.Installed(ctx, s.Script)
	if err != nil {
		return nil, err
	}
	j, err := a.accept(ctx, Request{Program: program, Terms: s.Terms, Source: s.Source, Notify: s.Source != task.MCP})
	if err != nil {
		return nil, err
	}
	return a.submit(ctx, j, s.Key, fingerprint)
}

// SubmitAgain queues a new task like an ended one: see [App.Again].
func (a *App) SubmitAgain(ctx context.Context, id string) (*task.Report, error) {
	req, err := a.Again(ctx, id)
	if err != nil {
		return nil, err
	}
	if req.Program.ID == "" {
		return nil, errors.New("this task's script was run from a file, and the service runs only installed scripts: install it, or use 'feedwright task retry'")
	}
	req.Notify = true
	j, err := a.accept(ctx, req)
	if err != nil {
		return nil, err
	}
	return a.submit(ctx, j, "", "")
}

func (a *App) submit(ctx context.Context, j *job, key, fingerprint string) (*task.Report, error) {
	if err := a.backlog.admit(ctx, a.store, a.config.QueueLimit); err != nil {
		return nil, err
	}
	var earlier string
	err := a.store.Update(ctx, func(tx *store.Tx) (err error) {
		if key == "" {
			return a.enqueue(ctx, tx, j)
		}
		if err := tx.Lock(ctx, "key "+key); err != nil {
			return err
		}
		if earlier, err = submittedBefore(ctx, tx.Queries, key, fingerprint); earlier != "" || err != nil {
			return err
		}
		if err := a.enqueue(ctx, tx, j); err != nil {
			return err
		}
		return tx.AddSubmission(ctx, key, store.Submission{TaskID: j.TaskID, Fingerprint: fingerprint})
	})
	if earlier != "" || err != nil {
		return a.reportUnless(ctx, earlier, err)
	}
	return &task.Report{Header: j.Header, Input: j.MaskedInput}, nil
}

func (a *App) reportUnless(ctx context.Context, id string, err error) (*task.Report, error) {
	if err != nil {
		return nil, err
	}
	return a.Report(ctx, id)
}

// fingerprint is keyed, since a request may hold a secret that is short enough to guess.
func (a *App) fingerprint(ctx context.Context, s Submission) (string, error) {
	const maxKeyLength = 255
	if s.Key == "" {
		return "", nil
	} else if len(s.Key) > maxKeyLength {
		return "", fmt.Errorf("an idempotency key is at most %d bytes long", maxKeyLength)
	}
	encoded, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	v, err := a.store.Vault(ctx)
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(v.Sign("submission " + string(encoded))), nil
}

func submittedBefore(ctx context.Context, q store.Queries, key, fingerprint string) (taskID string, err error) {
	if key == "" {
		return "", nil
	}
	earlier, found, err := q.Submission(ctx, key)
	if found && earlier.Fingerprint != fingerprint {
		return "", ErrKeyReused
	}
	return earlier.TaskID, err
}

// backlog counts the queued tasks once a second, and adds this process's own in between.
type backlog struct {
	mu        sync.Mutex
	queued    int
	countedAt time.Time
}

func (b *backlog) admit(ctx context.Context, s *store.Store, limit int) (err error) {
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
