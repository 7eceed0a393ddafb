package store

import (
	"context"

	"github.com/feedwright/feedwright/internal/task"
)

type NoticeKind string

// The kinds of notice, each with its subject.
const (
	TaskEnded      NoticeKind = "task"     // a task's id
	BatchEnded     NoticeKind = "batch"    // a batch's id; it has finished or stopped
	ProfilePaused  NoticeKind = "profile"  // a profile's name
	ScheduleBroken NoticeKind = "schedule" // a schedule's id
)

// Notice is something that channels may want to hear of.
type Notice struct {
	Kind     NoticeKind
	Subject  string
	ScriptID string
	Failed   bool
	// Text says why, for a profile or a schedule.
	Text string
}

// Announce adds a delivery for each channel that wants the notice, in the transaction that caused it.
func (tx *Tx) Announce(ctx context.Context, n Notice) error {
	channels, err := tx.Channels(ctx)
	if err != nil {
		return err
	}
	for _, c := range channels {
		if !n.concerns(c) {
			continue
		}
		if err := tx.AddDelivery(ctx, Delivery{ID: task.NewID(), Channel: c.Name, Event: string(n.Kind), Subject: n.Subject, Detail: n.Text}); err != nil {
			return err
		}
	}
	return nil
}

func (n Notice) concerns(c Channel) bool {
	_, chosen := c.Scripts[n.ScriptID]
	return (n.Failed || !c.OnlyFailures) && (chosen || len(c.Scripts) == 0)
}
