package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/feedwright/feedwright/internal/kit/language"
)

// Channel is a place that hears of tasks, without its secrets.
type Channel struct {
	Name, Kind, Address string
	OnlyFailures        bool
	Language            language.Language
	// Scripts has the name of each script, by id, to which the channel is limited.
	Scripts           map[string]string
	CreatedAt, FreeAt time.Time
	// Failure is why it did not take the last message that it was sent.
	Failure string
}

const channelColumns = `name, kind, address, only_failures, scripts, created_at, free_at, failure, language`

func channelFields(c *Channel) []any {
	return []any{&c.Name, &c.Kind, &c.Address, &c.OnlyFailures, asJSON(&c.Scripts), asTime(&c.CreatedAt), asTime(&c.FreeAt), &c.Failure, &c.Language}
}

// Channels lists every channel.
func (q Queries) Channels(ctx context.Context) ([]Channel, error) {
	return all(ctx, q, channelFields, `SELECT `+channelColumns+` FROM channels ORDER BY name`)
}

// Channel returns the channel with a name.
func (q Queries) Channel(ctx context.Context, name string) (Channel, error) {
	return one(ctx, q, "channel", name, channelFields, `SELECT `+channelColumns+` FROM channels WHERE name = $1`, name)
}

// AddChannel stores a channel, and seals its target. It reports false if the name is taken.
func (q Queries) AddChannel(ctx context.Context, c Channel, target any) (bool, error) {
	scripts, err := json.Marshal(c.Scripts)
	if err != nil {
		return false, err
	}
	sealed, err := q.seal(ctx, "channel "+c.Name, target, true)
	if err != nil {
		return false, err
	}
	n, err := q.exec(ctx, `INSERT INTO channels (name, kind, address, only_failures, scripts, created_at, free_at, target, language)
		VALUES ($1, $2, $3, $4, $5, $6, 0, $7, $8) ON CONFLICT (name) DO NOTHING`,
		c.Name, c.Kind, c.Address, c.OnlyFailures, scripts, c.CreatedAt, sealed, string(c.Language))
	return n == 1, err
}

// ChannelTarget unseals a channel's target.
func (q Queries) ChannelTarget(ctx context.Context, name string, into any) error {
	sealed, err := one(ctx, q, "channel", name, itself[[]byte], `SELECT target FROM channels WHERE name = $1`, name)
	if err != nil {
		return err
	}
	return q.unseal(ctx, "channel "+name, sealed, into)
}

// RemoveChannel removes a channel and its deliveries.
func (q Queries) RemoveChannel(ctx context.Context, name string) error {
	return q.execOn(ctx, "channel", name, `DELETE FROM channels WHERE name = $1`, name)
}

// TakeTurn reports whether a channel may be sent one message now, and counts it. Each message puts
// the next off by gap, and an idle channel saves up at most burst turns.
func (q Queries) TakeTurn(ctx context.Context, name string, burst int, gap time.Duration) (bool, error) {
	saved := time.Duration(max(burst-1, 0)) * gap
	n, err := q.exec(ctx, `UPDATE channels SET free_at = CASE WHEN free_at > {now} - $2 THEN free_at ELSE {now} - $2 END + $3
		WHERE name = $1 AND free_at <= {now}`, name, saved.Milliseconds(), gap.Milliseconds())
	return n == 1, err
}

// SetChannelFailure notes why a channel did not take a message, or "" if it did.
func (q Queries) SetChannelFailure(ctx context.Context, name, failure string) error {
	_, err := q.exec(ctx, `UPDATE channels SET failure = $2 WHERE name = $1 AND failure <> $2`, name, failure)
	return err
}

// HoldChannel gives a channel no turn for a while.
func (q Queries) HoldChannel(ctx context.Context, name string, wait time.Duration) error {
	_, err := q.exec(ctx, `UPDATE channels SET free_at = {now} + $2 WHERE name = $1 AND free_at < {now} + $2`, name, wait.Milliseconds())
	return err
}
