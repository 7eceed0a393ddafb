package channels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/queue"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
)

const (
	firstRetry, slowestRetry = 2 * time.Second, time.Hour
	giveUpAfter              = 24 * time.Hour
	// turnPatience is how long a command waits for a channel's rate limit, and turnPoll how often it looks.
	turnPatience, turnPoll = 15 * time.Second, 100 * time.Millisecond
	// webhooksAtOnce leaves half of a process's senders to the other channels when a webhook hangs.
	webhooksAtOnce = 4
)

type (
	// Delivery is one notification on its way to one channel.
	Delivery = store.Delivery
	// DeliveryFilter picks one page of deliveries.
	DeliveryFilter = store.DeliveryFilter
)

// Deliveries lists one page of deliveries, the newest first.
func (m *Manager) Deliveries(ctx context.Context, filter DeliveryFilter) (task.List[Delivery], error) {
	filter.Limit = cmp.Or(filter.Limit, 50)
	switch {
	case filter.Limit < 0 || filter.Limit > store.MaxPage:
		return nil, refusal.Errorf("a page holds from 1 to %d deliveries: ask for the next page with the last one's id as 'before'", store.MaxPage)
	case !slices.Contains([]store.DeliveryState{"", store.DeliveryPending, store.DeliverySending, store.Delivered, store.DeliveryFailed}, filter.State):
		return nil, refusal.Errorf("%q is no state of a delivery: choose pending, sending, delivered or failed", filter.State)
	case filter.Channel != "":
		if _, err := m.store.Channel(ctx, filter.Channel); err != nil {
			return nil, err
		}
	}
	return m.store.Deliveries(ctx, filter)
}

// Dispatch gives a job only to what can be sent now, so one channel's backlog holds no other up.
func (m *Manager) Dispatch(ctx context.Context, q *queue.Queue) error {
	channels, err := m.store.DueChannels(ctx)
	for _, c := range channels {
		atOnce := 1 // so that a chat reads in order
		if notify.Kind(c.Kind) == notify.Webhook {
			atOnce = webhooksAtOnce
		}
		err = errors.Join(err, m.store.Update(ctx, func(tx *store.Tx) error {
			ids, err := tx.NextDeliveries(ctx, c.Name, atOnce)
			for i := 0; i < len(ids) && err == nil; i++ {
				var job int64
				if job, err = q.AddDelivery(ctx, tx, ids[i]); err == nil {
					err = tx.SetDeliveryJob(ctx, ids[i], job)
				}
			}
			return err
		}))
	}
	return err
}

// Deliver makes one attempt at a delivery, if it is due and no other process claims it first.
// A failed attempt is no error: it is noted in the delivery, which is then returned.
func (m *Manager) Deliver(ctx context.Context, id string) (failed *Delivery, err error) {
	d, claimed, err := m.store.ClaimDelivery(ctx, id)
	if !claimed {
		return nil, err
	}
	complete, err := m.sendRest(ctx, &d)
	var wait time.Duration
	switch d.State = store.DeliveryPending; {
	case complete:
		d.State, d.Attempts, d.Error, d.EndedAt = store.Delivered, d.Attempts+1, "", task.Now()
	case err != nil && ctx.Err() == nil:
		wait = noteFailure(&d, err)
	}
	saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), store.Lease)
	defer cancel()
	if wait > 0 || d.State == store.DeliveryFailed {
		failed = &d
	}
	_, err = m.store.SaveDelivery(saving, d, wait)
	return failed, err
}

// sendRest sends the parts that have not arrived, for as long as the channel has a turn.
func (m *Manager) sendRest(ctx context.Context, d *Delivery) (complete bool, err error) {
	var target notify.Target
	if err := m.store.ChannelTarget(ctx, d.Channel, &target); err != nil {
		return false, err
	}
	message, err := m.messageOf(ctx, *d)
	if err != nil {
		return false, err
	}
	for parts := target.Parts(message); d.PartsSent < len(parts); d.PartsSent++ {
		part := parts[d.PartsSent]
		if held, err := m.store.SaveDelivery(ctx, *d, part.Timeout()); !held {
			return false, err
		}
		if taken, err := m.takeTurn(ctx, d.Channel, target); !taken {
			return false, err
		}
		if err := m.sendPart(ctx, d.Channel, target, part); err != nil {
			return false, err
		}
	}
	return true, nil
}

// noteFailure returns the wait before the next attempt, or gives the delivery up.
func noteFailure(d *Delivery, err error) time.Duration {
	wait, final := min(firstRetry<<min(d.Attempts, 20), slowestRetry), false
	d.Attempts, d.Error = d.Attempts+1, err.Error()
	if failure, ok := errors.AsType[*notify.Failure](err); ok {
		wait, final = max(wait, failure.Wait), failure.Final
	} else if store.IsNotFound(err) {
		d.Error, final = fmt.Sprintf("the %s is no longer in the history", d.Event), true
	}
	if !final && wait < giveUpAfter-time.Since(d.CreatedAt) {
		return wait
	}
	if !final {
		d.Error = fmt.Sprintf("given up, as it could not be sent within %.0f hours: %s", giveUpAfter.Hours(), d.Error)
	}
	d.State, d.EndedAt = store.DeliveryFailed, task.Now()
	return 0
}

// DeliverNow is for a process that is no service. It makes the first attempt at each delivery that
// was added for one of the subjects since a time, and returns how they then stand.
func (m *Manager) DeliverNow(ctx context.Context, since time.Time, subjects ...string) (deliveries []Delivery, err error) {
	for _, subject := range subjects {
		if subject == "" {
			continue
		}
		found, err := m.store.Deliveries(ctx, DeliveryFilter{Subject: subject, Limit: store.MaxPage})
		if err != nil {
			return nil, err
		}
		deliveries = append(deliveries, slices.DeleteFunc(found, func(d Delivery) bool { return d.ID < task.FirstID(since) })...)
	}
	errs := make([]error, len(deliveries))
	var senders sync.WaitGroup
	for i := range deliveries {
		senders.Go(func() { errs[i] = m.attemptFirst(ctx, &deliveries[i]) })
	}
	senders.Wait()
	return deliveries, errors.Join(errs...)
}

// attemptFirst waits for the channel's turns, or for a service that was quicker, while parts keep arriving.
func (m *Manager) attemptFirst(ctx context.Context, d *Delivery) error {
	for deadline := time.Now().Add(turnPatience); d.Attempts == 0 && time.Now().Before(deadline); {
		c, err := m.store.Channel(ctx, d.Channel)
		if err != nil || c.FreeAt.After(deadline) {
			return err
		}
		if time.Now().After(c.FreeAt) {
			if _, err := m.Deliver(ctx, d.ID); err != nil {
				return err
			}
		}
		latest, err := m.store.Delivery(ctx, d.ID)
		if err != nil {
			return err
		}
		if latest.PartsSent > d.PartsSent {
			deadline = time.Now().Add(turnPatience)
		}
		if *d = latest; d.Attempts == 0 {
			time.Sleep(turnPoll)
		}
	}
	return nil
}
