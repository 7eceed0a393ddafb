package runner

import (
	"context"

	"github.com/feedwright/feedwright/internal/store"
)

// Workers lists the processes that serve the queue.
func (r *Runner) Workers(ctx context.Context) ([]store.Worker, error) {
	workers, err := r.store.Workers(ctx)
	for i, w := range workers {
		workers[i].Alive = w.Alive && !r.leases.presence.Died(w.ID)
	}
	return workers, err
}

// ReapDead fails, as worker_lost, the tasks of processes on this machine that are known to have died.
func (r *Runner) ReapDead(ctx context.Context) error { return r.reap(ctx, store.Scope{}, false) }

// ReapSilent also fails the tasks whose leases have run out. The caller must know that the database was not away meanwhile.
func (r *Runner) ReapSilent(ctx context.Context) error { return r.reap(ctx, store.Scope{}, true) }

// reapExpired is for whoever is no service. It gives up only the tasks that it was asked about,
// since the process with the others may be frozen for a while, and not dead.
func (r *Runner) reapExpired(ctx context.Context, in store.Scope) error {
	if in == (store.Scope{}) { // an empty id names no task
		return nil
	}
	return r.reap(ctx, in, true)
}

func (r *Runner) reap(ctx context.Context, in store.Scope, trustLeases bool) error {
	holders, err := r.history.Holders(ctx, in)
	if err != nil {
		return err
	}
	for _, holder := range holders {
		late := holder.Late && trustLeases
		dead := holder.Owner != r.leases.owner && r.leases.presence.Died(holder.Owner)
		if late && holder.Owner == r.leases.owner {
			// What is late after this was claimed by a commit whose answer was lost.
			if err := r.leases.renewAll(ctx); err != nil {
				return err
			}
		}
		if !late && !dead {
			continue
		}
		if err := r.history.Update(ctx, func(tx *store.Tx) error { return r.loseTasks(ctx, tx, in, holder.Owner, dead) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) loseTasks(ctx context.Context, tx *store.Tx, in store.Scope, owner string, dead bool) error {
	lost, err := tx.LoseTasks(ctx, in, owner, dead)
	if err != nil {
		return err
	}
	for _, summary := range lost {
		if err := r.settle(ctx, tx, ending{Summary: summary}); err != nil {
			return err
		}
	}
	return nil
}
