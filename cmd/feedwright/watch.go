package main

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/term"
)

// Polling sees what change notifications miss: editors that save by renaming, Docker mounts, network drives.
const watchInterval = 100 * time.Millisecond

// watchIdleTimeout keeps the browser, and any login made in it, while the author thinks.
const watchIdleTimeout = 24 * time.Hour

// watchFile calls run now and after each save of file, until ctx ends.
// A save during a run waits for that run, since a script may be halfway through writing somewhere.
func (c *cli) watchFile(ctx context.Context, file string, run func() error) error {
	for seen := stampOf(file); seen != (stamp{}); seen = nextSave(ctx, file, seen) {
		_ = c.conclude(run()) // the next save may fix it
		if ctx.Err() == nil {
			c.stderr.Printf("\n%s\n", term.Dim("Watching "+file+" for changes; Ctrl-C stops."))
			debug.FreeOSMemory() // a process that allocates nothing would keep its garbage for minutes
		}
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return refusal.Errorf("--watch needs a script's file, and %s is none", file)
}

// stamp tells one save of a file from another. It is zero while there is no file.
type stamp struct{ modified, size int64 }

func stampOf(file string) stamp {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

// nextSave waits until file differs from seen and the editor has finished writing. It returns zero if ctx ends.
func nextSave(ctx context.Context, file string, seen stamp) stamp {
	for previous := seen; ; {
		select {
		case <-ctx.Done():
			return stamp{}
		case <-time.After(watchInterval):
		}
		current := stampOf(file)
		if current != seen && current == previous && current.size > 0 {
			return current
		}
		previous = current
	}
}
