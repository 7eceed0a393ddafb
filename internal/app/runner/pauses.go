package runner

import (
	"context"
	"fmt"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// maxBlocks is how many of a profile's tasks on one site may end blocked in a row before it is paused.
const maxBlocks = 3

func (r *Runner) countBlocks(ctx context.Context, tx *store.Tx, e ending) error {
	lane := laneOf(e.Summary)
	if e.Profile == "" || e.Status == task.Cancelled || e.ErrorCode == script.CodeWorkerLost {
		return nil
	} else if !e.blocked {
		return tx.ClearBlocks(ctx, lane)
	}
	if times, err := tx.CountBlock(ctx, lane); err != nil || times < maxBlocks {
		return err
	}
	reason := fmt.Sprintf("%d tasks in a row were blocked on %s: %s", maxBlocks, e.Site, e.Message)
	if paused, err := tx.PauseProfile(ctx, e.Profile, reason); !paused {
		return err
	}
	return tx.Announce(ctx, store.Notice{Kind: store.ProfilePaused, Subject: e.Profile, ScriptID: e.ScriptID, Failed: true, Text: reason})
}
