package store

import (
	"context"
	"fmt"
	"time"
)

// DeliveryState is where a delivery stands.
type DeliveryState string

// A delivery goes between pending and sending until it is delivered or has failed for good.
const (
	DeliveryPending DeliveryState = "pending"
	DeliverySending DeliveryState = "sending"
	Delivered       DeliveryState = "delivered"
	DeliveryFailed  DeliveryState = "failed"
)

// Delivery is one notification on its way to one channel.
type Delivery struct {
	ID      string `json:"id"`
	Channel string `json:"channel"`
	// Event is task, batch, profile or schedule, and Subject that one's id or name.
	Event   string `json:"event"`
	Subject string `json:"subject"`
	Detail  string `json:"-"`
	// State is pending, sending, delivered or failed.
	State     DeliveryState `json:"state"`
	Attempts  int           `json:"attempts"`
	PartsSent int           `json:"partsSent"`
	// Error is why the latest attempt failed.
	Error     string    `json:"error,omitempty"`
	CreatedAt time.Time `json:"createdAt"`
	// NextAt is the earliest time of a pending delivery's next attempt.
	NextAt  time.Time `json:"nextAt,omitzero"`
	EndedAt time.Time `json:"endedAt,omitzero"`

	claim int // a sender that was taken for dead holds an old one, and can change nothing
}

const deliveryColumns = `id, channel, event, subject, detail, state, attempts, parts_sent, error, created_at,
	CASE WHEN state = 'pending' THEN next_at ELSE 0 END, ended_at, claims`

func deliveryFields(d *Delivery) []any {
	return []any{
		&d.ID, &d.Channel, &d.Event, &d.Subject, &d.Detail, &d.State, &d.Attempts, &d.PartsSent, &d.Error,
		asTime(&d.CreatedAt), asTime(&d.NextAt), asTime(&d.EndedAt), &d.claim,
	}
}

// AddDelivery stores a delivery that is due at once.
func (tx *Tx) AddDelivery(ctx context.Context, d Delivery) error {
	_, err := tx.exec(ctx, `INSERT INTO deliveries (id, channel, event, subject, detail, created_at, next_at) VALUES ($1, $2, $3, $4, $5, {now}, {now})`,
		d.ID, d.Channel, d.Event, d.Subject, d.Detail)
	return err
}

// DeliveryFilter picks one page of deliveries. An empty field picks all.
type DeliveryFilter struct {
	Channel, Subject string
	State            DeliveryState
	// Before is the last id of the previous page.
	Before string
	Limit  int
}

// Deliveries lists deliveries, the newest first.
func (q Queries) Deliveries(ctx context.Context, f DeliveryFilter) ([]Delivery, error) {
	where, args := "TRUE", []any{f.Limit}
	for _, term := range [][2]string{{"channel =", f.Channel}, {"subject =", f.Subject}, {"state =", string(f.State)}, {"id <", f.Before}} {
		if term[1] != "" {
			args = append(args, term[1])
			where += fmt.Sprintf(" AND %s $%d", term[0], len(args))
		}
	}
	return all(ctx, q, deliveryFields, `SELECT `+deliveryColumns+` FROM deliveries WHERE `+where+` ORDER BY id DESC LIMIT $1`, args...)
}

// Delivery returns the delivery with an id.
func (q Queries) Delivery(ctx context.Context, id string) (Delivery, error) {
	return one(ctx, q, "delivery", id, deliveryFields, `SELECT `+deliveryColumns+` FROM deliveries WHERE id = $1`, id)
}

const dueDelivery = `state = 'pending' AND job_id = 0 AND next_at <= {now}`

// DueChannels lists the channels that have a turn, and a delivery that waits for a job.
func (q Queries) DueChannels(ctx context.Context) ([]Channel, error) {
	return all(ctx, q, channelFields, `SELECT `+channelColumns+` FROM channels
		WHERE free_at <= {now} AND EXISTS (SELECT 1 FROM deliveries WHERE channel = channels.name AND `+dueDelivery+`)`)
}

// NextDeliveries lists a channel's due deliveries, so that at most limit are under way, and holds
// the channel until the transaction ends.
func (tx *Tx) NextDeliveries(ctx context.Context, channel string, limit int) ([]string, error) {
	if err := tx.Lock(ctx, "channel "+channel); err != nil {
		return nil, err
	}
	taken, err := scalar[int](ctx, tx.Queries, `SELECT count(*) FROM deliveries WHERE job_id <> 0 AND channel = $1`, channel)
	if err != nil || taken >= limit {
		return nil, err
	}
	return all(ctx, tx.Queries, itself[string], `SELECT id FROM deliveries WHERE channel = $1 AND `+dueDelivery+` ORDER BY next_at, id LIMIT $2`, channel, limit-taken)
}

// SetDeliveryJob notes that a due delivery has been given a job.
func (tx *Tx) SetDeliveryJob(ctx context.Context, id string, job int64) error {
	_, err := tx.exec(ctx, `UPDATE deliveries SET job_id = $2, next_at = {now} WHERE id = $1 AND `+dueDelivery, id, job)
	return err
}

// RecoverDeliveries lets deliveries have a new job if their sender died.
func (q Queries) RecoverDeliveries(ctx context.Context) error {
	const lost = `job_id <> 0 AND job_id < 0 AND next_at < {now} - 5000`
	found, err := scalar[bool](ctx, q, `SELECT EXISTS (SELECT 1 FROM deliveries WHERE `+lost+`)`)
	if found {
		_, err = q.exec(ctx, `UPDATE deliveries SET state = 'pending', job_id = 0 WHERE `+lost)
	}
	return err
}

// ClaimDelivery makes a due delivery the caller's for a [Lease]. It reports false if it is not due, or is another's.
func (q Queries) ClaimDelivery(ctx context.Context, id string) (Delivery, bool, error) {
	claimed, err := all(ctx, q, deliveryFields, `UPDATE deliveries SET state = 'sending', job_id = -1, claims = claims + 1, next_at = {now} + $2
		WHERE id = $1 AND state = 'pending' AND next_at <= {now} RETURNING `+deliveryColumns, id, Lease.Milliseconds())
	if err != nil || len(claimed) == 0 {
		return Delivery{}, false, err
	}
	return claimed[0], true, nil
}

// SaveDelivery stores how a claimed delivery stands: sending for at most wait more, pending
// until then, or ended. It reports false if the claim has been lost.
func (q Queries) SaveDelivery(ctx context.Context, d Delivery, wait time.Duration) (bool, error) {
	job, next := 0, `{now} + $9`
	switch {
	case d.State == DeliverySending:
		job = -1
	case wait == 0:
		next = `created_at + $9` // it keeps its place in the line
	}
	n, err := q.exec(ctx, `UPDATE deliveries SET state = $3, job_id = $4, attempts = $5, parts_sent = $6, error = $7, ended_at = $8, next_at = `+next+`
		WHERE id = $1 AND claims = $2`, d.ID, d.claim, d.State, job, d.Attempts, d.PartsSent, d.Error, d.EndedAt, wait.Milliseconds())
	return n == 1, err
}
