package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/feedwright/feedwright/internal/kit/linger"
	"github.com/feedwright/feedwright/internal/store"
)

const (
	// outagePatience is how long work waits for the database, and stopPatience how long once it is told to stop.
	outagePatience = 10 * time.Minute
	stopPatience   = 10 * time.Second
)

// throughOutage repeats use until the database serves it, for a while after ctx has ended too.
func (r *Runner) throughOutage(ctx context.Context, use func(context.Context) error) error {
	return r.repeatWhile(ctx, store.IsTemporary, use)
}

func (r *Runner) repeatWhile(ctx context.Context, isTemporary func(error) bool, use func(context.Context) error) error {
	lasting, stop := linger.After(ctx, stopPatience)
	defer stop()
	for began := time.Now(); ; time.Sleep(500 * time.Millisecond) {
		once, cancel := context.WithTimeout(lasting, time.Minute)
		err := use(once)
		cancel()
		if err != nil && lasting.Err() != nil && !store.IsFault(err) {
			return &store.Fault{Err: errors.New("the database does not answer")}
		}
		waited := time.Since(began)
		if !isTemporary(err) || waited > outagePatience || (ctx.Err() != nil && waited > stopPatience) {
			return err
		}
		r.tellOfOutage(err)
	}
}

// tellOfOutage speaks once a minute, however many tasks wait.
func (r *Runner) tellOfOutage(err error) {
	now, last := time.Now().Unix(), r.toldOfOutage.Load()
	if now-last >= 60 && r.toldOfOutage.CompareAndSwap(last, now) {
		r.config.OnTrouble(fmt.Errorf("waiting up to ten minutes for the database, which is away or full: %w", err))
	}
}
