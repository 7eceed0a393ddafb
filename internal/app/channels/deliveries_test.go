package channels_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwright/feedwright/internal/app"
	"github.com/feedwright/feedwright/internal/app/channels"
	"github.com/feedwright/feedwright/internal/kit/language"
	"github.com/feedwright/feedwright/internal/store"
	"github.com/feedwright/feedwright/internal/store/storetest"
	"github.com/feedwright/feedwright/internal/task"
)

// courier is an app with one channel, "ops", whose service gives answers in turn and then succeeds.
type courier struct {
	*app.App
	store   *store.Store
	t       *testing.T
	mu      sync.Mutex
	answers []string
	bodies  []string
}

func newCourier(t *testing.T, config store.Config, kind string, answers ...string) *courier {
	return newCourierIn(t, config, language.English, kind, answers...)
}

func newCourierIn(t *testing.T, config store.Config, reader language.Language, kind string, answers ...string) *courier {
	s := storetest.Open(t, config)
	c := &courier{App: app.New(app.Config{Store: s}), store: s, t: t, answers: answers}
	t.Cleanup(c.Close)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		c.mu.Lock()
		defer c.mu.Unlock()
		answer := ""
		if c.bodies = append(c.bodies, string(body)); len(c.answers) > 0 {
			answer, c.answers = c.answers[0], c.answers[1:]
		}
		if answer == "" {
			answer = `{"errcode":0,"media_id":"M"}`
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	_, err := c.Channels.Add(t.Context(), channels.ChannelRequest{Name: "ops", Kind: kind, Language: reader, URL: server.URL + "/send"})
	c.must(err)
	return c
}

func (c *courier) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *courier) deliver(id string) {
	c.t.Helper()
	_, err := c.Channels.Deliver(c.t.Context(), id)
	c.must(err)
}

func (c *courier) received() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Join(c.bodies, "\n")
}

// endTask records a task with a file and a piece of evidence, and returns its delivery.
func (c *courier) endTask() channels.Delivery {
	ctx, header := c.t.Context(), task.Header{TaskID: task.NewID(), Script: "Probe", Status: task.Running}
	running := &store.Task{Summary: task.Summary{Header: header}, MaskedInput: []byte("{}")}
	header.Status = task.Succeeded
	report := &task.Report{Header: header, Outcome: task.Outcome{
		Message:  "the message",
		Files:    []task.File{{Name: "r.md", Size: 8, Content: []byte("# result")}},
		Evidence: []task.File{{Name: "page.html", Size: 8, Content: []byte("evidence")}},
	}}
	c.must(c.store.Update(ctx, func(tx *store.Tx) error {
		c.must(tx.AddTask(ctx, running, "owner"))
		_, err := tx.FinishTask(ctx, report, "owner")
		c.must(err)
		return tx.Announce(ctx, store.Notice{Kind: store.TaskEnded, Subject: header.TaskID})
	}))
	return c.latest()
}

func (c *courier) latest() channels.Delivery {
	deliveries, err := c.Channels.Deliveries(c.t.Context(), channels.DeliveryFilter{Channel: "ops", Limit: 1})
	c.must(err)
	return deliveries[0]
}

func (c *courier) serveUntilDelivered() {
	ctx, stop := context.WithTimeout(c.t.Context(), time.Minute)
	defer stop()
	s, err := app.StartService(ctx, c.App, app.ServiceConfig{SiteLimit: 1, Log: slog.New(slog.DiscardHandler)})
	c.must(err)
	for ctx.Err() == nil && c.latest().State != store.Delivered {
		time.Sleep(20 * time.Millisecond)
	}
	stop()
	c.must(s.Wait())
}

func TestARetrySendsOnlyThePartsThatAreMissing(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCourier(t, config, "wecom", "", `{"errcode":-1,"errmsg":"busy"}`)
		id := c.endTask().ID
		var rivals sync.WaitGroup
		for range 4 {
			rivals.Go(func() {
				if _, err := c.Channels.Deliver(t.Context(), id); err != nil {
					t.Error(err)
				}
			})
		}
		rivals.Wait()
		if d := c.latest(); d.State != store.DeliveryPending || d.Attempts != 1 || d.PartsSent != 1 || !strings.Contains(d.Error, "busy") {
			t.Fatalf("after one attempt: %+v", d)
		}
		c.serveUntilDelivered()
		got := c.received()
		if d := c.latest(); d.Error != "" || strings.Count(got, "the message") != 1 || strings.Count(got, `"msgtype":"file"`) != 1 || strings.Contains(got, "evidence") {
			t.Errorf("%+v after:\n%s", d, got)
		}
		_, err := c.store.Prune(t.Context(), time.Now().Add(time.Minute), 0)
		c.must(err)
		if _, err := c.store.Delivery(t.Context(), id); !store.IsNotFound(err) {
			t.Errorf("after pruning: %v", err)
		}
	})
}

func TestADeliveryOutlivesItsSender(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCourier(t, config, "webhook")
		c.must(c.store.Update(t.Context(), func(tx *store.Tx) error {
			return tx.Announce(t.Context(), store.Notice{Kind: store.ProfilePaused, Subject: "shop", Text: "blocked thrice"})
		}))
		held, _, err := c.store.ClaimDelivery(t.Context(), c.latest().ID)
		c.must(err)
		_, err = c.store.SaveDelivery(t.Context(), held, -time.Minute)
		c.must(err)
		c.serveUntilDelivered()
		if saved, _ := c.store.SaveDelivery(t.Context(), held, time.Minute); saved || !regexp.MustCompile(`blocked thrice.*profile resume`).MatchString(c.received()) {
			t.Errorf("the old claim holds: %t; received %s", saved, c.received())
		}
	})
}

func TestRateLimitsAreKeptInTheChannel(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, config store.Config) {
		c := newCourier(t, config, "dingtalk", `{"errcode":130101,"errmsg":"send too fast"}`)
		c.deliver(c.endTask().ID)
		c.deliver(c.endTask().ID)
		err := c.Channels.Test(t.Context(), "ops")
		if d := c.latest(); len(c.bodies) != 1 || d.State != store.DeliveryPending || d.Attempts != 0 || err == nil || !strings.Contains(err.Error(), "rate limit") {
			t.Errorf("%d requests, %+v, %v", len(c.bodies), d, err)
		}

		_, err = c.Channels.Add(t.Context(), channels.ChannelRequest{Name: "idle", Kind: "wecom", URL: "https://bots.example/"})
		c.must(err)
		for turn := range 5 {
			if taken, err := c.store.TakeTurn(t.Context(), "idle", 3, time.Hour); taken != (turn < 3) || err != nil {
				t.Errorf("turn %d: %t, %v", turn, taken, err)
			}
		}
	})
}

func TestALinkOpensOneFileForAWhile(t *testing.T) {
	t.Parallel()
	c, ctx := newCourier(t, store.Config{Home: t.TempDir()}, "feishu"), t.Context()
	c.deliver(c.endTask().ID)
	if !strings.Contains(c.received(), "--out DIR") {
		t.Errorf("with no server: %s", c.received())
	}
	c.must(c.store.SetSetting(ctx, "public_url", "https://runner.example/"))
	d := c.endTask()
	c.deliver(d.ID)
	token := regexp.MustCompile(`https://runner.example/files/([\w.-]+)`).FindStringSubmatch(c.received())[1]
	if name, content, err := c.Channels.SignedFile(ctx, token); name != "r.md" || string(content) != "# result" {
		t.Errorf("%s, %s, %v", name, content, err)
	}
	v, err := c.store.Vault(ctx)
	c.must(err)
	soon := time.Now().Add(time.Hour).Unix()
	for bad, want := range map[string]error{
		"": channels.ErrLinkInvalid, token + "0": channels.ErrLinkInvalid, strings.Replace(token, ".0.", ".0.9", 1): channels.ErrLinkInvalid,
		channels.FileToken(v, d.Subject, 1, soon): channels.ErrLinkInvalid, channels.FileToken(v, d.Subject, 0, 1): channels.ErrLinkExpired, channels.FileToken(v, "gone", 0, soon): channels.ErrLinkPruned,
	} {
		if _, _, err := c.Channels.SignedFile(ctx, bad); !errors.Is(err, want) || !store.IsNotFound(err) {
			t.Errorf("%q gave %v, want %v", bad, err, want)
		}
	}
}
