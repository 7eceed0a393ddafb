package app

import (
	"context"

	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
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
func (a *App) announce(ctx context.Context, tx *store.Tx, n notice) error {
	channels, err := tx.Channels(ctx)
	for i := 0; i < len(channels) && err == nil; i++ {
		if n.concerns(channels[i]) {
			err = tx.AddDelivery(ctx, store.Delivery{ID: task.NewID(), Channel: channels[i].Name, Event: string(n.kind), Subject: n.subject, Detail: n.text})
		}
	}
	return err
}

func (n notice) concerns(c store.Channel) bool {
	_, chosen := c.Scripts[n.scriptID]
	return (n.failed || !c.OnlyFailures) && (chosen || len(c.Scripts) == 0)
}
