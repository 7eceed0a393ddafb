package runner

import (
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

func endedWith(code script.Code) ending {
	e := ending{Summary: task.Summary{ErrorCode: code}}
	if e.Status = task.Failed; code == "" {
		e.Status = task.Succeeded
	}
	return e
}

func TestABatchSlowsDownAndRecovers(t *testing.T) {
	b := &store.Batch{State: store.BatchRunning}
	for _, want := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		before := time.Now()
		if adjustPace(b, endedWith(script.CodeRateLimited)); b.Slowdown != want || b.NextAt.Before(before.Add(want)) {
			t.Fatalf("slowdown %s until %s, want %s", b.Slowdown, b.NextAt, want)
		}
	}
	for range 15 {
		adjustPace(b, endedWith(""))
	}
	if b.Slowdown != 0 || b.Failures != 0 || b.State != store.BatchRunning {
		t.Errorf("after successes: %+v", b)
	}
	long := endedWith(script.CodeRateLimited)
	long.retryAfter = time.Hour
	if adjustPace(b, long); b.State != store.BatchStopped {
		t.Error("the batch would sit out an hour")
	}
}

func TestLostRowsDoNotStopABatch(t *testing.T) {
	b := &store.Batch{State: store.BatchRunning}
	for range 2 * maxFailuresInARow {
		adjustPace(b, endedWith(script.CodeWorkerLost))
	}
	if b.State != store.BatchRunning {
		t.Error(b.Reason)
	}
}
