package store_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
)

func TestATransactionEndsThoughTheServerHangs(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"begin", "commit"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			link := storetest.NewLink(t)
			s := storetest.Open(t, store.Config{Database: link.URL})
			defer link.Cut()
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			if step == "begin" {
				link.Hang()
			}
			ended := make(chan error, 1)
			go func() { ended <- s.Update(ctx, func(*store.Tx) error { link.Hang(); return nil }) }()
			select {
			case err := <-ended:
				wantFault(t, err, "PostgreSQL")
			case <-time.After(15 * time.Second):
				t.Error("it has not ended")
			}
		})
	}
}

func TestTheLoserOfADeadlockRunsAgain(t *testing.T) {
	t.Parallel()
	s, ctx := storetest.Open(t, store.Config{Database: storetest.Postgres(t)}), t.Context()
	var runs atomic.Int32
	var holding, both sync.WaitGroup
	holding.Add(2)
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		holds := sync.OnceFunc(holding.Done)
		both.Go(func() {
			err := s.Update(ctx, func(tx *store.Tx) error {
				runs.Add(1)
				err := tx.Lock(ctx, names[0])
				holds()
				holding.Wait()
				return errors.Join(err, tx.Lock(ctx, names[1]))
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
	if runs.Load() < 3 {
		t.Errorf("%d runs: there was no deadlock", runs.Load())
	}
}
