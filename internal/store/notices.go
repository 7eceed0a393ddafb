package store

import (
	"context"
	"slices"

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
	scripts, err := tx.scriptsOf(ctx, n)
	if err != nil {
		return err
	}
	for _, c := range channels {
		if !n.concerns(c, scripts) {
			continue
		}
		if err := tx.AddDelivery(ctx, Delivery{ID: task.NewID(), Channel: c.Name, Event: string(n.Kind), Subject: n.Subject, Detail: n.Text}); err != nil {
			return err
		}
	}
	return nil
}

// scriptsOf lists the scripts that a notice is about. A pause that no task caused is about those scheduled with the profile.
func (tx *Tx) scriptsOf(ctx context.Context, n Notice) ([]string, error) {
	if n.Kind != ProfilePaused || n.ScriptID != "" {
		return []string{n.ScriptID}, nil
	}
	return all(ctx, tx.Queries, func(id *string) []any { return []any{id} }, `SELECT DISTINCT script_id FROM schedules WHERE profile = $1`, n.Subject)
}

func (n Notice) concerns(c Channel, scripts []string) bool {
	chosen := slices.ContainsFunc(scripts, func(id string) bool {
		_, found := c.Scripts[id]
		return found
	})
	return (n.Failed || !c.OnlyFailures) && (chosen || len(c.Scripts) == 0)
}
