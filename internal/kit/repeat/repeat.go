// Package repeat does work at intervals.
package repeat

import (
	"context"
	"time"
)

// Every calls work at each interval, until ctx ends.
func Every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work(ctx)
		}
	}
}
