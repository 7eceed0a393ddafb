package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

// AdvanceAll is the chore that queues the next rows of each batch that workers run.
func (m *Batches) AdvanceAll(ctx context.Context) error {
	batches, err := m.store.ServicedBatches(ctx)
	for _, b := range batches {
		err = errors.Join(err, m.Advance(ctx, b.ID))
	}
	return err
}

// feedBatch queues as many of a serviced batch's rows as it may start now.
func (m *Batches) feedBatch(ctx context.Context, tx *store.Tx, b *store.Batch, r recipe) error {
	var lanes []store.Lane
	for b.Serviced {
		pending, started, err := startRow(ctx, tx, b, r, "")
		if err != nil {
			return err
		} else if !started {
			break
		}
		if lane := laneOf(pending.Stored.Summary); !slices.Contains(lanes, lane) {
			lanes = append(lanes, lane)
		}
	}
	for _, lane := range lanes {
		if err := m.runner.dispatch(ctx, tx, lane); err != nil {
			return err
		}
	}
	return nil
}

// Advance queues the next rows of a batch that workers run, or stops the batch if it cannot go on.
func (m *Batches) Advance(ctx context.Context, id string) error {
	b, err := m.store.Batch(ctx, id)
	if err != nil || !b.Serviced || b.State != store.BatchRunning || task.Now().Before(b.NextAt) {
		return err
	}
	busy, err := m.store.BusyRows(ctx, id)
	if err != nil || busy >= b.Concurrency {
		return err
	}
	if busy == 0 {
		if err := m.stopPausedRun(ctx, id); err != nil {
			return err
		}
	}
	if _, pending, err := m.store.Unfinished(ctx, id); err != nil || !pending {
		return err
	}
	err = m.queueRows(ctx, b)
	if err == nil || store.IsTemporary(err) || ctx.Err() != nil {
		return err
	}
	return m.stop(ctx, id, stoppedBy(err)) // each later try would fail in the same way
}

func (m *Batches) queueRows(ctx context.Context, b store.Batch) error {
	r, err := m.runner.recipeOf(ctx, b)
	if err != nil {
		return err
	}
	if err := m.runner.checkHostMap(r.plan.Params); err != nil {
		return err
	}
	if _, err := m.runner.scripts.StillInstalled(ctx, b.ScriptID, b.Script); err != nil {
		return err
	}
	return m.store.Update(ctx, func(tx *store.Tx) error {
		locked, err := tx.LockBatch(ctx, b.ID)
		if err != nil || locked.Code != r.program.Code {
			return err
		}
		return m.feedBatch(ctx, tx, &locked, r)
	})
}
