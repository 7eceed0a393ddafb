// Package linger gives work that should not be cut short some time to finish after its context has ended.
package linger

import (
	"context"
	"time"
)

// After returns a context with parent's values that ends grace after parent does.
func After(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() { time.AfterFunc(grace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}
