package runner

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Prune removes the ended tasks that the settings do not keep.
func (r *Runner) Prune(ctx context.Context) (removed int, err error) {
	r.leases.presence.Sweep()
	if err := r.history.RemoveWorker(ctx, ""); err != nil {
		return 0, err
	}
	var before time.Time
	if age := r.config.KeepFor; age > 0 {
		before = r.history.Now().Add(-age)
	}
	return r.history.Prune(ctx, before, r.config.KeepSize)
}

// PruneIfDue prunes once an hour, whichever process comes by.
func (r *Runner) PruneIfDue(ctx context.Context) {
	const setting = "pruned_in"
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	hour := r.history.Now().UTC().Format("2006-01-02T15")
	brief, cancelBrief := context.WithTimeout(ctx, 2*time.Second) // a database that hangs must not hold up an exit
	defer cancelBrief()
	last, err := r.history.Setting(brief, setting)
	if err != nil || last == hour {
		return
	}
	if err = r.history.SetSetting(ctx, setting, hour); err == nil && last != "" { // a new database has nothing to prune
		_, err = r.Prune(ctx)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		r.config.OnTrouble(fmt.Errorf("pruning the history: %w", err))
	}
}
