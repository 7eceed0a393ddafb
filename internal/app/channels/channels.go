// Package channels keeps the places that hear of tasks, and delivers notifications to them.
package channels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/feedwright/feedwright/internal/app/channels/notify"
	"github.com/feedwright/feedwright/internal/app/runner"
	"github.com/feedwright/feedwright/internal/app/scripts"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/kit/names"
	"github.com/feedwright/feedwright/internal/kit/refusal"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/task"
	"github.com/feedwright/feedwright/script"
)

// Manager is safe for concurrent use.
type Manager struct {
	store   *store.Store
	scripts *scripts.Manager
	tasks   *runner.Runner
	batches *runner.Batches
}

// New returns a manager of the channels in s.
func New(s *store.Store, installed *scripts.Manager, tasks *runner.Runner, batches *runner.Batches) *Manager {
	return &Manager{store: s, scripts: installed, tasks: tasks, batches: batches}
}

// CodeDeliveryFailed means that a channel's service did not take a message.
const CodeDeliveryFailed script.Code = "delivery_failed"

// ChannelRequest describes a new channel.
type ChannelRequest struct {
	Name string `json:"name"`
	// Kind is webhook, feishu, dingtalk, wecom, slack or email.
	Kind string `json:"kind"`
	URL  string `json:"url"`
	// Secret signs the messages or, for email, is the password.
	Secret       string `json:"secret,omitempty"`
	OnlyFailures bool   `json:"onlyFailures,omitempty"`
	// Language is that of Feedwright's own words in a message. The default is English.
	Language language.Language `json:"language,omitempty" enum:"en,zh-CN" doc:"The default follows the Accept-Language header."`
	// Scripts, if any, are the ids or names of the only scripts that the channel hears of.
	Scripts []string `json:"scripts,omitempty"`
}

// Channel is a place that hears of tasks. It holds neither the secret nor the token in the URL.
type Channel struct {
	// ID is the name.
	ID           string            `json:"id"`
	Name         string            `json:"name"`
	Kind         string            `json:"kind"`
	Address      string            `json:"address"`
	Language     language.Language `json:"language"`
	OnlyFailures bool              `json:"onlyFailures"`
	Scripts      task.List[string] `json:"scripts"`
	CreatedAt    time.Time         `json:"createdAt"`
	// Failure is why it did not take the last message. It stays until a delivery or a test succeeds.
	Failure string `json:"failure,omitempty"`
	// Latest is the newest delivery, if there is one.
	Latest *Delivery `json:"latestDelivery,omitempty"`
}

func describeChannel(c store.Channel) Channel {
	return Channel{
		ID: c.Name, Name: c.Name, Kind: c.Kind, Address: c.Address, Language: c.Language, OnlyFailures: c.OnlyFailures,
		Scripts: slices.Sorted(maps.Values(c.Scripts)), CreatedAt: c.CreatedAt, Failure: c.Failure,
	}
}

// Add adds a channel. It sends nothing.
func (m *Manager) Add(ctx context.Context, req ChannelRequest) (Channel, error) {
	if err := names.Check("channel", req.Name); err != nil {
		return Channel{}, err
	}
	// What is pasted often has a space or a line break at its end.
	target := notify.Target{Kind: notify.Kind(strings.ToLower(req.Kind)), URL: strings.TrimSpace(req.URL), Secret: strings.TrimSpace(req.Secret)}
	address, err := target.Check()
	if err != nil {
		return Channel{}, refusal.Mark(err)
	}
	c := store.Channel{Name: req.Name, Kind: string(target.Kind), Address: address, OnlyFailures: req.OnlyFailures, Scripts: map[string]string{}, CreatedAt: task.Now()}
	c.Language = cmp.Or(req.Language, language.English)
	for _, name := range req.Scripts {
		found, err := m.scripts.Find(ctx, name)
		if err != nil {
			return Channel{}, err
		}
		c.Scripts[found.ID] = found.Name
	}
	if added, err := m.store.AddChannel(ctx, c, target); err != nil {
		return Channel{}, err
	} else if !added {
		return Channel{}, refusal.Errorf("there already is a channel %q: choose another name, or remove that one first", c.Name)
	}
	return describeChannel(c), nil
}

// List lists every channel.
func (m *Manager) List(ctx context.Context) (task.List[Channel], error) {
	stored, err := m.store.Channels(ctx)
	if err != nil {
		return nil, err
	}
	channels := make([]Channel, len(stored))
	for i, c := range stored {
		latest, err := m.store.Deliveries(ctx, DeliveryFilter{Channel: c.Name, Limit: 1})
		if err != nil {
			return nil, err
		}
		if channels[i] = describeChannel(c); len(latest) > 0 {
			channels[i].Latest = &latest[0]
		}
	}
	return channels, nil
}

// Remove removes a channel with its deliveries, sent or not.
func (m *Manager) Remove(ctx context.Context, name string) error {
	return m.store.RemoveChannel(ctx, name)
}

// Test sends a short message now, and once. If that fails, the error has [CodeDeliveryFailed].
func (m *Manager) Test(ctx context.Context, name string) error {
	var target notify.Target
	if err := m.store.ChannelTarget(ctx, name, &target); err != nil {
		return err
	}
	channel, err := m.store.Channel(ctx, name)
	if err != nil {
		return err
	}
	message := notify.Message{ID: task.NewID(), Event: "test", Language: channel.Language}
	message.Title, message.Text = message.Sprintf("Feedwright test"), message.Sprintf("The channel %q works.", name)
	err = m.awaitTurn(ctx, name, target)
	if err == nil {
		err = m.sendPart(ctx, name, target, target.Parts(message)[0])
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if failure, ok := errors.AsType[*notify.Failure](err); ok {
		return &script.Error{Code: CodeDeliveryFailed, Message: fmt.Sprintf("the channel %q did not take the message: %s", name, failure)}
	}
	return err
}

func (m *Manager) takeTurn(ctx context.Context, channel string, target notify.Target) (bool, error) {
	rate := target.Kind.Rate()
	return m.store.TakeTurn(ctx, channel, rate.Burst, rate.Gap)
}

// awaitTurn waits for the channel's usual gap, but not a service's order to wait.
func (m *Manager) awaitTurn(ctx context.Context, channel string, target notify.Target) error {
	for deadline := time.Now().Add(turnPatience); ; time.Sleep(turnPoll) {
		if taken, err := m.takeTurn(ctx, channel, target); taken || err != nil {
			return err
		}
		c, err := m.store.Channel(ctx, channel)
		if err != nil {
			return err
		} else if c.FreeAt.After(deadline) {
			return &notify.Failure{Reason: fmt.Sprintf("it is at its rate limit: try again in %s", time.Until(c.FreeAt).Round(time.Second))}
		}
	}
}

// sendPart passes a service's order to wait on to every process.
func (m *Manager) sendPart(ctx context.Context, channel string, target notify.Target, part notify.Part) error {
	err := target.Send(ctx, part)
	m.noteHealth(ctx, channel, err)
	if failure, ok := errors.AsType[*notify.Failure](err); ok && failure.Wait > 0 {
		return errors.Join(err, m.store.HoldChannel(ctx, channel, min(failure.Wait, giveUpAfter)))
	}
	return err
}

// noteHealth drops its own error, which would make a message that has arrived be sent again.
func (m *Manager) noteHealth(ctx context.Context, channel string, sendErr error) {
	failure := ""
	if sendErr != nil {
		failure = sendErr.Error()
	}
	_ = m.store.SetChannelFailure(ctx, channel, failure)
}
