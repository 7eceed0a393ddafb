package app

import (
	"context"

	"github.com/feedwright/feedwright/internal/store"
)

type noticeKind string

// The kinds of notice, each with its subject.
const (
	taskEnded      noticeKind = "task"     // a task's id
	batchEnded     noticeKind = "batch"    // a batch's id; it has finished or stopped
	profilePaused  noticeKind = "profile"  // a profile's name
	scheduleBroken noticeKind = "schedule" // a schedule's id
)

// notice is something that channels may want to hear of.
type notice struct {
	kind     noticeKind
	subject  string
	scriptID string
	failed   bool
	// text says why, for a profile or a schedule.
	text string
}

// announce adds a delivery for each channel that wants the notice, in the transaction that caused it.
func (a *App) announce(context.Context, *store.Tx, notice) error { return nil }

// Deliver makes one attempt at a delivery.
func (a *App) Deliver(context.Context, string) error { return nil }
